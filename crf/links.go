package crf

import (
	"math"
	"slices"

	"github.com/chaintag/chaintag/internal/parallel"
	"github.com/chaintag/chaintag/internal/vec"
)

// links is the part of a projection that makes one matrix of scores, as flat
// lists that run without a branch.
type links struct {
	rows  linkList // from the projection's rows to whole rows
	cells linkList // from single weights to single cells
}

// A linkList is ordered by shard. A shard is a range of sources that only one
// thread sends gradients to, so threads need neither locks nor their own copies.
type linkList struct {
	links  []vec.Link
	values []float32 // nil if all are 1
	cuts   []int32   // shard s is links[cuts[s]:cuts[s+1]]; nil if there is only one
}

func (l *linkList) shard(s int) ([]vec.Link, []float32) {
	switch {
	case l.cuts == nil:
		return l.links, l.values
	case l.values == nil:
		return l.links[l.cuts[s]:l.cuts[s+1]], nil
	}
	return l.links[l.cuts[s]:l.cuts[s+1]], l.values[l.cuts[s]:l.cuts[s+1]]
}

// forward adds to scores.
func (l *links) forward(scores, rows vec.Matrix, weights []float32) {
	vec.AddRows(scores, rows, l.rows.links, l.rows.values)
	vec.AddCells(scores.Data, weights, l.cells.links, l.cells.values)
}

// backward adds the residuals to one shard of the gradients.
func (l *links) backward(shard int, rowGradients vec.Matrix, gradient []float32, residuals vec.Matrix) {
	list, values := l.rows.shard(shard)
	vec.AddRowsBack(rowGradients, residuals, list, values)
	list, values = l.cells.shard(shard)
	vec.AddCellsBack(gradient, residuals.Data, list, values)
}

// shard orders n lists by ranges of sources that have about equally many links.
//
// Links with one source keep their order. So do links with one destination,
// since their sources ascend. Every sum is therefore taken in the same order
// for any number of shards, which is why the model does not depend on it.
func shard(n int, at func(int) *linkList, sources, shards int) {
	if shards == 1 {
		return
	}
	owner, total := make([]int32, sources), 0
	for i := range n {
		total += len(at(i).links)
		for _, l := range at(i).links {
			owner[l.From]++
		}
	}
	before := 0
	for source, count := range owner {
		owner[source] = int32(before * shards / (total + 1))
		before += int(count)
	}
	originals := make([]linkList, shards)
	parallel.For(shards, n, func(worker, i int) {
		list, old := at(i), &originals[worker]
		old.links, old.values = append(old.links[:0], list.links...), append(old.values[:0], list.values...)
		ends := make([]int32, shards+2)
		for _, l := range old.links {
			ends[owner[l.From]+2]++
		}
		for s := range shards {
			ends[s+2] += ends[s+1]
		}
		for k, l := range old.links {
			next := &ends[owner[l.From]+1]
			if list.links[*next] = l; list.values != nil {
				list.values[*next] = old.values[k]
			}
			*next++
		}
		list.cuts = ends[:shards+1]
	})
}

// A linker builds links one destination row at a time.
type linker struct {
	row         uint32
	rare        []source             // attributes of this row that add to single cells
	tile        [tileHeight][]source // rows that add to each of the last few rows
	rows, cells linkList
}

// Rows take turns within a tile, so that an addition seldom waits for the last.
const tileHeight = 16

// A source is an index in the high half and the bits of a value in the low
// half, so that sources sort as plain integers.
type source uint64

func newSource(index int32, value float32) source {
	return source(index)<<32 | source(math.Float32bits(value))
}

func (s source) index() int32   { return int32(s >> 32) }
func (s source) value() float32 { return math.Float32frombits(uint32(s)) }

func (k *linker) addRow(row int32, value float32) {
	list := &k.tile[k.row%tileHeight]
	*list = append(*list, newSource(row, value))
}

func (k *linker) addAttribute(p *projection, a Attribute) {
	if row := p.attributeRows[a.ID]; row != None {
		k.addRow(row, a.Value)
	} else {
		k.rare = append(k.rare, newSource(a.ID, a.Value))
	}
}

func (k *linker) addRefs(p *projection, bundles [][]Attribute, refs []ref) {
	for _, r := range refs {
		switch {
		case r >= 0:
			k.addAttribute(p, Attribute{int32(r), 1})
		case p.bundleRows[^r] != None:
			k.addRow(p.bundleRows[^r], 1)
		default:
			for _, a := range bundles[^r] {
				k.addAttribute(p, a)
			}
		}
	}
}

func (k *linker) endRow(p *projection) {
	slices.Sort(k.rare)
	first := k.row * uint32(p.rows.Stride)
	for _, a := range k.rare {
		for i, end := p.span(p.kind, a.index()); i < end; i++ {
			k.cells.append(vec.Link{To: first + p.cells[i], From: i}, a.value())
		}
	}
	k.rare = k.rare[:0]
	slices.Sort(k.tile[k.row%tileHeight])
	if k.row++; k.row%tileHeight == 0 {
		k.endTile(k.row - tileHeight)
	}
}

func (k *linker) endTile(first uint32) {
	for turn, more := 0, true; more; turn++ {
		more = false
		for i, list := range &k.tile {
			if turn < len(list) {
				k.rows.append(vec.Link{To: first + uint32(i), From: uint32(list[turn].index())}, list[turn].value())
				more = true
			}
		}
	}
	for i := range k.tile {
		k.tile[i] = k.tile[i][:0]
	}
}

// finish returns the links so far, and starts again at row 0.
func (k *linker) finish() links {
	k.endTile(k.row - k.row%tileHeight)
	k.row = 0
	return links{k.rows.take(), k.cells.take()}
}

func (l *linkList) append(link vec.Link, value float32) {
	l.links, l.values = append(l.links, link), append(l.values, value)
}

// take returns a tight copy of the list, and empties it.
func (l *linkList) take() (list linkList) {
	list.links = slices.Clone(l.links)
	if slices.ContainsFunc(l.values, func(v float32) bool { return v != 1 }) {
		list.values = slices.Clone(l.values)
	}
	l.links, l.values = l.links[:0], l.values[:0]
	return list
}
