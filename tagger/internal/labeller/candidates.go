package labeller

import (
	"slices"
	"strings"

	"github.com/chaintag/chaintag/crf"
)

// Candidates are the labels that frequent words can take, by the word as templates read it.
// They become the weights of the program's rule for them: [crf.CandidateBonus] for each
// label. A word with one candidate is settled: that weight is then its whole score.
type Candidates map[string][]int

// Candidates returns those of the model, which are none if its templates ask for none.
func (m *Model) Candidates() Candidates {
	all := Candidates{}
	if m.program.Candidates == nil {
		return all
	}
	for name := range m.Names() {
		if word, ok := strings.CutPrefix(name, m.program.Candidates.Literals[0]); ok {
			for w := range m.WeightsOf(name) {
				all[word] = append(all[word], w.Label)
			}
		}
	}
	return all
}

// Settles reports whether an attribute gives its word a single candidate, so that no other counts.
func (m *Model) Settles(name string) bool {
	r := m.program.Candidates
	return r != nil && strings.HasPrefix(name, r.Literals[0]) && len(slices.Collect(m.WeightsOf(name))) == 1
}

// settledBy returns 1 plus the only label that a posting of the candidates' family has, or else 0.
func (m *Model) settledBy(posting uint32) (settled uint32) {
	for cell, bits := range m.postings.All(posting) {
		for half := range m.halves() {
			label := cell + half*m.stride
			if m.value(bits, half) == 0 {
				continue
			}
			if settled != 0 || label >= m.labels {
				return 0
			}
			settled = uint32(label) + 1
		}
	}
	return settled
}

// setCandidates gives an item those of its word. So that it can be learnt from, they
// include a label that may be right. It reports whether the word is settled.
func setCandidates(item *crf.Item, candidates []int) bool {
	item.Candidates = candidates
	if len(candidates) > 0 && !slices.ContainsFunc(item.Labels, func(y int) bool { return slices.Contains(candidates, y) }) {
		item.Candidates = slices.Concat(candidates, item.Labels)
	}
	return len(candidates) == 1
}
