package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/corpus/score"
	"github.com/chaintag/chaintag/internal/parallel"
	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/tagger"
)

// A pairing is a layer of a model, and the gold column that it answers.
type pairing struct {
	model         tagger.Model
	layer, column string
	gold          [][]string // by sentence
}

// scoreModel tags the gold sentences with the models that the flags name.
func (e *evaluation) scoreModel(flags modelFlags, gold []*corpus.Sentence) (result, error) {
	if len(gold) == 0 {
		return result{}, errNothingToScore
	}
	flags.options.SkipConfidence = true
	t, err := flags.load()
	if err != nil {
		return result{}, err
	}
	pairings, err := e.pair(t, gold)
	if err != nil {
		return result{}, err
	}
	pairings[0].warnOfUnknownLabels(e.opts.Ignore)
	if e.raw {
		return e.scoreRaw(t, gold, pairings)
	}
	p, opts := pairings[0], e.opts
	if _, recorded := p.model.Knows(""); recorded {
		opts.Known = func(word string) bool {
			known, _ := p.model.Knows(word)
			return known
		}
	}
	layer := slices.Index(t.Layers(), p.layer)
	predicted, errs := make([][]corpus.Layer, len(gold)), make([]error, len(gold))
	parallel.For(e.app.threads, len(gold), func(_, i int) { predicted[i], errs[i] = t.Label(gold[i]) })
	if err := cmp.Or(errs...); err != nil {
		return result{}, err
	}
	scorer, align := score.New(opts), p.sameScheme()
	for i, s := range gold {
		want, got := align(p.gold[i], predicted[i][layer].Labels)
		if err := scorer.Add(s.Words(), want, got); err != nil {
			return result{}, err
		}
	}
	scorer.AddMarkers(e.in.markers)
	return result{scorer.Report(), scorer}, nil
}

// pair returns the layers that can be scored on the gold file, the one to report first.
func (e *evaluation) pair(t *tagger.Tagger, gold []*corpus.Sentence) (pairings []pairing, err error) {
	var firstErr error
	for _, m := range t.Models() {
		d := m.Description()
		for i, layer := range d.Layers {
			p := pairing{model: m, layer: layer, column: cmp.Or(e.label, d.Columns[i])}
			if slices.Contains(t.Layers(), e.label) && layer != e.label {
				continue
			} else if _, err := gold[0].ColumnOrLast(e.label); err != nil && layer == e.label {
				p.column = d.Columns[i] // it names only the layer
			}
			if p.gold, err = goldLabels(gold, p.column); err == nil {
				pairings = append(pairings, p)
			}
			firstErr = cmp.Or(firstErr, err)
		}
	}
	// Of several layers, keep those whose labels are the file's.
	fitting := slices.DeleteFunc(slices.Clone(pairings), func(p pairing) bool { return 2*sum(p.unknownLabels()) > countWords(gold) })
	switch {
	case len(pairings) == 0:
		return nil, firstErr
	case len(t.Layers()) == 1 || slices.Contains(t.Layers(), e.label):
		return pairings, nil
	case len(fitting) == 0:
		return nil, fmt.Errorf("%s: its labels are like none of the layers %s; choose one with --label", gold[0].File, strings.Join(t.Layers(), ", "))
	}
	// A file that does not name its columns offers the same one to every layer.
	slices.SortStableFunc(fitting, func(a, b pairing) int {
		if &a.gold[0][0] != &b.gold[0][0] {
			return 0
		}
		return sum(a.unknownLabels()) - sum(b.unknownLabels())
	})
	if fitting = slices.CompactFunc(fitting, func(a, b pairing) bool { return &a.gold[0][0] == &b.gold[0][0] }); !e.raw && len(fitting) > 1 {
		notef("scoring %s; choose another layer with --label", fitting[0].layer)
	}
	return fitting, nil
}

func goldLabels(gold []*corpus.Sentence, name string) (columns [][]string, err error) {
	for _, s := range gold {
		column, err := s.ColumnOrLast(name)
		if err != nil {
			return nil, err
		}
		columns = append(columns, column)
	}
	return columns, nil
}

func countWords(sentences []*corpus.Sentence) (n int) {
	for _, s := range sentences {
		n += s.Len()
	}
	return n
}

func sum(counts map[string]int) (total int) {
	for _, n := range counts {
		total += n
	}
	return total
}

// unknownLabels counts the gold labels that the model cannot give in any scheme.
func (p pairing) unknownLabels() map[string]int {
	kind := func(label string) string {
		if prefix, typ := corpus.SplitLabel(label); prefix != 0 && prefix != 'O' {
			return "I-" + typ
		}
		return label
	}
	known, counts := map[string]bool{}, map[string]int{}
	for _, label := range p.model.Labels(p.layer) {
		known[kind(label)] = true
	}
	for _, labels := range p.gold {
		for _, label := range labels {
			if !known[kind(label)] {
				counts[label]++
			}
		}
	}
	return counts
}

func (p pairing) warnOfUnknownLabels(ignored []string) {
	labels := slices.DeleteFunc(slices.Sorted(maps.Keys(p.unknownLabels())), func(label string) bool {
		_, typ := corpus.SplitLabel(label)
		return slices.Contains(ignored, label) || slices.Contains(ignored, typ)
	})
	const most = 10
	if len(labels) > most {
		labels = append(labels[:most], fmt.Sprintf("and %d more", len(labels)-most))
	}
	if len(labels) > 0 {
		notef("warning: the model does not know the labels %s, so they count as missed", textio.Printable(strings.Join(labels, ", ")))
	}
}

// sameScheme returns a function that respells the gold labels or the model's,
// without changing any span, so that they can be compared word by word.
func (p pairing) sameScheme() func(gold, predicted []string) (want, got []string) {
	ours, theirs := p.model.Description().Scheme, corpus.DetectScheme(slices.Values(p.gold))
	return func(gold, predicted []string) (want, got []string) {
		switch {
		case ours == theirs || ours == corpus.None || theirs == corpus.None:
			return gold, predicted
		case ours == corpus.IO:
			return gold, theirs.Convert(predicted)
		}
		return ours.Convert(gold), predicted
	}
}

// scoreRaw has the model split the gold file's text for itself.
func (e *evaluation) scoreRaw(t *tagger.Tagger, gold []*corpus.Sentence, pairings []pairing) (result, error) {
	if err := t.CheckText(); err != nil {
		return result{}, err
	}
	var text strings.Builder
	var layers []string
	for _, p := range pairings {
		layers = append(layers, p.layer)
	}
	answers := make([]*corpus.Sentence, len(gold))
	for i, s := range gold {
		if s.NewParagraph {
			text.WriteString("\n\n")
		} else {
			text.WriteByte(' ')
		}
		text.WriteString(s.Text())
		var labels []corpus.Layer
		for _, p := range pairings {
			labels = append(labels, corpus.Layer{Name: p.layer, Labels: p.gold[i]})
		}
		answers[i] = s.WithLayers(labels...)
	}
	var system []*corpus.Sentence
	for _, s := range t.Tag(text.String()) {
		system = append(system, s.Corpus())
	}
	report, err := score.Align(answers, system, layers, e.opts)
	return result{report: report}, err
}
