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

// A linkSample is the sources of some links, by which threads get equal shards.
type linkSample struct{ rows, cells []uint32 }

func (s *linkSample) add(l *links, every int) {
	for i := 0; i < len(l.rows.links); i += every {
		s.rows = append(s.rows, l.rows.links[i].From)
	}
	for i := 0; i < len(l.cells.links); i += every {
		s.cells = append(s.cells, l.cells.links[i].From)
	}
}

// divide returns n shards that have about equally many of the links.
func (s *linkSample) divide(n int) []shard {
	slices.Sort(s.rows)
	slices.Sort(s.cells)
	rows, cells := append(s.rows, math.MaxUint32), append(s.cells, math.MaxUint32)
	shards := slices.Repeat([]shard{everything}, n)
	for i := 1; i < n; i++ {
		row, cell := rows[i*len(rows)/n], cells[i*len(cells)/n]
		shards[i-1].rows[1], shards[i].rows[0] = row, row
		shards[i-1].cells[1], shards[i].cells[0] = cell, cell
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

// addItem links a row of scores to what item t has of the projection's kind.
func (k *linker) addItem(p *projection, row int, it *items, t int, bundles *lists[Attribute]) {
	for _, b := range it.bundlesAt(p.kind, t) {
		if from := p.bundleRows[b]; from != None {
			k.rows = append(k.rows, use{uint32(from), uint32(row), 1})
			continue
		}
		for _, a := range bundles.at(int(b)) {
			k.addAttribute(p, row, a)
		}
	}
	for a := range it.attributesAt(p.kind, t) {
		k.addAttribute(p, row, a)
	}
}

// finish puts the links so far in l, whose memory it reuses, and starts afresh.
func (k *linker) finish(p *projection, l *links) {
	k.sort(&k.rows)
	l.rows.reset(k.rows, len(k.rows))
	for _, u := range k.rows {
		l.rows.append(u.row, u.source, u.value)
	}

	k.sort(&k.rare)
	count := 0
	for _, u := range k.rare {
		from, to := p.span(p.kind, int32(u.source))
		count += int(to - from)
	}
	l.cells.reset(k.rare, count)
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

// reset empties the list, and makes room for n links of the uses.
func (l *linkList) reset(uses []use, n int) {
	l.links = vec.Resize(l.links, n)[:0]
	if slices.ContainsFunc(uses, func(u use) bool { return u.value != 1 }) {
		l.values = vec.Resize(l.values, n)[:0]
	} else {
		l.values = nil
	}
}

func (l *linkList) append(to, from uint32, value float32) {
	l.links = append(l.links, vec.Link{To: to, From: from})
	if l.values != nil {
		l.values = append(l.values, value)
	}
}
