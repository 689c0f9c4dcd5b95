package tagger

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
)

// A pairing is a layer of a model, and the gold column that it is scored against.
type pairing struct {
	model        Model
	layer        string
	reading      *corpus.Reading
	stray        error          // about the first gold label that does not fit the rest
	gold         [][]string     // by sentence
	unknown      map[string]int // gold labels that the model cannot give, with their counts
	unknownShare float64        // the share of words that have those
}

// pairLayers returns the layers that can be scored on the gold sentences, the one to
// report first.
func (t *Tagger) pairLayers(gold []*corpus.Sentence, o EvalOptions) (pairings []*pairing, err error) {
	var firstErr error
	namesLayer := slices.Contains(t.layers, o.Label)
	for _, m := range t.Models() {
		for i, layer := range m.stage.Layers {
			if !slices.Contains(t.layers, layer) || namesLayer && layer != o.Label {
				continue
			}
			if m.stage.Ranks && !namesLayer && (o.Label != "" || !hasLabels(gold, layer)) {
				continue
			}
			p, err := t.newPairing(m, layer, gold, goldColumn(gold[0], m.stage, i, o.Label))
			if err == nil {
				pairings = append(pairings, p)
			}
			firstErr = cmp.Or(firstErr, err)
		}
	}
	if len(pairings) == 0 && firstErr != nil {
		return nil, firstErr
	}
	if len(t.layers) > 1 && !namesLayer {
		pairings = bestFitting(pairings, gold[0])
	}
	if len(pairings) == 0 {
		return nil, errorAt(gold[0], fmt.Errorf("its labels are like none of the layers %s; choose one with EvalOptions.Label", strings.Join(t.layers, ", ")))
	}
	if pairings[0].stray != nil && !o.AllowStrays {
		return nil, pairings[0].stray
	}
	return slices.DeleteFunc(pairings, func(p *pairing) bool { return p.stray != nil && !o.AllowStrays }), nil
}

// hasLabels reports whether any word has something in the named column.
func hasLabels(sentences []*corpus.Sentence, column string) bool {
	return slices.ContainsFunc(sentences, func(s *corpus.Sentence) bool {
		labels, _ := s.Column(column)
		return !isBlank(labels)
	})
}

// goldColumn names the column for layer i of a model. The caller's choice must be
// there. The model's own names come from other files, and need not be.
func goldColumn(s *corpus.Sentence, model *stage, i int, chosen string) string {
	layer, trained := model.Layers[i], model.Columns[i]
	has := func(name string) bool {
		_, err := s.FindColumn(name)
		return err == nil
	}
	if model.Ranks {
		return layer
	}
	if chosen != "" && (chosen != layer || has(chosen)) {
		return chosen
	}
	if trained == "" && has(layer) && !knowsMost(model, i, s) {
		return layer
	}
	if has(trained) {
		return trained
	}
	if _, err := s.ColumnOrLast(trained); err != nil && !has(layer) {
		return trained // for the error
	}
	if has(layer) {
		return layer
	}
	return ""
}

// knowsMost reports whether layer i of a model has most of the default labels of s.
func knowsMost(model *stage, i int, s *corpus.Sentence) bool {
	labels, _ := s.Column("")
	unknown := 0
	for _, n := range countUnknown(model.labels.distinct(i), [][]string{labels}) {
		unknown += n
	}
	return 2*unknown <= len(labels)
}

func (t *Tagger) newPairing(m Model, layer string, gold []*corpus.Sentence, column string) (*pairing, error) {
	reading, err := corpus.Survey(gold, column)
	if err != nil && !errors.Is(err, corpus.ErrStrayLabel) {
		return nil, err
	}
	p := &pairing{model: m, layer: layer, reading: reading, stray: err}
	words := 0
	for _, s := range gold {
		labels, err := s.ColumnOrLast(column)
		if err != nil {
			return nil, err
		}
		p.gold = append(p.gold, labels)
		words += len(labels)
	}
	if m.stage.Ranks {
		return p, nil
	}
	p.unknown = countUnknown(t.labelsIn(m.stage, layer), p.gold)
	unknown := 0
	for _, n := range p.unknown {
		unknown += n
	}
	p.unknownShare = float64(unknown) / float64(words)
	return p, nil
}

// bestFitting keeps the layers whose labels are the file's, and of several for one
// column the closest. The layer for the file's default label comes first.
func bestFitting(pairings []*pairing, first *corpus.Sentence) (kept []*pairing) {
	for _, p := range pairings {
		rival := slices.IndexFunc(kept, func(q *pairing) bool { return q.reading.Label == p.reading.Label })
		switch {
		case p.unknownShare > 0.5:
		case rival < 0:
			kept = append(kept, p)
		case p.unknownShare < kept[rival].unknownShare:
			kept[rival] = p
		}
	}
	usual, _ := first.FindColumn("")
	if i := slices.IndexFunc(kept, func(p *pairing) bool { return p.reading.Label == usual }); i > 0 {
		kept = slices.Concat(kept[i:i+1], kept[:i], kept[i+1:])
	}
	return kept
}

// countUnknown counts the gold labels that are not among a model's in any scheme.
func countUnknown(labels []string, gold [][]string) map[string]int {
	type kind struct {
		name        string
		span, plain bool
	}
	kindOf := func(label string) kind {
		prefix, typ := corpus.SplitLabel(label)
		if prefix == 0 {
			return kind{name: label, plain: true}
		}
		return kind{name: typ, span: prefix != 'O'}
	}
	known, counts := map[kind]bool{}, map[string]int{}
	for _, label := range labels {
		known[kindOf(label)] = true
	}
	for _, labels := range gold {
		for _, label := range labels {
			if !known[kindOf(label)] {
				counts[label]++
			}
		}
	}
	return counts
}

func (p *pairing) unknownLabels(ignored []string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.unknown)), func(label string) bool {
		_, typ := corpus.SplitLabel(label)
		return slices.Contains(ignored, label) || slices.Contains(ignored, typ)
	})
}

// reconcile rewrites the gold labels or the model's, without changing any span,
// so that they can be compared word by word.
func (p *pairing) reconcile(gold, predicted []string) (want, got []string) {
	ours, theirs := p.model.stage.Scheme, p.reading.Scheme
	switch {
	case ours == corpus.None || theirs == corpus.None:
		return gold, predicted
	case ours == theirs:
	case ours == corpus.IO:
		predicted = theirs.Convert(predicted)
	default:
		gold = ours.Convert(gold)
	}
	if spelling := p.model.stage.Spelling; spelling != p.reading.Spelling || p.model.stage.Origin != "" {
		gold, predicted = respellAll(gold, spelling), respellAll(predicted, spelling)
	}
	return gold, predicted
}

func respellAll(labels []string, spelling corpus.Spelling) []string {
	out := make([]string, len(labels))
	for t, label := range labels {
		out[t] = spelling.Respell(label)
	}
	return out
}
