package stage

import (
	"cmp"
	"math"
	"slices"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
)

// An Explanation says why a token got its label and not the next best.
type Explanation struct {
	Label               string  `json:"label"`
	Probability         float64 `json:"probability"`
	RunnerUp            string  `json:"runner_up"` // empty if there is no other label
	RunnerUpProbability float64 `json:"runner_up_probability"`
	// Reasons come strongest first. With Context, which is the pull of the
	// neighbours' labels, of the name's other mentions and of any bias, they add
	// up to the log odds of the two labels (of the likeliest inner label behind
	// each, if there are several).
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
	path, err := bestPath(a.lattice, nil, a.posterior)
	if err != nil {
		return nil, err
	}
	attributes, err := a.witness.attributes(a.start, a.start+len(path))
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
	y, previous := path[t], crf.None
	if t > 0 {
		previous = path[t-1]
	}
	if ruleLabel, ok := a.ruleLabels[t]; ok {
		return Explanation{Label: ruleLabel, Probability: 1}
	}
	e.Label = a.alphabet.outerLabel(t, previous, y)
	for i, p := range a.Marginals(t) {
		if a.Labels[i] == e.Label {
			e.Probability = p
		} else if p > e.RunnerUpProbability {
			e.RunnerUp, e.RunnerUpProbability = a.Labels[i], p
		}
	}
	rival, rivalMarginal := crf.None, 0.0 // the likeliest label of the lattice behind the runner-up
	for _, other := range a.latticeLabels(t, e.RunnerUp) {
		if p := a.lattice.Marginal(t, other); other != y && p > rivalMarginal {
			rival, rivalMarginal = other, p
		}
	}
	if rival == crf.None {
		return e
	}
	e.Context = math.Log(max(a.lattice.Marginal(t, y), math.SmallestNonzeroFloat64)) - math.Log(rivalMarginal)
	scores := make([]float32, len(a.Stage.Scored.Inner))
	for _, attribute := range attributes {
		clear(scores)
		for w := range a.witness.model.Weights.WeightsOf(attribute.Name) {
			if w.Previous == crf.None {
				scores[w.Label] += float32(attribute.Value) * w.Value
			}
		}
		weight := float64(a.alphabet.emission(t, y, scores) - a.alphabet.emission(t, rival, scores))
		if weight != 0 {
			e.Reasons = append(e.Reasons, Reason{attribute.Name, weight})
			e.Context -= weight
		}
	}
	slices.SortStableFunc(e.Reasons, func(a, b Reason) int { return cmp.Compare(math.Abs(b.Weight), math.Abs(a.Weight)) })
	return e
}
