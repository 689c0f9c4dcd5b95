package crf

import (
	"slices"

	"github.com/chaintag/chaintag/internal/parallel"
	"github.com/chaintag/chaintag/internal/vec"
)

// A projection is the linear map from the weights of one kind to the scores of
// items. Its transpose maps the items' residuals to the gradient.
//
// A rare attribute adds its few weights to single cells. A frequent one is
// unpacked once an evaluation into a whole row, which vector kernels add. A
// frequent bundle is likewise summed once into a row.
type projection struct {
	*layout
	kind                     kind
	attributeRows            []int32 // by attribute: its row, or None
	bundleRows               []int32 // by bundle
	unpacked                 []int32 // the attribute in each of the first rows
	bundled                  []links // the rows after those, in groups of groupSize
	rows                     vec.Matrix
	rowGradients             vec.Matrix
	itemShards, bundleShards []shard
}

const (
	groupSize  = 512
	sampleStep = 64 // one link in so many decides the shards
)

// planProjection decides what gets a row.
func planProjection(c *census, k kind, withBundles bool) *projection {
	p := &projection{kind: k, attributeRows: make([]int32, len(c.uses[k]))}
	if k == nodeKind {
		p.bundleRows = slices.Repeat([]int32{None}, len(c.bundleUses))
	}
	// Costs count additions to single cells. A row costs its width to build.
	width := c.width(k)
	rowCost := width / 12
	rows := int32(0)
	assign := func(uses uint32, cost int) int32 {
		if (int(uses)-1)*(cost-rowCost) < 4*width {
			return None
		}
		rows++
		return rows - 1
	}
	for a, uses := range c.uses[k] {
		if p.attributeRows[a] = assign(max(uses, 1), int(c.sizes[k][a])); p.attributeRows[a] != None {
			p.unpacked = append(p.unpacked, int32(a))
		}
	}
	for b := 0; b < len(p.bundleRows) && withBundles; b++ {
		cost := 0
		for _, a := range c.bundles.at(b) {
			cost += min(int(c.sizes[k][a.ID]), 2*rowCost+1)
		}
		p.bundleRows[b] = assign(max(c.bundleUses[b], 1), cost)
	}
	p.rows.Rows = int(rows)
	return p
}

// allocate makes the rows, and links each bundle's row to its attributes.
func (p *projection) allocate(l *layout, bundles *lists[Attribute], threads int) {
	p.layout = l
	p.rows, p.rowGradients = vec.NewMatrix(p.rows.Rows, l.width(p.kind)), vec.NewMatrix(p.rows.Rows, l.width(p.kind))
	var members [][]Attribute
	for b, row := range p.bundleRows {
		if row != None {
			members = append(members, bundles.at(b))
		}
	}
	p.bundled = make([]links, (len(members)+groupSize-1)/groupSize)
	linkers := make([]linker, threads)
	parallel.For(threads, len(p.bundled), func(worker, g int) {
		k := &linkers[worker]
		for row, attributes := range members[g*groupSize : min((g+1)*groupSize, len(members))] {
			for _, a := range attributes {
				k.addAttribute(p, row, a)
			}
		}
		k.finish(p, &p.bundled[g])
	})
	var sample linkSample
	for g := range p.bundled {
		sample.add(&p.bundled[g], sampleStep)
	}
	p.bundleShards = sample.divide(threads)
}

// group returns the rows of m that belong to a group of bundles.
func (p *projection) group(m vec.Matrix, g int) vec.Matrix {
	from := len(p.unpacked) + g*groupSize
	return m.Slice(from, min(from+groupSize, m.Rows))
}

// eachUnpacked calls do for each attribute's row, with the span of its weights.
func (p *projection) eachUnpacked(threads int, do func(row int, from, to uint32)) {
	parallel.For(threads, (len(p.unpacked)+groupSize-1)/groupSize, func(_, g int) {
		for row := g * groupSize; row < min((g+1)*groupSize, len(p.unpacked)); row++ {
			from, to := p.span(p.kind, p.unpacked[row])
			do(row, from, to)
		}
	})
}

// unpack fills the attributes' rows of m from a vector like the weights.
func (p *projection) unpack(m vec.Matrix, x []float32, threads int) {
	p.eachUnpacked(threads, func(row int, from, to uint32) {
		out := m.Row(row)
		for i, cell := range p.cells[from:to] {
			out[cell] = x[int(from)+i]
		}
	})
}

// pack is the reverse of unpack.
func (p *projection) pack(x []float32, m vec.Matrix, threads int) {
	p.eachUnpacked(threads, func(row int, from, to uint32) {
		in := m.Row(row)
		for i, cell := range p.cells[from:to] {
			x[int(from)+i] = in[cell]
		}
	})
}

// begin starts an evaluation: it builds the rows from the weights.
func (p *projection) begin(weights []float32, threads int) {
	p.unpack(p.rows, weights, threads)
	clear(p.rowGradients.Data)
	parallel.For(threads, len(p.bundled), func(_, g int) {
		rows := p.group(p.rows, g)
		clear(rows.Data)
		p.bundled[g].forward(rows, p.rows, weights)
	})
}

// end finishes an evaluation: it passes the rows' gradients on to the weights.
func (p *projection) end(gradient []float32, threads int) {
	parallel.For(threads, threads, func(_, shard int) {
		for g := range p.bundled {
			p.bundled[g].backward(p.bundleShards[shard], p.rowGradients, gradient, p.group(p.rowGradients, g))
		}
	})
	p.pack(gradient, p.rowGradients, threads)
}
