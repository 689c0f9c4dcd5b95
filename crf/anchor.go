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
	if a.Freedom != nil && len(a.Freedom) != labels || slices.ContainsFunc(a.Freedom, func(x float32) bool { return !inRange(float64(x)) }) {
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

// movedBy lists, for each label, those whose weights may change for its sake.
// The anchor may be nil.
func (a *Anchor) movedBy(labels int) [][]int {
	moved := make([][]int, labels)
	for y := range moved {
		if a == nil || a.Freedom == nil || a.Freedom[y] != 0 {
			moved[y] = []int{y}
		}
	}
	if a != nil {
		for _, group := range a.Groups {
			for _, y := range group {
				moved[y] = group
			}
		}
	}
	return moved
}

// A tether is an anchor in the layout of the weights.
type tether struct {
	start, freedom []float32
	groups         lists[uint32] // of weights
	weights        []float32
}

func newTether(a *Anchor, l *layout, start []float32) *tether {
	t := &tether{start: start, freedom: slices.Repeat([]float32{1}, len(start)), weights: make([]float32, len(start))}
	for i := 0; i < len(l.cells) && a.Freedom != nil; i++ {
		cell := int(l.cells[i])
		t.freedom[i] = a.Freedom[cell%l.stride]
		if i >= int(l.ends[pairKind][0]) {
			t.freedom[i] = max(t.freedom[i], a.Freedom[cell/l.stride])
		}
	}
	t.groups.reset()
	for attribute := range len(l.ends[nodeKind]) - 1 {
		from, to := l.span(nodeKind, int32(attribute))
		for _, group := range a.Groups {
			known := len(t.groups.all)
			for _, y := range group {
				if i, exists := slices.BinarySearch(l.cells[from:to], uint32(y)); exists {
					t.groups.all = append(t.groups.all, from+uint32(i))
				}
			}
			if len(t.groups.all) > known {
				t.groups.end()
			}
		}
	}
	return t
}

// weightsAt returns the weights after a change. They hold until the next call.
func (t *tether) weightsAt(change []float32) []float32 {
	copy(t.weights, change)
	t.share(t.weights)
	vec.Mul(t.weights, t.weights, t.freedom)
	vec.Axpy(t.weights, 1, t.start)
	return t.weights
}

// pullBack turns a gradient with respect to the weights into that of the change.
func (t *tether) pullBack(gradient []float32) {
	vec.Mul(gradient, gradient, t.freedom)
	t.share(gradient)
}

// share adds the sum of each group to its members. It is its own transpose.
func (t *tether) share(x []float32) {
	for g := range t.groups.len() {
		members, sum := t.groups.at(g), float32(0)
		for _, i := range members {
			sum += x[i]
		}
		for _, i := range members {
			x[i] += sum
		}
	}
}
