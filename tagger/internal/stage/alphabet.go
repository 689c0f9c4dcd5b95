package stage

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/crf"
)

// An alphabet says what the numbered labels of a lattice stand for at each token.
type alphabet interface {
	size(token int) int
	// outerLabel returns what users see for label y after previous.
	outerLabel(token, previous, y int) string
	mayAppearAs(token, y int, label string) bool
	// emission returns the score of y, given one for each of the model's own labels.
	emission(token, y int, scores []float32) float32
	// errUnknown says that the token cannot have a label.
	errUnknown(token int, label string) error
}

// fixedLabels is the alphabet of one layer of a CRF. It is the same at every token.
type fixedLabels struct {
	set   *LabelSet
	layer int
}

func (f fixedLabels) size(int) int { return len(f.set.Inner) }

func (f fixedLabels) outerLabel(_, previous, y int) string {
	return f.set.OuterLabel(f.layer, previous, y)
}

func (f fixedLabels) mayAppearAs(_, y int, label string) bool {
	return f.set.MayAppearAs(f.layer, y, label)
}

func (fixedLabels) emission(_, y int, scores []float32) float32 { return scores[y] }

func (fixedLabels) errUnknown(_ int, label string) error {
	return fmt.Errorf("the model has no label %q", label)
}

// candidateLabels is the alphabet of feats or lemma, where each token has its own candidates.
type candidateLabels struct {
	byToken  [][]string
	features []string // the single features that a model of feats scores
}

// analyseCandidates takes a lattice whose labels are the slots in each token's list of candidates.
func analyseCandidates(s *Stage, candidates [][]string, lattice *crf.Lattice, o Options) *Analysis {
	labels := slices.Concat(candidates...)
	slices.Sort(labels)
	return &Analysis{
		Stage: s, Labels: slices.Compact(labels), posterior: o.Posterior,
		lattice: lattice, alphabet: candidateLabels{candidates, s.Scored.Inner},
	}
}

func (c candidateLabels) size(token int) int { return len(c.byToken[token]) }

func (c candidateLabels) outerLabel(token, _, y int) string { return c.byToken[token][y] }

func (c candidateLabels) mayAppearAs(token, y int, label string) bool {
	return c.byToken[token][y] == label
}

// emission sums the scores of the features in a bundle.
func (c candidateLabels) emission(token, y int, scores []float32) (score float32) {
	for feature := range strings.SplitSeq(c.byToken[token][y], "|") {
		if i := slices.Index(c.features, feature); i >= 0 {
			score += scores[i]
		}
	}
	return score
}

func (c candidateLabels) errUnknown(token int, label string) error {
	return fmt.Errorf("the model's candidates for this word are %q, and not %q", c.byToken[token], label)
}
