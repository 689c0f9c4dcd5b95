package rbm

import (
	"slices"

	"github.com/chaintag/chaintag/internal/vec"
)

// linear is the family of kinds whose layers meet in one matrix:
//
//	base(v) = cost(v) − aᵀv        z(v) = D·b + Wᵀv
//
// D is the length of a document for replicated softmax, and otherwise 1.
type linear struct {
	units           visibleUnits
	w, a, b         *tensor
	transposed      vec.Matrix     // Wᵀ
	counts          bool           // rows are documents
	mulAdd, mulAddT multiplication // by visible rows, which are mostly zeros unless real
}

func newLinear(s Spec, units visibleUnits) *linear {
	l := &linear{
		units: units, counts: s.Kind == ReplicatedSoftmax, transposed: newSpacious(s.Hidden, s.Visible),
		w: newTensor(weights, s.Visible, s.Hidden), a: newTensor(visibleBias, 1, s.Visible), b: newTensor(hiddenBias, 1, s.Hidden),
		mulAdd: vec.MulAddSparse, mulAddT: vec.MulAddSparseT,
	}
	if s.Kind.continuous() {
		l.mulAdd, l.mulAddT = vec.MulAdd, vec.MulAddT
	}
	return l
}

func (l *linear) tensors() []*tensor { return []*tensor{l.w, l.a, l.b} }
func (l *linear) workspace() []shape { return []shape{{1, l.a.cols}} }

func (l *linear) initialise(data *summary) {
	for i, mean := range data.mean {
		l.a.Data[i] = float32(l.units.bias(mean, data.rows))
	}
	l.b.pace = float32(1 / data.length) // b acts D times
}

func (l *linear) prepare() error {
	vec.Transpose(l.transposed, l.w.Matrix)
	return nil
}

func (l *linear) length(v []float32) float32 {
	if l.counts {
		return quickSum(v)
	}
	return 1
}

func (l *linear) base(v []float32) float64 { return l.units.cost(v) - dot(l.a.row(0), v) }

func (l *linear) up(b batch) {
	clear(b.z.Data)
	for i := range b.rows {
		b.rows[i].length = l.length(b.v.Row(i))
		vec.Axpy(b.z.Row(i), b.rows[i].length, l.b.Row(0))
	}
	l.mulAdd(b.z, b.v, l.w.Matrix)
}

func (l *linear) down(b batch, means bool) {
	input := b.work[0]
	for i := range b.rows {
		copy(input.Row(i), l.a.Row(0))
	}
	vec.MulAddSparse(input, b.h, l.transposed)
	for i := range b.rows {
		l.units.draw(b.v.Row(i)[:l.a.cols], input.Row(i)[:l.a.cols], &b.rows[i], means)
	}
}

// input returns a + Wh.
func (l *linear) input(h []float32) []float32 {
	x := slices.Clone(l.a.row(0))
	for j, on := range h {
		if on != 0 {
			vec.Axpy(x, on, l.transposed.Row(j)[:len(x)])
		}
	}
	return x
}

func (l *linear) logMass(h, like []float32) float64 {
	return float64(l.length(like))*dot(l.b.row(0), h) + l.units.logMass(l.input(h), like)
}

func (l *linear) means(h, like []float32) []float32 {
	v := slices.Clone(like)
	l.units.draw(v, l.input(h), nil, true)
	return v
}

// gradient with centring is that of the equivalent model over v − D·μ and
// h − λ, where μ and λ are the layers' means (Melchior, Fischer and Wiskott
// 2016). The weights then learn only what the biases cannot.
func (l *linear) gradient(u *update) {
	da, db := l.a.gradient.Row(0), l.b.gradient.Row(0)
	clear(da)
	clear(db)
	for i, weight := range u.weight {
		if u.centred {
			vec.Axpy(u.q.Row(i), -weight, u.hiddenMean)
		}
		vec.Axpy(da, weight, u.v.Row(i))
		vec.Axpy(db, u.rows[i].length, u.q.Row(i))
	}
	outerProducts(l.mulAddT, l.w.gradient, u.v, u.q, u.threads)
	if u.centred {
		inShares(u.threads, l.w.Rows, func(from, to int) {
			for i := from; i < to; i++ {
				vec.Axpy(l.w.gradient.Row(i), -u.visibleMean[i], db)
			}
		})
	}
}

// settle turns the centred model's step into this one's: a −= ΔW·λ, b −= ΔWᵀμ.
func (l *linear) settle(u *update) {
	inShares(u.threads, l.w.Rows, func(from, to int) {
		vec.Transpose(columnsFrom(l.transposed, from), l.w.Slice(from, to))
	})
	if !u.centred {
		return
	}
	step := l.w.gradient
	inShares(u.threads, step.Rows, func(from, to int) {
		for i := from; i < to; i++ {
			l.a.Data[i] -= vec.Dot(step.Row(i), u.hiddenMean)
		}
	})
	inShares(u.threads, step.Stride, func(from, to int) { // by columns, so that each sum keeps its order
		for i, mean := range u.visibleMean {
			vec.Axpy(l.b.Data[from:to], -mean, step.Row(i)[from:to])
		}
	})
}
