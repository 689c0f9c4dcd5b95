package tagger

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/tagger/internal/labeller"
)

// An Analysis is what a model believes about one layer of one sentence. It is
// not safe for concurrent use.
type Analysis struct {
	tagger  *Tagger
	stage   *stage
	layer   int
	labels  []string
	input   labeller.Input // the whole document
	start   int            // of the sentence in it
	lattice *crf.Lattice
}

// Analyse scores a sentence in one layer. The empty name means the only layer.
func (t *Tagger) Analyse(sentence *corpus.Sentence, layer string) (*Analysis, error) {
	analyses, err := t.analyseDocument([]*corpus.Sentence{sentence}, layer)
	if err != nil {
		return nil, err
	}
	return analyses[0], nil
}

// analyseDocument is like [Tagger.Analyse] for each of the sentences of one
// document, which it reads together as [Tagger.LabelDocument] does.
func (t *Tagger) analyseDocument(sentences []*corpus.Sentence, layer string) ([]*Analysis, error) {
	if layer == "" && len(t.layers) == 1 {
		layer = t.layers[0]
	}
	i, part := t.find(layer)
	if i < 0 {
		return nil, fmt.Errorf("choose one of the layers %q, not %q", t.layers, layer)
	}
	s := t.acquire()
	defer s.release()
	if err := s.setCorpus(sentences); err != nil {
		return nil, err
	}
	if err := s.label(i, false); err != nil {
		return nil, err
	}
	r, err := s.begin(i)
	if err != nil {
		return nil, err
	}
	stage := t.stages[i]
	common := Analysis{tagger: t, stage: stage, layer: part, labels: stage.labels.distinct(part), input: r.input.Clone()}
	var analyses []*Analysis
	for start, end := range extract.Sentences(s.ends) {
		a := common
		a.start, a.lattice = start, stage.model.Chain.NewLattice()
		if err := s.fill(i, a.lattice, start, end); err != nil {
			return nil, err
		}
		analyses = append(analyses, &a)
	}
	return analyses, nil
}

// Labels lists the labels of the layer.
func (a *Analysis) Labels() []string { return slices.Clone(a.labels) }

// Allow limits a token, counted from 0, to the given labels. All later answers
// take that as given.
func (a *Analysis) Allow(token int, labels ...string) error {
	if token < 0 || token >= a.lattice.Len() {
		return fmt.Errorf("there is no token %d in a sentence of %d", token, a.lattice.Len())
	}
	var allowed []int
	for _, label := range labels {
		before := len(allowed)
		for y := range a.stage.labels.inner {
			if a.stage.labels.mayShow(a.layer, y, label) {
				allowed = append(allowed, y)
			}
		}
		if len(allowed) == before {
			return fmt.Errorf("the model has no label %q", label)
		}
	}
	a.lattice.Allow(token, allowed...)
	if set := a.stage.labels; set.isContextual() {
		a.lattice.AllowPairs(token, func(previous, y int) bool { return slices.Contains(labels, set.shown(a.layer, previous, y)) })
	}
	return nil
}

// A Path is one way to label a sentence. Where a model chooses several layers
// together, it is one choice of all of them, and Labels shows only one layer.
type Path struct {
	Labels      []string
	Probability float64
}

func (a *Analysis) path(path []int) Path {
	return Path{a.stage.labels.appendShown(nil, a.layer, path), min(math.Exp(a.lattice.Score(path)-a.lattice.LogZ()), 1)}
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
	add := func(previous, y int, p float64) {
		if i := slices.Index(a.labels, set.shown(a.layer, previous, y)); i >= 0 {
			marginals[i] = min(marginals[i]+p, 1)
		}
	}
	for y := range set.inner {
		if token == 0 || !set.isContextual() {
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
	return a.stage.spans.confidence(a.lattice, span)
}

// An Explanation says why a token got its label and not the next best.
type Explanation struct {
	Label               string  `json:"label"`
	Probability         float64 `json:"probability"`
	RunnerUp            string  `json:"runner_up"` // empty if there is no other label
	RunnerUpProbability float64 `json:"runner_up_probability"`
	// Reasons come strongest first. With Context, which is the pull of the
	// neighbours' labels and of any bias, they add up to the log odds of the two
	// labels (of the likeliest inner label behind each, if there are several).
	Reasons []Reason `json:"reasons"`
	Context float64  `json:"context"`
}

// A Reason is how much an attribute favours a label over the runner-up.
type Reason struct {
	Attribute string  `json:"attribute"`
	Weight    float64 `json:"weight"`
}

// Explain returns an explanation for each token of the best path.
func (a *Analysis) Explain() ([]Explanation, error) {
	path, err := a.tagger.decode(a.lattice, nil)
	if err != nil {
		return nil, err
	}
	attributes, err := spellAttributes(a.stage.plan, a.input, a.start, a.start+len(path))
	if err != nil {
		return nil, err
	}
	explanations := make([]Explanation, len(path))
	for t := range path {
		explanations[t] = a.explain(path, t, attributes[t])
	}
	return explanations, nil
}

func (a *Analysis) explain(path []int, t int, attributes []corpus.Attribute) (e Explanation) {
	set, model, y, previous := a.stage.labels, a.stage.model, path[t], crf.None
	if t > 0 {
		previous = path[t-1]
	}
	e.Label = set.shown(a.layer, previous, y)
	for i, p := range a.Marginals(t) {
		if a.labels[i] == e.Label {
			e.Probability = p
		} else if p > e.RunnerUpProbability {
			e.RunnerUp, e.RunnerUpProbability = a.labels[i], p
		}
	}
	rival, odds := crf.None, 0.0
	for other := range set.inner {
		if p := a.lattice.Marginal(t, other); other != y && p > odds && set.mayShow(a.layer, other, e.RunnerUp) {
			rival, odds = other, p
		}
	}
	if rival == crf.None {
		return e
	}
	e.Context = math.Log(max(a.lattice.Marginal(t, y), math.SmallestNonzeroFloat64)) - math.Log(odds)
	scores := make([]float32, len(set.inner))
	for _, attribute := range attributes {
		clear(scores)
		for w := range model.WeightsOf(attribute.Name) {
			if w.Previous == crf.None {
				scores[w.Label] += float32(attribute.Value) * w.Value
			}
		}
		if weight := float64(scores[y] - scores[rival]); weight != 0 {
			e.Reasons, e.Context = append(e.Reasons, Reason{attribute.Name, weight}), e.Context-weight
		}
	}
	slices.SortStableFunc(e.Reasons, func(a, b Reason) int { return cmp.Compare(math.Abs(b.Weight), math.Abs(a.Weight)) })
	return e
}
