package tagger

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/tagger/internal/labeller"
)

// An Explanation says why a token got its label and not the next best.
type Explanation struct {
	Label               string  `json:"label"`
	Probability         float64 `json:"probability"`
	RunnerUp            string  `json:"runner_up"` // empty if there is no other label
	RunnerUpProbability float64 `json:"runner_up_probability"`
	// Reasons come strongest first. With Context, which is the pull of the
	// neighbours' labels, of the name's other mentions and of any bias, they add up to the log odds of the two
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
	attributes, err := a.lister.attributes(a.start, a.start+len(path))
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
	e.Label = a.shown(t, previous, y)
	for i, p := range a.Marginals(t) {
		if a.labels[i] == e.Label {
			e.Probability = p
		} else if p > e.RunnerUpProbability {
			e.RunnerUp, e.RunnerUpProbability = a.labels[i], p
		}
	}
	rival, odds := crf.None, 0.0
	for _, other := range a.showing(t, e.RunnerUp) {
		if p := a.lattice.Marginal(t, other); other != y && p > odds {
			rival, odds = other, p
		}
	}
	if rival == crf.None {
		return e
	}
	e.Context = math.Log(max(a.lattice.Marginal(t, y), math.SmallestNonzeroFloat64)) - math.Log(odds)
	scores := make([]float32, len(a.stage.labels.inner))
	for _, attribute := range attributes {
		clear(scores)
		for w := range a.stage.model.WeightsOf(attribute.Name) {
			if w.Previous == crf.None {
				scores[w.Label] += float32(attribute.Value) * w.Value
			}
		}
		if weight := float64(a.scoreOf(t, y, scores) - a.scoreOf(t, rival, scores)); weight != 0 {
			e.Reasons, e.Context = append(e.Reasons, Reason{attribute.Name, weight}), e.Context-weight
		}
	}
	slices.SortStableFunc(e.Reasons, func(a, b Reason) int { return cmp.Compare(math.Abs(b.Weight), math.Abs(a.Weight)) })
	return e
}

// scoreOf takes a label's score from those of the model's own. A bundle of feats has the sum of its features'.
func (a *Analysis) scoreOf(token, y int, scores []float32) (score float32) {
	if !a.stage.Ranks {
		return scores[y]
	}
	for feature := range strings.SplitSeq(a.candidates[token][y], "|") {
		if i := slices.Index(a.stage.labels.inner, feature); i >= 0 {
			score += scores[i]
		}
	}
	return score
}

// An attributeLister spells out attributes for the analyses of one document.
type attributeLister struct {
	plan  *features.Plan // may be nil
	input labeller.Input

	mutex   sync.Mutex
	speller *extract.Speller // nil until it is needed
}

// attributes returns those for single labels that the model weighs at each
// token from start to end: those of its plan, and any given.
func (s *attributeLister) attributes(start, end int) ([][]corpus.Attribute, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	program := new(extract.Program)
	if s.plan != nil {
		program = extract.ProgramOf(s.plan)
	}
	if s.speller == nil {
		s.speller = program.NewSpeller()
		s.speller.Begin(s.input.Window)
	}
	attributes := make([][]corpus.Attribute, end-start)
	for t := range attributes {
		for _, r := range program.Rules {
			if r.Pair {
				continue
			}
			err := s.speller.Spell(r, extract.Place{Start: start, End: end, T: t}, func(name []byte, value float32) {
				attributes[t] = append(attributes[t], corpus.Attribute{Name: string(name), Value: float64(value)})
			})
			if err != nil {
				return nil, err
			}
		}
		if s.input.Attributes != nil {
			attributes[t] = append(attributes[t], s.input.Attributes[start+t]...)
		}
	}
	return attributes, nil
}
