package junction

import (
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/chaintag/chaintag/internal/vec"
	"github.com/chaintag/chaintag/undirected/internal/factor"
)

// blockCells is the most cells of a clique that are worked on at once: few
// enough to stay in the first-level cache.
const blockCells = 1 << 10

// A block is a part of a clique's table. It has a row for each state of the
// variable being summed out, and a column for each of a run of output cells.
type block struct {
	values []float64
	width  int
	views  []view    // one for each input
	shift  []float64 // for each column, the log of what it was divided by
	total  []float64 // for each column, its sum
}

// A view says where the cells of a block lie in one input: row r and column c
// are at base + r·rowStride + columns[c].
type view struct {
	data      []float64
	base      int
	rowStride int
	columns   []int
	outer     []int // the strides of the variables that change between blocks
}

// blocks moves b over the clique of a step, filling it with the product of the
// inputs, and yields the output cell of each block's first column.
func (p *pass) blocks(s step) iter.Seq[int] {
	return func(yield func(int) bool) {
		b, output := &p.block, p.tables[s.output]
		p.firstBlock(s)
		states := make([]int, s.outer)
		for first := 0; first < output.size; first += b.width {
			b.fill(p.arithmetic != scaled)
			if !yield(first) {
				return
			}
			// Count the outer variables up by one, and move the views with them.
			for i := s.outer - 1; i >= 0; i-- {
				next := (states[i] + 1) % p.graph.Card[output.scope[i]]
				for j := range b.views {
					b.views[j].base += (next - states[i]) * b.views[j].outer[i]
				}
				states[i] = next
				if next > 0 {
					break
				}
			}
		}
	}
}

// firstBlock sets the block at the start of a step's clique.
func (p *pass) firstBlock(s step) {
	b, scope := &p.block, p.tables[s.output].scope
	b.width = p.size(scope[s.outer:])
	b.values = vec.Resize(b.values, s.states*b.width)
	b.shift, b.total = vec.Resize(b.shift, b.width), vec.Resize(b.total, b.width)
	b.views = vec.Resize(b.views, len(s.inputs))
	for i, id := range s.inputs {
		v := &b.views[i]
		*v = view{data: p.data(id), rowStride: p.stride(id, s.eliminated), columns: append(v.columns[:0], 0), outer: v.outer[:0]}
		for _, u := range scope[:s.outer] {
			v.outer = append(v.outer, p.stride(id, u))
		}
		for _, u := range slices.Backward(scope[s.outer:]) {
			stride, n := p.stride(id, u), len(v.columns)
			for c := range n * (p.graph.Card[u] - 1) {
				v.columns = append(v.columns, v.columns[c]+stride)
			}
		}
	}
}

func (b *block) height() int { return len(b.values) / b.width }

func (b *block) row(r int) []float64 { return b.values[r*b.width : (r+1)*b.width] }

func (v *view) row(data []float64, r int) []float64 { return data[v.base+r*v.rowStride:] }

// fill sets the block to the product of the inputs, which for logs is their sum.
func (b *block) fill(logs bool) {
	for r := range b.height() {
		row := b.row(r)
		if len(b.views) == 0 {
			row[0] = 1 // a variable in no table has no neighbours either
			if logs {
				row[0] = 0
			}
		}
		for i := range b.views {
			v := &b.views[i]
			src := v.row(v.data, r)
			switch {
			case i == 0:
				gather(row, src, v.columns)
			case logs:
				gatherAdd(row, src, v.columns)
			default:
				gatherMultiply(row, src, v.columns)
			}
		}
	}
}

// maximise sets dst to the largest value of each column.
func (b *block) maximise(dst []float64) {
	copy(dst, b.row(0))
	for r := 1; r < b.height(); r++ {
		for c, x := range b.row(r) {
			dst[c] = max(dst[c], x)
		}
	}
}

// sum sets dst to the sum of each column.
func (b *block) sum(dst []float64) {
	copy(dst, b.row(0))
	for r := 1; r < b.height(); r++ {
		floats.Add(dst, b.row(r))
	}
}

// exponentiate turns logs into potentials, each column divided by its largest.
func (b *block) exponentiate() {
	b.maximise(b.shift)
	for r := range b.height() {
		row := b.row(r)
		for c, x := range row {
			switch x {
			case factor.Impossible:
				row[c] = 0
			case b.shift[c]:
				row[c] = 1
			default:
				row[c] = math.Exp(x - b.shift[c])
			}
		}
	}
}

// rescale makes each column sum to the given probability.
func (b *block) rescale(probability []float64) {
	b.sum(b.total)
	for c, total := range b.total {
		if total > 0 {
			b.total[c] = probability[c] / total
		}
	}
	for r := range b.height() {
		floats.Mul(b.row(r), b.total)
	}
}

func gather(dst, src []float64, at []int) {
	for i, j := range at[:len(dst)] {
		dst[i] = src[j]
	}
}

func gatherAdd(dst, src []float64, at []int) {
	for i, j := range at[:len(dst)] {
		dst[i] += src[j]
	}
}

func gatherMultiply(dst, src []float64, at []int) {
	for i, j := range at[:len(dst)] {
		dst[i] *= src[j]
	}
}

func scatterAdd(dst, src []float64, at []int) {
	for i, j := range at[:len(src)] {
		dst[j] += src[i]
	}
}

func scatterZero(dst []float64, at []int) {
	for _, j := range at {
		dst[j] = 0
	}
}
