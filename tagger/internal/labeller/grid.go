package labeller

import (
	"sync"
	"sync/atomic"

	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/polyhash"
)

// A grid has a cell for each combination of values that a family can read, where
// all are from small sets, such as classes or casings. It remembers their
// postings as they are wanted, and so spares the hashes and the index.
//
// A term's number is its value's in its node's range. After those come the
// positions outside a sentence, from left to right.
type grid struct {
	radices []uint32               // by term
	cells   func() []atomic.Uint32 // a posting plus 1, or 0 if it is not yet known
}

// maxGridCells keeps a grid to 4 MB, of which few pages are ever touched.
const maxGridCells = 1 << 20

// newGrid returns nil if the rule reads too many different values.
func newGrid(p *extract.Program, r *extract.Rule) *grid {
	g, size := new(grid), 1
	for _, x := range r.Terms {
		values := p.Sources[x.Source].Nodes[x.Node].Range
		if values == nil || size > maxGridCells/(values.Size+2*p.Reach) {
			return nil
		}
		g.radices = append(g.radices, uint32(values.Size+2*p.Reach))
		size *= values.Size + 2*p.Reach
	}
	g.cells = sync.OnceValue(func() []atomic.Uint32 { return make([]atomic.Uint32, size) })
	return g
}

// readGrid replaces each number of a cell by its posting.
func (m *Model) readGrid(f *family, places []uint32) {
	cells := f.grid.cells()
	for i, cell := range places {
		stored := cells[cell].Load()
		if stored == 0 {
			stored = m.index.Get(m.keyOfCell(f, cell)) + 1
			cells[cell].Store(stored)
		}
		places[i] = stored - 1
	}
}

func (m *Model) keyOfCell(f *family, cell uint32) uint64 {
	key, weight := f.salt, uint32(len(f.grid.cells()))
	for term, x := range f.rule.Terms {
		weight /= f.grid.radices[term]
		source, number := m.program.Sources[x.Source], int(cell/weight%f.grid.radices[term])
		var value string
		if values := source.Nodes[x.Node].Range; number < values.Size {
			value = values.Value(number)
		} else {
			value = m.program.OutsideValue(source, x.Node, m.distanceOf(number-values.Size))
		}
		key = f.literals[term].After(polyhash.Of(value).After(key))
	}
	return key
}

// distanceOf returns how far before (negative) or after a sentence the k-th position outside it is.
func (l *layout) distanceOf(k int) int {
	if k < l.program.Reach {
		return k - l.program.Reach
	}
	return k - l.program.Reach + 1
}
