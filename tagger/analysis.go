package tagger

import (
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/extract"
)

// An Analysis is what a model believes about one layer of one sentence. It is
// not safe for concurrent use.
type Analysis struct {
	tagger     *Tagger
	stage      *stage
	layer      int
	labels     []string
	ruleSpans  []corpus.Span    // by rules; the lattice has them as O
	ruleLabels map[int]string   // by token of those
	lister     *attributeLister // of the whole document
	start      int              // of the sentence in it
	lattice    *crf.Lattice
	// If the model ranks candidates, the lattice's labels are their places.
	candidates [][]string // by token
}

// Analyse scores a sentence in one layer. The empty name means the only layer.
func (t *Tagger) Analyse(sentence *corpus.Sentence, layer string) (*Analysis, error) {
	analyses, err := t.AnalyseDocument([]*corpus.Sentence{sentence}, layer)
	if err != nil {
		return nil, err
	}
	return analyses[0], nil
}

// AnalyseDocument is like [Tagger.Analyse] for each of the sentences of one
// document, which it reads together as [Tagger.LabelDocument] does.
func (t *Tagger) AnalyseDocument(sentences []*corpus.Sentence, layer string) ([]*Analysis, error) {
	if layer == "" && len(t.layers) == 1 {
		layer = t.layers[0]
	}
	i, layerIndex := t.findLayer(layer)
	if i < 0 {
		return nil, fmt.Errorf("choose one of the layers %q, not %q", t.layers, layer)
	}
	s := t.acquire()
	defer s.release()
	if err := s.setCorpus(sentences); err != nil {
		return nil, err
	}
	stage, last := t.stages[i], i
	if stage.agreement() > 0 { // its leanings come from labelling
		last++
	}
	if err := s.runStages(last, false); err != nil {
		return nil, err
	}
	state, err := s.beginStage(i)
	if err != nil {
		return nil, err
	}
	common := Analysis{tagger: t, stage: stage, layer: layerIndex, labels: t.labelsIn(stage, layer), lister: &attributeLister{plan: stage.plan, input: state.input.Clone()}}
	var analyses []*Analysis
	for start, end := range extract.Sentences(s.ends) {
		a := common
		a.start = start
		if stage.Ranks {
			a.candidates, a.lattice, err = s.candidateLattice(i, start, end)
			a.labels = slices.Compact(slices.Sorted(slices.Values(slices.Concat(a.candidates...))))
		} else {
			a.lattice = stage.model.Chain.NewLattice()
			err = s.fillLattice(i, a.lattice, start, end)
		}
		if err != nil {
			return nil, err
		}
		a.setRuleSpans(s.ruleSpans(stage, start, end))
		analyses = append(analyses, &a)
	}
	return analyses, nil
}

// setRuleSpans notes the spans that rules give the sentence.
func (a *Analysis) setRuleSpans(spans []corpus.Span) {
	if len(spans) == 0 {
		return
	}
	a.ruleSpans, a.ruleLabels = spans, map[int]string{}
	best, err := a.Best() // in some schemes a label depends on the span beside it
	for _, span := range spans {
		for t := span.Start; t < span.End && err == nil; t++ {
			a.ruleLabels[t] = best.Labels[t]
		}
	}
}

// Labels lists the labels of the layer. For feats and lemma, it lists the
// candidates that the model ranks for the words of this sentence.
func (a *Analysis) Labels() []string { return slices.Clone(a.labels) }

// Allow limits a token, counted from 0, to the given labels. All later answers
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
		before := len(allowed)
		allowed = append(allowed, a.showing(token, label)...)
		if len(allowed) == before && a.stage.Ranks {
			return fmt.Errorf("the model's candidates for this word are %q, and not %q", a.candidates[token], label)
		} else if len(allowed) == before {
			return fmt.Errorf("the model has no label %q", label)
		}
	}
	a.lattice.Allow(token, allowed...)
	if set := a.stage.labels; set.dependsOnPrevious() {
		a.lattice.AllowPairs(token, func(previous, y int) bool { return slices.Contains(labels, set.outerLabel(a.layer, previous, y)) })
	}
	return nil
}

// showing lists the labels of the lattice that may appear at a token as the given one.
func (a *Analysis) showing(token int, label string) (labels []int) {
	for y := range a.width(token) {
		if a.stage.Ranks && a.candidates[token][y] == label || !a.stage.Ranks && a.stage.labels.mayAppearAs(a.layer, y, label) {
			labels = append(labels, y)
		}
	}
	return labels
}

// width is how many labels of the lattice a token has.
func (a *Analysis) width(token int) int {
	if a.stage.Ranks {
		return len(a.candidates[token])
	}
	return len(a.stage.labels.inner)
}

// shown returns what users see for label y of the lattice after previous.
func (a *Analysis) shown(token, previous, y int) string {
	if a.stage.Ranks {
		return a.candidates[token][y]
	}
	return a.stage.labels.outerLabel(a.layer, previous, y)
}

// A Path is one way to label a sentence. Where a model chooses several layers
// together, it is one choice of all of them, and Labels shows only one layer.
type Path struct {
	Labels      []string
	Probability float64
}

func (a *Analysis) path(path []int) Path {
	var labels []string
	previous := crf.None
	for t, y := range path {
		labels, previous = append(labels, a.shown(t, previous, y)), y
	}
	a.stage.labels.overlay(labels, a.ruleSpans)
	return Path{labels, min(math.Exp(a.lattice.Score(path)-a.lattice.LogZ()), 1)}
}

// Best returns the labels that the tagger chooses, or [crf.ErrNoPath].
func (a *Analysis) Best() (Path, error) {
	path, err := a.tagger.decode(a.lattice, nil)
	if err != nil {
		return Path{}, err
	}
	return a.path(path), nil
}

// Paths yields every path, the most probable first. It finds each only when
// asked, so stop after as many as are wanted.
func (a *Analysis) Paths() iter.Seq[Path] {
	return func(yield func(Path) bool) {
		for path := range a.lattice.Paths() {
			if !yield(a.path(path)) {
				return
			}
		}
	}
}

// Marginals returns the probability of each of [Analysis.Labels] at a token.
func (a *Analysis) Marginals(token int) []float64 {
	set, marginals := a.stage.labels, make([]float64, len(a.labels))
	if ruleLabel, ok := a.ruleLabels[token]; ok {
		marginals[slices.Index(a.labels, ruleLabel)] = 1
		return marginals
	}
	add := func(previous, y int, p float64) {
		if i := slices.Index(a.labels, a.shown(token, previous, y)); i >= 0 {
			marginals[i] = min(marginals[i]+p, 1)
		}
	}
	for y := range a.width(token) {
		if token == 0 || !set.dependsOnPrevious() {
			add(crf.None, y, a.lattice.Marginal(token, y))
			continue
		}
		for previous := range set.inner {
			add(previous, y, a.lattice.PairMarginal(token, previous, y))
		}
	}
	return marginals
}

// Confidence returns the probability of exactly this span, with this type.
func (a *Analysis) Confidence(span corpus.Span) float64 {
	if span.Start < 0 || span.End <= span.Start || span.End > a.lattice.Len() || a.stage.spans == nil {
		return 0
	}
	if slices.Contains(a.ruleSpans, span) {
		return 1
	}
	return a.stage.spans.confidence(a.lattice, span)
}
