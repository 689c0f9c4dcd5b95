package crf

import (
	"cmp"
	"math"
	"slices"

	"github.com/chaintag/chaintag/internal/vec"
)

// links is the part of a projection that makes one matrix of scores, as flat
// lists that run without a branch.
type links struct {
	rows  linkList // from the projection's rows to whole rows
	cells linkList // from single weights to single cells
}

// A linkList is ordered by source. The weights are thus read in order, while
// the scores, which are read at random, are few enough to stay in the cache.
type linkList struct {
	links  []vec.Link
	values []float32 // nil if all are 1
}

// A shard is the ranges of rows and weights that one thread sends gradients to,
// so threads need neither locks nor their own copies. Each sum is taken in the
// same order for any number of shards, so the model does not depend on it.
type shard struct{ rows, cells [2]uint32 }

var everything = shard{[2]uint32{0, math.MaxUint32}, [2]uint32{0, math.MaxUint32}}

// within returns the links from a range of sources.
func (l *linkList) within(sources [2]uint32) ([]vec.Link, []float32) {
	var at [2]int
	for i, source := range sources {
		at[i], _ = slices.BinarySearchFunc(l.links, source, func(l vec.Link, source uint32) int { return cmp.Compare(l.From, source) })
	}
	if l.values == nil {
		return l.links[at[0]:at[1]], nil
	}
	return l.links[at[0]:at[1]], l.values[at[0]:at[1]]
}

// forward adds to scores.
func (l *links) forward(scores, rows vec.Matrix, weights []float32) {
	vec.AddRows(scores, rows, l.rows.links, l.rows.values)
	vec.AddCells(scores.Data, weights, l.cells.links, l.cells.values)
}

// backward adds the residuals to one shard of the gradients.
func (l *links) backward(s shard, rowGradients vec.Matrix, gradient []float32, residuals vec.Matrix) {
	list, values := l.rows.within(s.rows)
	vec.AddRowsBack(rowGradients, residuals, list, values)
	list, values = l.cells.within(s.cells)
	vec.AddCellsBack(gradient, residuals.Data, list, values)
}

// divide returns n shards that have about equally many of the links.
func divide(all []*links, n int) []shard {
	const every = 64 // a sample of the links will do
	var rows, cells []uint32
	for _, l := range all {
		for i := 0; i < len(l.rows.links) && n > 1; i += every {
			rows = append(rows, l.rows.links[i].From)
		}
		for i := 0; i < len(l.cells.links) && n > 1; i += every {
			cells = append(cells, l.cells.links[i].From)
		}
	}
	slices.Sort(rows)
	slices.Sort(cells)
	rows, cells = append(rows, math.MaxUint32), append(cells, math.MaxUint32)
	shards := slices.Repeat([]shard{everything}, n)
	for s := 1; s < n; s++ {
		row, cell := rows[s*len(rows)/n], cells[s*len(cells)/n]
		shards[s-1].rows[1], shards[s].rows[0] = row, row
		shards[s-1].cells[1], shards[s].cells[0] = cell, cell
	}
	return shards
}

// A linker builds links.
type linker struct {
	rows, rare []use // of rows, and of attributes that have none
	spare      []use
}

// A use says that a source adds to a row of scores.
type use struct {
	source, row uint32
	value       float32
}

func (k *linker) addAttribute(p *projection, row int, a Attribute) {
	if from := p.attributeRows[a.ID]; from != None {
		k.rows = append(k.rows, use{uint32(from), uint32(row), a.Value})
	} else {
		k.rare = append(k.rare, use{uint32(a.ID), uint32(row), a.Value})
	}
}

func (k *linker) addRefs(p *projection, row int, refs []ref, bundles *lists[Attribute]) {
	for _, r := range refs {
		switch {
		case r >= 0:
			k.addAttribute(p, row, Attribute{int32(r), 1})
		case p.bundleRows[^r] != None:
			k.rows = append(k.rows, use{uint32(p.bundleRows[^r]), uint32(row), 1})
		default:
			for _, a := range bundles.at(int(^r)) {
				k.addAttribute(p, row, a)
			}
		}
	}
}

// finish returns the links so far, and starts afresh.
func (k *linker) finish(p *projection) (l links) {
	k.sort(&k.rows)
	l.rows = newLinkList(k.rows, len(k.rows))
	for _, u := range k.rows {
		l.rows.append(u.row, u.source, u.value)
	}

	k.sort(&k.rare)
	count := 0
	for _, u := range k.rare {
		from, to := p.span(p.kind, int32(u.source))
		count += int(to - from)
	}
	l.cells = newLinkList(k.rare, count)
	for rest := k.rare; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].source == rest[0].source {
			n++
		}
		for i, end := p.span(p.kind, int32(rest[0].source)); i < end; i++ {
			for _, u := range rest[:n] {
				l.cells.append(u.row*uint32(p.rows.Stride)+p.cells[i], i, u.value)
			}
		}
		rest = rest[n:]
	}
	k.rows, k.rare = k.rows[:0], k.rare[:0]
	return l
}

// sort orders uses by source, stably, a byte at a time.
func (k *linker) sort(list *[]use) {
	var bits uint32
	for _, u := range *list {
		bits |= u.source
	}
	for shift := 0; bits>>shift > 0; shift += 8 {
		var next [257]int32
		for _, u := range *list {
			next[u.source>>shift&255+1]++
		}
		for digit := range 256 {
			next[digit+1] += next[digit]
		}
		sorted := vec.Resize(k.spare, len(*list))
		for _, u := range *list {
			digit := u.source >> shift & 255
			sorted[next[digit]] = u
			next[digit]++
		}
		*list, k.spare = sorted, *list
	}
}

// newLinkList returns an empty list with room for n links of the uses.
func newLinkList(uses []use, n int) linkList {
	l := linkList{links: make([]vec.Link, 0, n)}
	if slices.ContainsFunc(uses, func(u use) bool { return u.value != 1 }) {
		l.values = make([]float32, 0, n)
	}
	return l
}

func (l *linkList) append(to, from uint32, value float32) {
	if l.links = append(l.links, vec.Link{To: to, From: from}); l.values != nil {
		l.values = append(l.values, value)
	}
}
