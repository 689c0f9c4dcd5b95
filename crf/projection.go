package crf

import (
	"slices"

	"github.com/chaintag/chaintag/internal/parallel"
	"github.com/chaintag/chaintag/internal/vec"
)

// A projection is X of gradient.go for one kind of attribute: the linear map
// from the weights to the scores of items.
//
// A rare attribute adds its few weights to single cells. A frequent one is
// scattered once an evaluation into a weight row, as wide as a row of scores,
// which vector kernels add. A frequent bundle is likewise summed once into one.
type projection struct {
	*layout
	kind          kind
	attributeRows []int32 // by attribute: its weight row, or None
	bundleRows    []int32 // likewise by bundle

	rows         vec.Matrix // the weight rows: first those of attributes, then those of bundles
	rowGradients vec.Matrix
	frequent     []int32 // the attribute in each of the first rows
	bundleLinks  []links // make the other rows, by chunk

	itemShards, bundleShards []shard // by thread
}

// chunkRows is how many weight rows a thread takes at once.
const chunkRows = 512

// planProjection decides which attributes and bundles get a weight row.
func planProjection(c *census, k kind, withBundles bool) *projection {
	p := &projection{kind: k, attributeRows: slices.Repeat([]int32{None}, len(c.uses[k]))}
	if k == nodeKind {
		p.bundleRows = slices.Repeat([]int32{None}, len(c.bundleUses))
	}
	// Costs count additions to single cells. A row is worth having if its uses
	// after the first save as much as it costs to build.
	rowCost, buildCost := c.width(k)/12, 4*c.width(k)
	isWorthARow := func(uses uint32, cost int) bool {
		return uses > 1 && (int(uses)-1)*(cost-rowCost) >= buildCost
	}
	for a, uses := range c.uses[k] {
		if isWorthARow(uses, int(c.sizes[k][a])) {
			p.attributeRows[a] = int32(p.rows.Rows)
			p.frequent = append(p.frequent, int32(a))
			p.rows.Rows++
		}
	}
	if !withBundles {
		return p
	}
	for b := range p.bundleRows {
		cost := 0
		for _, a := range c.bundles.at(b) {
			cost += min(int(c.sizes[k][a.ID]), 2*rowCost+1)
		}
		if isWorthARow(c.bundleUses[b], cost) {
			p.bundleRows[b] = int32(p.rows.Rows)
			p.rows.Rows++
		}
	}
	return p
}

// allocate makes the rows, and links each bundle's row to its attributes.
func (p *projection) allocate(l *layout, bundles *lists[Attribute], threads int) {
	p.layout = l
	p.rows = vec.NewMatrix(p.rows.Rows, l.width(p.kind))
	p.rowGradients = vec.NewMatrix(p.rows.Rows, l.width(p.kind))
	var members [][]Attribute
	for b, row := range p.bundleRows {
		if row != None {
			members = append(members, bundles.at(b))
		}
	}
	p.bundleLinks = make([]links, (len(members)+chunkRows-1)/chunkRows)
	linkers := make([]linker, threads)
	parallel.For(threads, len(p.bundleLinks), func(worker, c int) {
		for row, attributes := range members[c*chunkRows : min((c+1)*chunkRows, len(members))] {
			for _, a := range attributes {
				linkers[worker].addAttribute(p, row, a)
			}
		}
		linkers[worker].finish(p, &p.bundleLinks[c])
	})
	var sample linkSample
	for c := range p.bundleLinks {
		sample.add(&p.bundleLinks[c])
	}
	p.bundleShards = sample.divide(threads)
}

// chunk returns the rows of m that bundleLinks[c] makes.
func (p *projection) chunk(m vec.Matrix, c int) vec.Matrix {
	from := len(p.frequent) + c*chunkRows
	return m.Slice(from, min(from+chunkRows, m.Rows))
}

// eachAttributeRow calls do for each attribute's row, with the range of its weights.
func (p *projection) eachAttributeRow(threads int, do func(row int, from, to uint32)) {
	parallel.For(threads, (len(p.frequent)+chunkRows-1)/chunkRows, func(_, c int) {
		for row := c * chunkRows; row < min((c+1)*chunkRows, len(p.frequent)); row++ {
			from, to := p.weightRange(p.kind, p.frequent[row])
			do(row, from, to)
		}
	})
}

// scatter fills the attributes' rows of m from a vector like the weights.
func (p *projection) scatter(m vec.Matrix, x []float32, threads int) {
	p.eachAttributeRow(threads, func(row int, from, to uint32) {
		out := m.Row(row)
		for i, cell := range p.cells[from:to] {
			out[cell] = x[int(from)+i]
		}
	})
}

// gather is the reverse of scatter.
func (p *projection) gather(x []float32, m vec.Matrix, threads int) {
	p.eachAttributeRow(threads, func(row int, from, to uint32) {
		in := m.Row(row)
		for i, cell := range p.cells[from:to] {
			x[int(from)+i] = in[cell]
		}
	})
}

// begin starts an evaluation: it builds the rows from the weights.
func (p *projection) begin(weights []float32, threads int) {
	p.scatter(p.rows, weights, threads)
	clear(p.rowGradients.Data)
	parallel.For(threads, len(p.bundleLinks), func(_, c int) {
		rows := p.chunk(p.rows, c)
		clear(rows.Data)
		p.bundleLinks[c].addScores(rows, p.rows, weights)
	})
}

// end finishes an evaluation: it passes the rows' gradients on to the weights.
func (p *projection) end(gradient []float32, threads int) {
	parallel.For(threads, threads, func(_, shard int) {
		for c := range p.bundleLinks {
			p.bundleLinks[c].addGradient(p.bundleShards[shard], p.rowGradients, gradient, p.chunk(p.rowGradients, c))
		}
	})
	p.gather(gradient, p.rowGradients, threads)
}
