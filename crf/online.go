package crf

import (
	"math/rand/v2"
	"slices"

	"github.com/chaintag/chaintag/internal/vec"
)

// online is what SGD and the perceptron share: both take one sequence at a
// time, in a new order each pass, and change only the weights that it touches.
type online struct {
	f       *objective
	current spread // lives in the projections' rows, where scoring finds it
	masks   spread // 1 for each weight that exists
	order   []int
	random  *rand.Rand
	worker
	residuals residuals
	value     float64 // of the last pass
	visit     int
	visited   []int // by row: the last visit that touched it
}

// A spread is a vector like the weights, whose frequent attributes stay unpacked.
type spread struct {
	flat []float32
	rows [kinds]vec.Matrix
}

func newOnline(f *objective, weights []float32, seed uint64) online {
	o := online{f: f, random: rand.New(rand.NewPCG(seed, 0))}
	o.current, o.masks = f.spread(weights), f.spread(slices.Repeat([]float32{1}, len(weights)))
	for _, p := range f.projections {
		p.rows = o.current.rows[p.kind]
		o.visited = append(o.visited, make([]int, p.rows.Rows)...)
	}
	o.order = o.random.Perm(len(f.batches))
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

// score computes the scores of a sequence under the weights scale·current.
func (o *online) score(b *batch, scale float32) {
	f := o.f
	f.setTransitions(o.current.flat, scale)
	o.begin(b, &f.transitions)
	for _, p := range f.projections {
		// The residuals' memory is free until the scores are known.
		sums := [kinds]*vec.Matrix{&o.residuals.nodes, &o.residuals.pairs}[p.kind]
		sums.Resize(o.of(p.kind).Rows, p.rows.Stride)
		clear(sums.Data)
		b.links[p.kind].forward(*sums, p.rows, o.current.flat)
		vec.Axpy(o.of(p.kind).Data[:len(sums.Data)], scale, sums.Data)
	}
}

// add multiplies the residuals by factor, and adds the gradient that they make to s.
func (o *online) add(s *spread, b *batch, factor float32) {
	r := &o.residuals
	vec.Scale(r.transitions.Data, factor)
	o.f.addTransitions(s.flat, r.transitions.Data)
	for _, p := range o.f.projections {
		vec.Scale(r.of(p.kind).Data, factor)
		rows, links := s.rows[p.kind], &b.links[p.kind]
		links.backward(0, rows, s.flat, r.of(p.kind))
		o.touch(links, func(row int) { vec.Mul(rows.Row(row), rows.Row(row), o.masks.rows[p.kind].Row(row)) })
	}
}

// touch calls do once for each row that the links read.
func (o *online) touch(l *links, do func(row int)) {
	o.visit++
	for _, link := range l.rows.links {
		if o.visited[link.From] != o.visit {
			o.visited[link.From] = o.visit
			do(int(link.From))
		}
	}
}

func (o *online) objective() float64 { return o.value }
