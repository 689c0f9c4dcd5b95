package crf

import (
	"fmt"
	"math"
	"slices"

	"github.com/chaintag/chaintag/internal/vec"
)

// impossible is the score of what may not happen. Unlike −∞, it can be added
// and subtracted without making a NaN.
const impossible = -1e30

func isPossible(score float64) bool { return score > impossible/2 }

// A labelSet is the labels with their constraint, in the form of scores that are
// zero or impossible. Rows are padded to the stride with impossible scores.
//
// A cell is an index into a row of scores: a label, or previous·stride + label.
type labelSet struct {
	labels, stride int
	first, last    []float32  // by label, for starting and for ending a sequence
	follows        vec.Matrix // [previous][label]
	mask           []float32  // exp(follows): 1 where a transition is allowed, else 0
	unlimited      []float32  // a slack with which Viterbi prunes no label
}

func newLabelSet(labels int, allowed Constraint) (*labelSet, error) {
	if labels < 1 || labels > MaxLabels {
		return nil, fmt.Errorf("crf: %d labels; a model has 1 to %d", labels, MaxLabels)
	}
	ls := &labelSet{labels: labels, stride: vec.Pad(labels), follows: vec.NewMatrix(labels, labels)}
	ls.first = slices.Repeat([]float32{impossible}, ls.stride)
	ls.last = slices.Clone(ls.first)
	ls.mask = make([]float32, len(ls.follows.Data))
	fill(ls.follows.Data, impossible)
	ls.unlimited = slices.Repeat([]float32{float32(math.Inf(-1))}, ls.stride)
	fill(ls.unlimited[:labels], float32(math.Inf(1)))
	for y := range labels {
		if allowed == nil || allowed(None, y) {
			ls.first[y] = 0
		}
		if allowed == nil || allowed(y, None) {
			ls.last[y] = 0
		}
		for next := range labels {
			if allowed == nil || allowed(y, next) {
				ls.follows.Row(y)[next], ls.mask[y*ls.stride+next] = 0, 1
			}
		}
	}
	return ls, nil
}

// width returns the length of a row of scores.
func (ls *labelSet) width(k kind) int {
	if k == pairKind {
		return ls.labels * ls.stride
	}
	return ls.stride
}

// allCells lists the cells of an attribute that has every weight.
func (ls *labelSet) allCells(k kind) (cells []uint32) {
	for y := range ls.labels {
		if k == nodeKind {
			cells = append(cells, uint32(y))
		} else {
			cells = append(cells, ls.cellsAfter(y)...)
		}
	}
	return cells
}

// cellsAfter lists the cells of the transitions that are allowed from a label.
func (ls *labelSet) cellsAfter(previous int) (cells []uint32) {
	for cell := previous * ls.stride; cell < (previous+1)*ls.stride; cell++ {
		if ls.mask[cell] == 1 {
			cells = append(cells, uint32(cell))
		}
	}
	return cells
}

// cell returns where a weight adds to a row of scores.
func (ls *labelSet) cell(w Weight) (kind, uint32) {
	if w.Previous == None {
		return nodeKind, uint32(w.Label)
	}
	return pairKind, uint32(w.Previous*ls.stride + w.Label)
}

// weight is the reverse of cell.
func (ls *labelSet) weight(k kind, attribute, cell int, value float32) Weight {
	if k == nodeKind {
		return Weight{attribute, None, cell, value}
	}
	return Weight{attribute, cell / ls.stride, cell % ls.stride, value}
}

// square views a row of pair scores as a matrix.
func (ls *labelSet) square(row []float32) vec.Matrix {
	return vec.Matrix{Data: row, Rows: ls.labels, Stride: ls.stride}
}

// hasPath reports whether the constraint allows some choice of the items' labels.
func (ls *labelSet) hasPath(items []Item) bool {
	var reached, next []int // the labels that some path can have at t−1, and at t
	var every []int
	for t, item := range items {
		if len(item.Labels) == 0 {
			for len(every) < ls.labels {
				every = append(every, len(every))
			}
			item.Labels = every
		}
		for _, y := range item.Labels {
			canEnter := t == 0 && ls.first[y] == 0 ||
				slices.ContainsFunc(reached, func(previous int) bool { return ls.follows.Row(previous)[y] == 0 })
			canLeave := t+1 < len(items) || ls.last[y] == 0
			if canEnter && canLeave {
				next = append(next, y)
			}
		}
		reached, next = next, reached[:0]
	}
	return len(items) == 0 || len(reached) > 0
}

// restrict makes all labels impossible but the allowed ones.
func restrict[T int | int32](scores []float32, allowed []T) {
	for y := range scores {
		if !slices.Contains(allowed, T(y)) {
			scores[y] = impossible
		}
	}
}
