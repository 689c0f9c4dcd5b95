package crf

import (
	"fmt"
	"slices"

	"github.com/chaintag/chaintag/internal/vec"
)

// An Anchor ties the weights to those of [Options.Start]. What is learnt, and
// penalised, is then a change x, from which an attribute's weight for label y is
//
//	start[y] + Freedom[y]·(x[y] + Σ x[z] for each z in y's group)
type Anchor struct {
	// Freedom is by label, and nil means 1 for all. The weights of a label with 0
	// stay as they are. A pair of labels has the greater of the two.
	Freedom []float32
	// Groups are labels that tend to change together, such as those of one type
	// of span. A label may be in one, or none.
	Groups [][]int
}

func (a *Anchor) check(labels int) error {
	outOfRange := func(x float32) bool { return !inRange(float64(x)) }
	if a.Freedom != nil && len(a.Freedom) != labels || slices.ContainsFunc(a.Freedom, outOfRange) {
		return fmt.Errorf("an anchor needs a freedom for each of %d labels, or none, within ±%g", labels, MaxValue)
	}
	grouped := make([]bool, labels)
	for _, y := range slices.Concat(a.Groups...) {
		if y < 0 || y >= labels || grouped[y] {
			return fmt.Errorf("an anchor groups label %d; give each from 0 to %d at most once", y, labels-1)
		}
		grouped[y] = true
	}
	return nil
}

// tiedLabels lists, for each label, those whose weights its examples change:
// its group, or else itself unless it is frozen. The anchor may be nil.
func (a *Anchor) tiedLabels(labels int) [][]int {
	tied := make([][]int, labels)
	for y := range tied {
		if a == nil || a.Freedom == nil || a.Freedom[y] != 0 {
			tied[y] = []int{y}
		}
	}
	if a != nil {
		for _, group := range a.Groups {
			for _, y := range group {
				tied[y] = group
			}
		}
	}
	return tied
}

// An anchorMap is the affine map from a change to the weights that an [Anchor] defines.
type anchorMap struct {
	start, freedom []float32     // by weight
	groups         lists[uint32] // for each attribute and group, the indexes of its weights
	weights        []float32
}

func newAnchorMap(a *Anchor, l *layout, start []float32) *anchorMap {
	m := &anchorMap{start: start, freedom: slices.Repeat([]float32{1}, len(start)), weights: make([]float32, len(start))}
	if a.Freedom != nil {
		firstPair := int(l.ends[pairKind][0])
		for i, cell := range l.cells {
			previous, y := int(cell)/l.stride, int(cell)%l.stride
			m.freedom[i] = a.Freedom[y]
			if i >= firstPair {
				m.freedom[i] = max(a.Freedom[y], a.Freedom[previous])
			}
		}
	}
	m.groups.reset()
	for attribute := range len(l.ends[nodeKind]) - 1 {
		from, to := l.weightRange(nodeKind, int32(attribute))
		for _, group := range a.Groups {
			before := len(m.groups.all)
			for _, y := range group {
				if i, exists := slices.BinarySearch(l.cells[from:to], uint32(y)); exists {
					m.groups.all = append(m.groups.all, from+uint32(i))
				}
			}
			if len(m.groups.all) > before {
				m.groups.end()
			}
		}
	}
	return m
}

// weightsAt returns the weights after a change. They hold until the next call.
func (m *anchorMap) weightsAt(change []float32) []float32 {
	copy(m.weights, change)
	m.addGroupSums(m.weights)
	vec.Mul(m.weights, m.weights, m.freedom)
	vec.Axpy(m.weights, 1, m.start)
	return m.weights
}

// pullBack turns a gradient with respect to the weights into that of the change.
func (m *anchorMap) pullBack(gradient []float32) {
	vec.Mul(gradient, gradient, m.freedom)
	m.addGroupSums(gradient)
}

// addGroupSums adds the sum of each group to its members. It is its own transpose.
func (m *anchorMap) addGroupSums(x []float32) {
	for g := range m.groups.len() {
		members, sum := m.groups.at(g), float32(0)
		for _, i := range members {
			sum += x[i]
		}
		for _, i := range members {
			x[i] += sum
		}
	}
}
