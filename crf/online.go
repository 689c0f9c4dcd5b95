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
	current spread // lives in the projections' rows, where scoring finds it
	masks   spread // 1 for each weight that exists
	order   []int
	random  *rand.Rand
	block   block // the one at hand
	worker
	residuals residuals
	value     float64 // of the last pass
}

// A spread is a vector like the weights, whose frequent attributes stay unpacked.
type spread struct {
	flat []float32
	rows [kinds]vec.Matrix
}

func newOnline(f *objective, blocks blockSource, weights []float32, seed uint64) online {
	o := online{f: f, blocks: blocks, random: rand.New(rand.NewPCG(seed, 0))}
	o.current, o.masks = f.spread(weights), f.spread(slices.Repeat([]float32{1}, len(weights)))
	for _, p := range f.projections {
		p.rows = o.current.rows[p.kind]
	}
	o.order = o.random.Perm(blocks.count())
	return o
}

func (f *objective) spread(x []float32) spread {
	s := spread{flat: x}
	for _, p := range f.projections {
		s.rows[p.kind] = vec.NewMatrix(p.rows.Rows, p.rows.Stride)
		p.unpack(s.rows[p.kind], x, 1)
	}
	return s
}

// parts returns the slices that hold a spread.
func (s *spread) parts() [kinds + 1][]float32 {
	return [...][]float32{s.flat, s.rows[nodeKind].Data, s.rows[pairKind].Data}
}

// A stretch is some neighbouring weights in one of the parts of a spread.
type stretch struct{ part, from, to int }

func (s *spread) at(at stretch) []float32 {
	if at.part == 0 {
		return s.flat[at.from:at.to]
	}
	return s.rows[at.part-1].Data[at.from:at.to]
}

// touched yields, once each, the weights that count in the block at hand.
func (o *online) touched(yield func(stretch) bool) {
	more := yield(stretch{0, o.f.firstTransition, len(o.f.cells)})
	for _, p := range o.f.projections {
		links, width := &o.block.links[p.kind], p.rows.Stride
		links.rows.eachSource(func(row int) { more = more && yield(stretch{1 + int(p.kind), row * width, (row + 1) * width}) })
		links.cells.eachSource(func(i int) { more = more && yield(stretch{0, i, i + 1}) })
	}
}

// flatten returns a spread as a vector like the weights.
func (o *online) flatten(s *spread) []float32 {
	for _, p := range o.f.projections {
		p.pack(s.flat, s.rows[p.kind], 1)
	}
	return s.flat
}

func (o *online) shuffle() {
	o.random.Shuffle(len(o.order), func(i, j int) { o.order[i], o.order[j] = o.order[j], o.order[i] })
}

// learn sets the residuals of the block at hand, under the weights scale·current.
func (o *online) learn(scale float32, loss func(*batch, *residuals)) {
	b := &o.block
	o.f.setTransitions(o.current.flat, scale)
	o.residuals.score(b, o.f, o.current.flat)
	o.each(b, &o.f.transitions, &o.residuals, scale, loss)
}

// add multiplies the residuals by factor, and adds the gradient that they make to s.
func (o *online) add(s *spread, factor float32) {
	r := &o.residuals
	vec.Scale(r.transitions.Data, factor)
	o.f.addTransitions(s.flat, r.transitions.Data)
	for _, p := range o.f.projections {
		vec.Scale(r.of(p.kind).Data, factor)
		rows, links := s.rows[p.kind], &o.block.links[p.kind]
		links.backward(everything, rows, s.flat, r.of(p.kind))
		links.rows.eachSource(func(row int) { vec.Mul(rows.Row(row), rows.Row(row), o.masks.rows[p.kind].Row(row)) })
	}
}

// eachSource calls do once for each source of a list.
func (l *linkList) eachSource(do func(source int)) {
	for i, link := range l.links {
		if i == 0 || link.From != l.links[i-1].From {
			do(int(link.From))
		}
	}
}

func (o *online) objective() float64 { return o.value }
