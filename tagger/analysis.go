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
	layer      int // among the stage's
	labels     []string
	lattice    *crf.Lattice
	alphabet   alphabet         // of the lattice
	ruleSpans  []corpus.Span    // by rules; the lattice has them as O
	ruleLabels map[int]string   // by token of those
	lister     *attributeLister // of the whole document
	start      int              // of the sentence in it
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
	stage, toRun := t.stages[i], i
	if stage.agreement() > 0 { // the votes of the mentions come from its own labels
		toRun++
	}
	if err := s.runStages(toRun, false); err != nil {
		return nil, err
	}
	state, err := s.beginStage(i)
	if err != nil {
		return nil, err
	}
	common := Analysis{
		tagger: t, stage: stage, layer: layerIndex, labels: t.labelsIn(stage, layer),
		lister: &attributeLister{plan: stage.plan, input: state.input.Clone()},
	}
	var analyses []*Analysis
	for start, end := range extract.Sentences(s.ends) {
		a := common
		a.start = start
		if err := a.setLattice(s, i, start, end); err != nil {
			return nil, err
		}
		a.setRuleSpans(s.ruleSpans(stage, start, end))
		analyses = append(analyses, &a)
	}
	return analyses, nil
}

// setLattice takes what stage i of a session makes of one sentence.
func (a *Analysis) setLattice(s *session, i, start, end int) error {
	if !a.stage.Ranks {
		a.lattice, a.alphabet = a.stage.model.Chain.NewLattice(), fixedLabels{a.stage.labels, a.layer}
		return s.fillLattice(i, a.lattice, start, end)
	}
	candidates, lattice, err := s.candidateLattice(i, start, end)
	if err != nil {
		return err
	}
	a.lattice, a.alphabet = lattice, candidateLabels{candidates, a.stage.labels.inner}
	a.labels = slices.Concat(candidates...)
	slices.Sort(a.labels)
	a.labels = slices.Compact(a.labels)
	return nil
}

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

// Labels lists the labels of the layer. For feats and lemma, it lists the
// candidates that the model ranks for the words of this sentence.
func (a *Analysis) Labels() []string { return slices.Clone(a.labels) }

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
	if set := a.stage.labels; set.dependsOnPrevious() {
		a.lattice.AllowPairs(token, func(previous, y int) bool {
			return slices.Contains(labels, set.outerLabel(a.layer, previous, y))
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
	a.stage.labels.overlay(labels, a.ruleSpans)
	logProbability := a.lattice.Score(path) - a.lattice.LogZ()
	return Path{Labels: labels, Probability: min(math.Exp(logProbability), 1)}
}

// Best returns the labels that the tagger chooses, or [crf.ErrNoPath].
func (a *Analysis) Best() (Path, error) {
	path, err := a.tagger.bestPath(a.lattice, nil)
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

// Marginals returns the probability of each of [Analysis.Labels] at a token,
// or nil if there is no such token.
func (a *Analysis) Marginals(token int) []float64 {
	if token < 0 || token >= a.lattice.Len() {
		return nil
	}
	set, marginals := a.stage.labels, make([]float64, len(a.labels))
	if ruleLabel, ok := a.ruleLabels[token]; ok {
		marginals[slices.Index(a.labels, ruleLabel)] = 1
		return marginals
	}
	add := func(previous, y int, p float64) {
		if i := slices.Index(a.labels, a.alphabet.outerLabel(token, previous, y)); i >= 0 {
			marginals[i] = min(marginals[i]+p, 1)
		}
	}
	for y := range a.alphabet.size(token) {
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

// Entities returns the entities that a path's labels mark in the sentence that
// was analysed, or nil if the layer marks no spans.
func (a *Analysis) Entities(s Sentence, labels []string) []Entity {
	if a.stage.Scheme == corpus.None {
		return nil
	}
	var entities []Entity
	for _, span := range corpus.AppendSpans(nil, labels[:min(len(labels), len(s.Tokens))]) {
		start, end := s.Tokens[span.Start].Start, s.Tokens[span.End-1].End
		entities = append(entities, Entity{
			Text: s.surfaceForm(s.Tokens[span.Start:span.End]), Type: span.Type, Start: start, End: end,
			FirstToken: span.Start, EndToken: span.End, Layer: a.stage.Layers[a.layer], Confidence: a.Confidence(span),
		})
	}
	return entities
}
