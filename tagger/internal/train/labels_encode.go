package train

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/tagger/internal/gold"
	"github.com/chaintag/chaintag/tagger/internal/stage"
)

// This file turns what the files say of each token into the labels of a model.

// buildLabelSet returns the labels of the model: those of start, which may be nil,
// and then those that the annotations so far call for.
func (r *labelReader) buildLabelSet(d *stage.Description, start *stage.Stage) (*stage.LabelSet, error) {
	var inner []string
	if start != nil {
		if start.InnerScheme != d.InnerScheme || len(start.Layers) != len(d.Layers) {
			return nil, fmt.Errorf("the model to start from has %d layers and encodes spans as %v, and this training has %d and %v; use its templates and its kind of labels",
				len(start.Layers), start.InnerScheme, len(d.Layers), d.InnerScheme)
		}
		inner = start.Scored.Inner
	}
	var fresh []string
	for _, a := range r.annotations {
		if a.choices == nil {
			fresh = append(fresh, innerLabelsFor(strings.Join(a.labels, stage.LayerSeparator), d.InnerScheme)...)
		} else if len(a.choices) == 1 {
			for _, label := range a.choices[0] {
				fresh = append(fresh, innerLabelsFor(label, d.InnerScheme)...)
			}
		}
	}
	if len(r.columns) > 1 {
		fresh = append(fresh, r.missingJointLabels(slices.Concat(inner, fresh))...)
	}
	if !slices.ContainsFunc(r.annotations, annotation.isInformative) {
		return nil, advice.Errorf("no token has a label in column %q; choose another with %v", strings.Join(d.Columns, ","), advice.Labels)
	}
	slices.Sort(fresh)
	fresh = slices.DeleteFunc(slices.Compact(fresh), func(label string) bool { return slices.Contains(inner, label) })
	var err error
	r.set, err = stage.NewLabelSet(slices.Concat(inner, fresh), d)
	if err != nil {
		return nil, err
	}
	r.singletons = map[string][]int{}
	for y, label := range r.set.Inner {
		r.singletons[label] = []int{y}
	}
	for i := range r.annotations {
		r.findAllowed(&r.annotations[i])
	}
	return r.set, nil
}

// missingJointLabels returns joint labels for the partial annotations that none of
// the known ones agrees with, as when a upos never has an xpos. They have "_" for
// what is unknown.
func (r *labelReader) missingJointLabels(known []string) (joint []string) {
	for _, a := range r.annotations {
		agrees := func(label string) bool {
			return slices.EqualFunc(a.choices, strings.SplitN(label, stage.LayerSeparator, len(a.choices)), func(choices []string, part string) bool {
				return len(choices) == 0 || slices.Contains(choices, part)
			})
		}
		if a.choices == nil || !a.isInformative() || slices.ContainsFunc(known, agrees) {
			continue
		}
		parts := slices.Repeat([]string{"_"}, len(a.choices))
		for layer, choices := range a.choices {
			if len(choices) > 0 {
				parts[layer] = choices[0]
			}
		}
		joint = append(joint, strings.Join(parts, stage.LayerSeparator))
	}
	return joint
}

// innerLabelsFor returns the labels that a model needs for one of a file's labels.
func innerLabelsFor(label string, inner corpus.Scheme) []string {
	if inner == corpus.None {
		return []string{label}
	}
	labels := []string{"O"}
	if prefix, typ := corpus.SplitLabel(label); prefix != 0 && prefix != 'O' {
		labels = inner.Encode([]corpus.Span{{Type: typ, Start: 0, End: 3}, {Type: typ, Start: 3, End: 4}}, 5)
	}
	return labels
}

// findAllowed finds the labels that agree with an annotation. Where all do, it lists none.
func (r *labelReader) findAllowed(a *annotation) {
	if a.choices == nil && r.set.InnerScheme == corpus.None {
		a.allowed = r.singletons[strings.Join(a.labels, stage.LayerSeparator)]
		return
	}
	for y := range r.set.Inner {
		agrees := true
		for layer := range a.labels {
			choices := a.labels[layer : layer+1]
			if a.choices != nil {
				choices = a.choices[layer]
			}
			appearsAs := func(label string) bool { return r.set.MayAppearAs(layer, y, label) }
			agrees = agrees && (len(choices) == 0 || slices.ContainsFunc(choices, appearsAs))
		}
		if agrees {
			a.allowed = append(a.allowed, y)
		}
	}
	if len(a.allowed) == len(r.set.Inner) && a.choices != nil {
		a.allowed = nil
	}
}

// layerLabels returns one layer of the gold labels, or false if any of it is partial.
func (r *labelReader) layerLabels(gold annotated, layer int) ([]string, bool) {
	labels := make([]string, len(gold))
	for t, id := range gold {
		a := &r.annotations[id]
		if a.choices != nil && len(a.choices[layer]) != 1 {
			return nil, false
		}
		labels[t] = a.labels[layer]
	}
	return labels, true
}

// canScore reports whether some layer of the gold labels is wholly known.
func (r *labelReader) canScore(gold annotated) bool {
	for layer := range r.columns {
		if _, complete := r.layerLabels(gold, layer); complete {
			return true
		}
	}
	return false
}

// allowedLabels returns the model's labels that each token may have.
func (r *labelReader) allowedLabels(gold annotated) [][]int {
	r.encoded = r.encoded[:0]
	if r.set.InnerScheme != corpus.None {
		if labels, complete := r.layerLabels(gold, 0); complete {
			return r.exactly(labels)
		}
	}
	for t, id := range gold {
		a := &r.annotations[id]
		allowed := a.allowed
		if t > 0 && r.set.DependsOnPrevious() {
			allowed = r.allowedAfter(&r.annotations[gold[t-1]], a)
		}
		r.encoded = append(r.encoded, allowed)
	}
	return r.encoded
}

// exactly returns the model's labels for whole ones of one layer. It also mends ill-formed
// spans. A label that the model lacks, as that of a pattern, allows any.
func (r *labelReader) exactly(labels []string) [][]int {
	r.encoded = r.encoded[:0]
	if scheme := r.set.InnerScheme; scheme != corpus.None {
		labels = gold.Respell(scheme.Convert(labels), corpus.Spelling{})
	}
	for _, label := range labels {
		r.encoded = append(r.encoded, r.singletons[label])
	}
	return r.encoded
}

// allowedAfter narrows what is allowed by an IOB1 label, which tells whether it
// opens a span only beside the label before.
func (r *labelReader) allowedAfter(previous, a *annotation) []int {
	if previous.choices != nil || a.choices != nil {
		return a.allowed
	}
	narrow := slices.DeleteFunc(slices.Clone(a.allowed), func(y int) bool {
		return r.set.OuterLabel(0, previous.allowed[0], y) != a.labels[0]
	})
	if len(narrow) == 0 { // it is ill-formed
		return a.allowed
	}
	return narrow
}
