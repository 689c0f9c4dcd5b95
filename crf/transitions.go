package crf

import (
	"slices"

	"github.com/chaintag/chaintag/internal/vec"
)

// transitions holds the label-to-label weights in each form that a kernel takes.
type transitions struct {
	*labelSet
	weights      vec.Matrix // [previous][label]
	scores, into vec.Matrix // weights + follows, and its transpose
	exp, expInto vec.Matrix // exp(scores − shift), and its transpose
	shift        [1]float32
	slack        []float32 // by which Viterbi prunes, see vec.Slack; unlimited while the weights may change
}

func newTransitions(ls *labelSet) transitions {
	square := func() vec.Matrix { return vec.NewMatrix(ls.labels, ls.labels) }
	t := transitions{
		labelSet: ls, weights: square(), scores: square(), exp: square(), expInto: square(),
		into: vec.NewMatrix(ls.stride, ls.stride), slack: slices.Clone(ls.unlimited),
	}
	fill(t.into.Data, impossible)
	return t
}

// update derives the other forms from the weights.
func (t *transitions) update() {
	copy(t.scores.Data, t.weights.Data)
	vec.Axpy(t.scores.Data, 1, t.follows.Data)
	vec.Transpose(t.into, t.scores)
	vec.ExpRows(asRow(t.exp), asRow(t.scores), t.shift[:])
	vec.Mul(t.exp.Data, t.exp.Data, t.mask)
	vec.Transpose(t.expInto, t.exp)
}

// asRow views a matrix as one long row.
func asRow(m vec.Matrix) vec.Matrix { return vec.Matrix{Data: m.Data, Rows: 1, Stride: len(m.Data)} }

func fill(x []float32, value float32) {
	for i := range x {
		x[i] = value
	}
}
