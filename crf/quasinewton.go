package crf

import (
	"math"

	"github.com/chaintag/chaintag/internal/lbfgs"
)

// quasiNewton trains by L-BFGS.
type quasiNewton struct {
	*lbfgs.Minimiser
	anchor *anchorMap // nil without an anchor
}

func newQuasiNewton(f *objective, weights, counts []float32, o *Options) quasiNewton {
	// The objective curves more steeply along frequent features. The exponent
	// is well short of −1 because frequent features also overlap most. That
	// matters less near the optimum, where the warm-up leaves the weights.
	exponent := -0.35
	if f.warm {
		exponent = -0.5
	}
	diagonal := counts // in place
	for i, count := range counts {
		diagonal[i] = float32(math.Exp(exponent * math.Log(10+float64(count))))
	}
	problem := lbfgs.Problem{Loss: f.loss, L1: o.C1, L2: o.C2, Diagonal: diagonal, Threads: o.Threads}
	if o.Anchor == nil {
		return quasiNewton{Minimiser: lbfgs.New(problem, weights)}
	}
	anchor := newAnchorMap(o.Anchor, f.layout, weights)
	problem.Loss = func(change, gradient []float32) float64 {
		loss := f.loss(anchor.weightsAt(change), gradient)
		anchor.pullBack(gradient)
		return loss
	}
	return quasiNewton{lbfgs.New(problem, make([]float32, len(weights))), anchor}
}

func (q quasiNewton) step() bool         { return q.Step() }
func (q quasiNewton) objective() float64 { return q.Value }

func (q quasiNewton) weights() []float32 {
	if q.anchor == nil {
		return q.Weights
	}
	return q.anchor.weightsAt(q.Weights)
}
