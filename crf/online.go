package crf

import (
	"math/rand/v2"
	"slices"

	"github.com/chaintag/chaintag/internal/vec"
)

// online is what SGD and the perceptron share: both take one small block at a
// time, in a new order each pass, and change only the weights that it touches.
type online struct {
	f       *objective
	blocks  blockSource
	current hybridVector // lives in the projections' rows, where scoring finds it
	masks   hybridVector // 1 for each weight that exists
	order   []int
	random  *rand.Rand
	block   block // the current one
	worker
	residuals residuals
	value     float64 // of the objective, over the last pass
}

func newOnline(f *objective, blocks blockSource, weights []float32, seed uint64) online {
	o := online{f: f, blocks: blocks, random: rand.New(rand.NewPCG(seed, 0))}
	o.current, o.masks = f.newHybrid(weights), f.newHybrid(slices.Repeat([]float32{1}, len(weights)))
	for _, p := range f.projections {
		p.rows = o.current.rows[p.kind]
	}
	o.order = o.random.Perm(blocks.count())
	return o
}

// touched yields, once each, the weights that count in the current block.
func (o *online) touched(yield func(segment) bool) {
	more := yield(segment{flatPart, o.f.firstTransition, len(o.f.cells)})
	for _, p := range o.f.projections {
		links, width := &o.block.links[p.kind], p.rows.Stride
		links.rows.eachSource(func(row int) {
			more = more && yield(segment{firstRowPart + int(p.kind), row * width, (row + 1) * width})
		})
		links.cells.eachSource(func(i int) {
			more = more && yield(segment{flatPart, i, i + 1})
		})
	}
}

func (o *online) shuffle() {
	o.random.Shuffle(len(o.order), func(i, j int) { o.order[i], o.order[j] = o.order[j], o.order[i] })
}

// evaluate sets the residuals of the current block, under the weights scale·current.
func (o *online) evaluate(scale float32, loss func(*batch, *residuals)) {
	b := &o.block
	o.f.setTransitions(o.current.flat, scale)
	o.residuals.setScores(b, o.f, o.current.flat)
	o.eachBatch(b, &o.f.transitions, &o.residuals, scale, loss)
}

// addGradient multiplies the residuals by factor, and adds the gradient that they make to v.
func (o *online) addGradient(v *hybridVector, factor float32) {
	r := &o.residuals
	vec.Scale(r.transitions.Data, factor)
	o.f.addTransitions(v.flat, r.transitions.Data)
	for _, p := range o.f.projections {
		vec.Scale(r.of(p.kind).Data, factor)
		rows, links := v.rows[p.kind], &o.block.links[p.kind]
		links.addGradient(onlyShard, rows, v.flat, r.of(p.kind))
		links.rows.eachSource(func(row int) { // a row also has cells without a weight, which must stay 0
			vec.Mul(rows.Row(row), rows.Row(row), o.masks.rows[p.kind].Row(row))
		})
	}
}

func (o *online) objective() float64 { return o.value }
