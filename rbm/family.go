package rbm

import (
	"math"
	"math/rand/v2"

	"github.com/chaintag/chaintag/internal/vec"
)

// A family is all that sets one kind of RBM apart. Every kind has
//
//	E(v,h) = base(v) − Σⱼ hⱼ zⱼ(v)        F(v) = base(v) − Σⱼ softplus(zⱼ(v))
//
// so that p(hⱼ=1|v) = σ(zⱼ), and training, sampling and scoring are written once.
type family interface {
	// tensors lists the parameters.
	tensors() []*tensor
	// initialise fits a model with no weights to the data's summary.
	initialise(data *summary)
	// prepare derives what the methods below need from parameters that were set.
	prepare() error
	// workspace lists the matrices that one row of a batch needs.
	workspace() []shape

	// base returns the energy of v with every hidden unit off.
	base(v []float32) float64
	// up sets b.z from b.v.
	up(b batch)
	// down replaces b.v, on which up was last called, by a draw from p(v|b.h),
	// or by that draw's mean. A hidden unit that is on may be β rather than 1,
	// which gives the model with z scaled by β.
	down(b batch, means bool)
	// logMass returns log Σ exp(−E(v,h)) over all v with the lengths of like.
	logMass(h, like []float32) float64
	// means returns E[v|h] for rows with the lengths of like.
	means(h, like []float32) []float32

	// gradient sets each tensor's gradient to Σ over rows of
	// −weight·∂base/∂θ + Σⱼ b.qⱼ ∂zⱼ/∂θ, where b.q has been scaled by weight.
	gradient(u *update)
	// settle restores the family's invariants after the optimiser's step.
	settle(u *update)
}

func newFamily(s Spec) family {
	switch s.Kind {
	case Gaussian:
		return newLinear(s, gaussianUnits{})
	case ReplicatedSoftmax:
		return newLinear(s, softmaxUnits{s.Visible / s.Bags})
	case SpikeSlab:
		return newSpikeSlab(Image{1, 1, s.Visible}, []FilterBank{{s.Hidden, 1, 1}})
	case ConvolutionalSpikeSlab:
		return newSpikeSlab(s.Image, s.Filters)
	case WordWindow:
		return newWindow(s)
	}
	return newLinear(s, binomialUnits{max(1, s.Trials)})
}

// A shape is the size of a matrix.
type shape struct{ rows, cols int }

// A batch holds the states of several rows. Rows never affect each other, and
// each has its own random numbers, so results do not depend on how a batch is
// divided between threads.
type batch struct {
	v       vec.Matrix   // visible values, standardised
	z, q, h vec.Matrix   // hidden inputs, probabilities and states
	work    []vec.Matrix // as the family's workspace lists
	rows    []rowState
}

type rowState struct {
	source rand.PCG
	rng    *rand.Rand // reads source
	length float32    // what the hidden bias is multiplied by
}

func (m *Model) newBatch(rows int) batch {
	b := batch{v: newSpacious(rows, m.spec.Visible), rows: make([]rowState, rows)}
	b.z, b.q, b.h = vec.NewMatrix(rows, m.spec.Hidden), vec.NewMatrix(rows, m.spec.Hidden), vec.NewMatrix(rows, m.spec.Hidden)
	for _, s := range m.family.workspace() {
		b.work = append(b.work, newSpacious(rows*s.rows, s.cols))
	}
	for i := range b.rows {
		b.rows[i].rng = rand.New(&b.rows[i].source)
	}
	return b
}

// floatsPerRow is about the memory that one row of a batch takes.
func (m *Model) floatsPerRow() int {
	n := vec.Pad(m.spec.Visible) + 3*vec.Pad(m.spec.Hidden)
	for _, s := range m.family.workspace() {
		n += s.rows * vec.Pad(s.cols)
	}
	return n
}

// seed gives the rows the random streams numbered from first.
func (b batch) seed(seed uint64, first int) {
	for i := range b.rows {
		// Neighbouring PCG states give related numbers, so draw the state.
		mixer := rand.NewPCG(seed, uint64(first+i))
		b.rows[i].source.Seed(mixer.Uint64(), mixer.Uint64())
	}
}

func (b batch) slice(from, to int) batch {
	part := batch{v: b.v.Slice(from, to), z: b.z.Slice(from, to), q: b.q.Slice(from, to), h: b.h.Slice(from, to), rows: b.rows[from:to]}
	for _, m := range b.work {
		each := m.Rows / len(b.rows)
		part.work = append(part.work, m.Slice(from*each, to*each))
	}
	return part
}

// infer sets b.z and b.q from b.v.
func (m *Model) infer(b batch) {
	m.family.up(b)
	copy(b.q.Data, b.z.Data)
	vec.Sigmoid(b.q.Data)
}

// drawHidden draws b.h from b.q.
func (m *Model) drawHidden(b batch) {
	for i := range b.rows {
		h := b.h.Row(i)[:m.spec.Hidden]
		copy(h, b.q.Row(i))
		bernoulli(h, &b.rows[i].source)
	}
}

// bernoulli replaces each probability by a draw of 0 or 1. It has no branch to
// mispredict, and takes two draws from each random number.
func bernoulli(p []float32, source *rand.PCG) {
	const bits = 30
	draw := func(p float32, random uint64) float32 {
		below := (int32(random&(1<<bits-1)) - int32(p*(1<<bits))) >> 31
		return math.Float32frombits(uint32(below) & math.Float32bits(1))
	}
	for ; len(p) >= 2; p = p[2:] {
		random := source.Uint64()
		p[0], p[1] = draw(p[0], random), draw(p[1], random>>32)
	}
	if len(p) == 1 {
		p[0] = draw(p[0], source.Uint64())
	}
}
