package rbm

import (
	"math"

	"github.com/chaintag/chaintag/internal/vec"
)

// An optimiser moves tensors up their gradients. A sparse tensor's rows, with
// their momentum and decay, move only when they have a gradient.
type optimiser struct {
	opts    Options
	tensors []moving
	steps   int
}

type moving struct {
	*tensor
	squares, velocity []float32
}

func newOptimiser(tensors []*tensor, opts Options) *optimiser {
	o := &optimiser{opts: opts}
	for _, t := range tensors {
		t.gradient = vec.NewMatrix(t.Rows, t.cols)
		m := moving{tensor: t}
		if opts.Optimiser != SGD {
			m.squares = make([]float32, t.Rows*t.Stride)
		}
		if opts.Momentum != 0 {
			m.velocity = make([]float32, t.Rows*t.Stride)
		}
		o.tensors = append(o.tensors, m)
	}
	return o
}

func (o *optimiser) step(rate float32) {
	const run = 2048 // values that stay in the cache through all the passes of move
	o.steps++
	for _, t := range o.tensors {
		if t.sparse {
			for _, row := range t.touched {
				o.move(t, row*t.Stride, (row+1)*t.Stride, rate)
			}
			continue
		}
		size := t.Rows * t.Stride
		inShares(o.opts.Threads, (size+run-1)/run, func(from, to int) {
			for i := from; i < to; i++ {
				o.move(t, i*run, min(size, (i+1)*run), rate)
			}
		})
	}
}

// move updates some of a tensor's values, and leaves the step in their gradient.
func (o *optimiser) move(t moving, from, to int, rate float32) {
	x, g := t.Data[from:to], t.gradient.Data[from:to]
	if t.role.isWeight() && o.opts.WeightDecay != 0 {
		vec.Axpy(g, -float32(o.opts.WeightDecay), x)
	}
	if t.role.isPositive() { // learn log x
		vec.Mul(g, g, x)
	}
	switch o.opts.Optimiser {
	case AdaGrad:
		adapt(g, t.squares[from:to], 1, 1)
	case RMSProp:
		fresh := max(0.01, 1/float32(o.steps))
		adapt(g, t.squares[from:to], 1-fresh, fresh)
	}
	if t.velocity != nil {
		vec.Axpy(g, float32(o.opts.Momentum), t.velocity[from:to])
		copy(t.velocity[from:to], g)
	}
	vec.Scale(g, rate*t.pace)
	if !t.role.isPositive() {
		vec.Axpy(x, 1, g)
		return
	}
	for i, step := range g {
		x[i] *= float32(math.Exp(float64(step)))
	}
}

// adapt folds the squares of g into squares, and divides g by their roots.
func adapt(g, squares []float32, keep, gain float32) {
	for i, x := range g {
		squares[i] = keep*squares[i] + gain*x*x + 1e-12
		g[i] = x / sqrt(squares[i])
	}
}
