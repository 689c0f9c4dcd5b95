package stage

import (
	"cmp"
	"math"
	"slices"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/extract"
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
	// InWords says all that for people, strongest first. Its weights have the same sum.
	InWords []Statement `json:"in_words"`
}

// A Statement is the Text, in English, of some reasons that say much the same, or of the context.
type Statement struct {
	Text       string   `json:"text"`
	Weight     float64  `json:"weight"` // 0 if nothing was weighed
	Attributes []string `json:"attributes,omitzero"`
}

// What is said besides the attributes of templates.
const (
	byUsersRule  = "your rule matches it"
	byPattern    = "it matches a built-in pattern"
	byEitherRule = "your rule or a built-in pattern matches it"
	noOtherLabel = "no other label is possible here"
	oneCandidate = "this word is always so labelled"
	byNeighbours = "the labels of the words around it"
	byForm       = "its form and its part of speech"
)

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
		return Explanation{Label: ruleLabel, Probability: 1, InWords: []Statement{{Text: a.whoseRule(ruleLabel)}}}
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
		return Explanation{Label: e.Label, Probability: e.Probability, InWords: []Statement{{Text: noOtherLabel}}}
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
	slices.SortStableFunc(e.Reasons, func(a, b Reason) int { return strongerFirst(a.Weight, b.Weight) })
	e.InWords = a.inWords(t, &e)
	return e
}

func strongerFirst(a, b float64) int { return cmp.Compare(math.Abs(b), math.Abs(a)) }

func (a *Analysis) whoseRule(label string) string {
	_, typ := corpus.SplitLabel(label)
	switch {
	case !slices.Contains(a.Stage.Patterns, typ):
		return byUsersRule
	case !slices.Contains(a.userTypes, typ):
		return byPattern
	}
	return byEitherRule
}

// inWords joins the reasons that have one gist, under the text of the strongest.
func (a *Analysis) inWords(t int, e *Explanation) (statements []Statement) {
	if a.witness == nil {
		return []Statement{{Text: byForm, Weight: e.Context}}
	}
	if len(e.Reasons) == 1 && e.Reasons[0].Weight > 0 && a.witness.model.Weights.Settles(e.Reasons[0].Attribute) {
		return []Statement{{oneCandidate, e.Reasons[0].Weight + e.Context, []string{e.Reasons[0].Attribute}}}
	}
	phrases := a.witness.phrases(a.Stage.glossary, extract.Place{Start: a.start, End: a.start + a.lattice.Len(), T: t}, e.Reasons)
	places := map[string]int{} // by gist
	for i, reason := range e.Reasons {
		phrase := phrases[i]
		if _, ok := places[phrase.Gist]; !ok {
			places[phrase.Gist] = len(statements)
			statements = append(statements, Statement{Text: phrase.Text})
		}
		s := &statements[places[phrase.Gist]]
		s.Weight += reason.Weight
		s.Attributes = append(s.Attributes, reason.Attribute)
	}
	statements = append(statements, Statement{Text: byNeighbours, Weight: e.Context})
	slices.SortStableFunc(statements, func(a, b Statement) int { return strongerFirst(a.Weight, b.Weight) })
	return statements
}
