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

// A grammar is a label set with its constraint, in the form of scores that are
// zero or impossible. The padding of each row is impossible.
type grammar struct {
	labels, stride int
	first, last    []float32
	follows        vec.Matrix // [previous][label]
	mask           []float32  // exp(follows)
	unlimited      []float32  // a slack that makes every label a rival
}

func newGrammar(labels int, allowed Constraint) (*grammar, error) {
	if labels < 1 || labels > MaxLabels {
		return nil, fmt.Errorf("crf: %d labels; a model has 1 to %d", labels, MaxLabels)
	}
	g := &grammar{labels: labels, stride: vec.Pad(labels), follows: vec.NewMatrix(labels, labels)}
	g.first = slices.Repeat([]float32{impossible}, g.stride)
	g.last = slices.Clone(g.first)
	g.mask = make([]float32, len(g.follows.Data))
	fill(g.follows.Data, impossible)
	g.unlimited = slices.Repeat([]float32{float32(math.Inf(-1))}, g.stride)
	fill(g.unlimited[:labels], float32(math.Inf(1)))
	for y := range labels {
		if allowed == nil || allowed(None, y) {
			g.first[y] = 0
		}
		if allowed == nil || allowed(y, None) {
			g.last[y] = 0
		}
		for next := range labels {
			if allowed == nil || allowed(y, next) {
				g.follows.Row(y)[next], g.mask[y*g.stride+next] = 0, 1
			}
		}
	}
	return g, nil
}

// transitions holds the label-to-label weights in each form that a kernel takes.
type transitions struct {
	*grammar
	weights      vec.Matrix // [previous][label]
	scores, into vec.Matrix // weights + follows, and its transpose
	exp, expInto vec.Matrix // exp(scores − shift), and its transpose
	shift        [1]float32
	slack        []float32 // for Viterbi; unlimited while the weights may change
}

func newTransitions(g *grammar) transitions {
	square := func() vec.Matrix { return vec.NewMatrix(g.labels, g.labels) }
	t := transitions{
		grammar: g, weights: square(), scores: square(), exp: square(), expInto: square(),
		into: vec.NewMatrix(g.stride, g.stride), slack: slices.Clone(g.unlimited),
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

// square views a row of pair scores as a matrix.
func (g *grammar) square(row []float32) vec.Matrix {
	return vec.Matrix{Data: row, Rows: g.labels, Stride: g.stride}
}

func fill(x []float32, value float32) {
	for i := range x {
		x[i] = value
	}
}

// restrict makes all labels impossible but the allowed ones.
func restrict[T int | int32](scores []float32, allowed []T) {
	for y := range scores {
		if !slices.Contains(allowed, T(y)) {
			scores[y] = impossible
		}
	}
}
