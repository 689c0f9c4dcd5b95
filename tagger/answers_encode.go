package tagger

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
)

// This file turns what the files say of each token into the labels of a model.

// labelSet returns the labels of the model: those of start, which may be nil,
// and then those that the marks so far call for.
func (r *labelReader) labelSet(d *Description, start *stage) (*labelSet, error) {
	var inner []string
	if start != nil {
		if start.InnerScheme != d.InnerScheme || len(start.Layers) != len(d.Layers) {
			return nil, fmt.Errorf("the model to start from has %d layers and encodes spans as %v, and this training has %d and %v; use its templates and its kind of labels",
				len(start.Layers), start.InnerScheme, len(d.Layers), d.InnerScheme)
		}
		inner = start.labels.inner
	}
	var fresh []string
	for _, s := range r.marks {
		if s.choices == nil {
			fresh = append(fresh, encodings(strings.Join(s.labels, layerSeparator), d.InnerScheme)...)
		} else if len(s.choices) == 1 {
			for _, label := range s.choices[0] {
				fresh = append(fresh, encodings(label, d.InnerScheme)...)
			}
		}
	}
	if len(r.columns) > 1 {
		fresh = append(fresh, r.unpartnered(slices.Concat(inner, fresh))...)
	}
	if !slices.ContainsFunc(r.marks, mark.saysAnything) {
		return nil, fmt.Errorf("no token has a label in column %q; choose another with TrainOptions.Labels", strings.Join(d.Columns, ","))
	}
	slices.Sort(fresh)
	fresh = slices.DeleteFunc(slices.Compact(fresh), func(label string) bool { return slices.Contains(inner, label) })
	var err error
	if r.set, err = newLabelSet(slices.Concat(inner, fresh), d); err != nil {
		return nil, err
	}
	r.inner = map[string][]int{}
	for y, label := range r.set.inner {
		r.inner[label] = []int{y}
	}
	for i := range r.marks {
		r.match(&r.marks[i])
	}
	return r.set, nil
}

// unpartnered returns joint labels for the partial marks that none of the
// known ones agrees with, as when a upos never has an xpos. They have "_" for
// what is unknown.
func (r *labelReader) unpartnered(known []string) (joint []string) {
	for _, s := range r.marks {
		agrees := func(label string) bool {
			return slices.EqualFunc(s.choices, strings.SplitN(label, layerSeparator, len(s.choices)), func(choices []string, part string) bool {
				return len(choices) == 0 || slices.Contains(choices, part)
			})
		}
		if s.choices == nil || !s.saysAnything() || slices.ContainsFunc(known, agrees) {
			continue
		}
		parts := slices.Repeat([]string{"_"}, len(s.choices))
		for layer, choices := range s.choices {
			if len(choices) > 0 {
				parts[layer] = choices[0]
			}
		}
		joint = append(joint, strings.Join(parts, layerSeparator))
	}
	return joint
}

// encodings returns the labels that a model needs for one of a file's labels.
func encodings(label string, inner corpus.Scheme) []string {
	if inner == corpus.None {
		return []string{label}
	}
	labels := []string{"O"}
	if prefix, typ := corpus.SplitLabel(label); prefix != 0 && prefix != 'O' {
		labels = inner.Encode([]corpus.Span{{Type: typ, Start: 0, End: 3}, {Type: typ, Start: 3, End: 4}}, 5)
	}
	return labels
}

// match finds the labels that agree with a mark. Where all do, it lists none.
func (r *labelReader) match(s *mark) {
	if s.choices == nil && r.set.innerScheme == corpus.None {
		s.matches = r.inner[strings.Join(s.labels, layerSeparator)]
		return
	}
	for y := range r.set.inner {
		agrees := true
		for layer := range s.labels {
			choices := s.labels[layer : layer+1]
			if s.choices != nil {
				choices = s.choices[layer]
			}
			agrees = agrees && (len(choices) == 0 || slices.ContainsFunc(choices, func(label string) bool { return r.set.mayShow(layer, y, label) }))
		}
		if agrees {
			s.matches = append(s.matches, y)
		}
	}
	if len(s.matches) == len(r.set.inner) && s.choices != nil {
		s.matches = nil
	}
}

// gold returns one layer of an answer, or false if any of it is partial.
func (r *labelReader) gold(a answer, layer int) ([]string, bool) {
	labels := make([]string, len(a))
	for t, number := range a {
		s := &r.marks[number]
		if labels[t] = s.labels[layer]; s.choices != nil && len(s.choices[layer]) != 1 {
			return nil, false
		}
	}
	return labels, true
}

// canScore reports whether some layer of an answer is wholly known.
func (r *labelReader) canScore(a answer) bool {
	for layer := range r.columns {
		if _, whole := r.gold(a, layer); whole {
			return true
		}
	}
	return false
}

// encode returns the model's labels that each token may have.
func (r *labelReader) encode(a answer) [][]int {
	encoded := r.encodeAsGiven(a)
	for t, labels := range encoded {
		if r.open != nil && slices.Contains(labels, r.open[0]) {
			encoded[t] = slices.Compact(slices.Sorted(slices.Values(slices.Concat(labels, r.open))))
		}
	}
	return encoded
}

// usesType reports whether any mark speaks of a type of span.
func (r *labelReader) usesType(typ string) bool {
	return slices.ContainsFunc(r.marks, func(m mark) bool {
		return slices.ContainsFunc(strings.Split(m.labels[0], "|"), func(label string) bool {
			prefix, its := corpus.SplitLabel(label)
			return prefix != 0 && prefix != 'O' && its == typ
		})
	})
}

// leaveOpen lets O stand for the labels of these types too.
func (r *labelReader) leaveOpen(types []string) {
	outside := newSpanLabels(r.set).outside
	if len(types) == 0 || outside == crf.None {
		return
	}
	r.open = []int{outside}
	for y := range r.set.inner {
		if typ, inSpan := r.set.spanType(y); inSpan && slices.Contains(types, typ) {
			r.open = append(r.open, y)
		}
	}
}

func (r *labelReader) encodeAsGiven(a answer) [][]int {
	r.encoded = r.encoded[:0]
	if scheme := r.set.innerScheme; scheme != corpus.None {
		if labels, whole := r.gold(a, 0); whole { // conversion also mends ill-formed spans
			for _, label := range scheme.Convert(labels) {
				r.encoded = append(r.encoded, r.inner[corpus.Spelling{}.Respell(label)])
			}
			return r.encoded
		}
	}
	for t, number := range a {
		s := &r.marks[number]
		matches := s.matches
		if t > 0 && r.set.isContextual() {
			matches = r.matchesAfter(&r.marks[a[t-1]], s)
		}
		r.encoded = append(r.encoded, matches)
	}
	return r.encoded
}

// matchesAfter narrows the matches of an IOB1 label, which tells whether it
// opens a span only beside the label before.
func (r *labelReader) matchesAfter(previous, s *mark) []int {
	if previous.choices != nil || s.choices != nil {
		return s.matches
	}
	narrow := slices.DeleteFunc(slices.Clone(s.matches), func(y int) bool { return r.set.shown(0, previous.matches[0], y) != s.labels[0] })
	if len(narrow) == 0 { // it is ill-formed
		return s.matches
	}
	return narrow
}
