package stage

import (
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
)

// An Analysis is what a stage believes about one layer of one sentence.
type Analysis struct {
	Stage  *Stage
	Labels []string // of the layer, or the candidates for the sentence's words

	layer      int // among the stage's
	posterior  bool
	lattice    *crf.Lattice
	alphabet   alphabet       // of the lattice
	ruleSpans  []corpus.Span  // the lattice has them as O
	ruleLabels map[int]string // by token of those
	userTypes  []string       // of the user's rules
	witness    *witness       // for the whole document; nil if no attributes are weighed
	start      int            // of the sentence in it
}

// Layer returns the name of the one that is analysed.
func (a *Analysis) Layer() string { return a.Stage.Layers[a.layer] }

// setRuleSpans notes the spans that rules give the sentence.
func (a *Analysis) setRuleSpans(spans []corpus.Span) {
	if len(spans) == 0 {
		return
	}
	a.ruleSpans, a.ruleLabels = spans, map[int]string{}
	best, err := a.Best() // in some schemes a label depends on the span beside it
	if err != nil {
		return
	}
	for _, span := range spans {
		for t := span.Start; t < span.End; t++ {
			a.ruleLabels[t] = best.Labels[t]
		}
	}
}

// Allow limits a token, counted from 0, to the given labels. All later results
// take that as given.
func (a *Analysis) Allow(token int, labels ...string) error {
	if token < 0 || token >= a.lattice.Len() {
		return fmt.Errorf("there is no token %d in a sentence of %d", token, a.lattice.Len())
	}
	if ruleLabel, ok := a.ruleLabels[token]; ok {
		if !slices.Contains(labels, ruleLabel) {
			return fmt.Errorf("a rule gives this token the label %q", ruleLabel)
		}
		return nil
	}
	var allowed []int
	for _, label := range labels {
		matching := a.latticeLabels(token, label)
		if len(matching) == 0 {
			return a.alphabet.errUnknown(token, label)
		}
		allowed = append(allowed, matching...)
	}
	a.lattice.Allow(token, allowed...)
	if set := a.Stage.Scored; set.DependsOnPrevious() {
		a.lattice.AllowPairs(token, func(previous, y int) bool {
			return slices.Contains(labels, set.OuterLabel(a.layer, previous, y))
		})
	}
	return nil
}

// latticeLabels lists the labels of the lattice that may appear at a token as the given one.
func (a *Analysis) latticeLabels(token int, label string) (labels []int) {
	for y := range a.alphabet.size(token) {
		if a.alphabet.mayAppearAs(token, y, label) {
			labels = append(labels, y)
		}
	}
	return labels
}

// A Path is one way to label a sentence. Where a model chooses several layers
// together, it is one choice of all of them, and Labels shows only one layer.
type Path struct {
	Labels      []string
	Probability float64
}

// newPath gives a path through the lattice its outer labels and its probability.
func (a *Analysis) newPath(path []int) Path {
	var labels []string
	previous := crf.None
	for t, y := range path {
		labels = append(labels, a.alphabet.outerLabel(t, previous, y))
		previous = y
	}
	a.Stage.Scored.overlay(labels, a.ruleSpans)
	logProbability := a.lattice.Score(path) - a.lattice.LogZ()
	return Path{Labels: labels, Probability: min(math.Exp(logProbability), 1)}
}

// Best returns the labels that the tagger chooses, or [crf.ErrNoPath].
func (a *Analysis) Best() (Path, error) {
	path, err := bestPath(a.lattice, nil, a.posterior)
	if err != nil {
		return Path{}, err
	}
	return a.newPath(path), nil
}

// Paths yields every path, the most probable first. It finds each only when
// asked, so stop after as many as are wanted.
func (a *Analysis) Paths() iter.Seq[Path] {
	return func(yield func(Path) bool) {
		for path := range a.lattice.Paths() {
			if !yield(a.newPath(path)) {
				return
			}
		}
	}
}

// Marginals returns the probability of each of the Labels at a token,
// or nil if there is no such token.
func (a *Analysis) Marginals(token int) []float64 {
	if token < 0 || token >= a.lattice.Len() {
		return nil
	}
	set, marginals := a.Stage.Scored, make([]float64, len(a.Labels))
	if ruleLabel, ok := a.ruleLabels[token]; ok {
		marginals[slices.Index(a.Labels, ruleLabel)] = 1
		return marginals
	}
	add := func(previous, y int, p float64) {
		if i := slices.Index(a.Labels, a.alphabet.outerLabel(token, previous, y)); i >= 0 {
			marginals[i] = min(marginals[i]+p, 1)
		}
	}
	for y := range a.alphabet.size(token) {
		if token == 0 || !set.DependsOnPrevious() {
			add(crf.None, y, a.lattice.Marginal(token, y))
			continue
		}
		for previous := range set.Inner {
			add(previous, y, a.lattice.PairMarginal(token, previous, y))
		}
	}
	return marginals
}

// Confidence returns the probability of exactly this span, with this type.
func (a *Analysis) Confidence(span corpus.Span) float64 {
	if span.Start < 0 || span.End <= span.Start || span.End > a.lattice.Len() || a.Stage.Scored.Spans == nil {
		return 0
	}
	if slices.Contains(a.ruleSpans, span) {
		return 1
	}
	return a.Stage.Scored.Spans.confidence(a.lattice, span)
}
