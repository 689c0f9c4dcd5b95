package crf

import (
	"iter"

	"github.com/chaintag/chaintag/internal/pages"
	"github.com/chaintag/chaintag/internal/vec"
)

// A weightTable holds a model's weights of one kind, by attribute: as a list of
// entries if it has few, and otherwise as a whole row.
type weightTable struct {
	width   int      // of a row
	extents []extent // by attribute
	entries []entry
	rows    []float32 // of the attributes with many weights
}

// An extent is some entries or, if its count is wholeRow, where a row starts.
type extent struct{ from, count uint32 }

const wholeRow = 1<<32 - 1

type entry struct {
	cell   uint32
	weight float32
}

// append adds a weight to the last attribute, or to a later one.
func (t *weightTable) append(attribute int, e entry) {
	for len(t.extents) <= attribute {
		t.extents = push(t.extents, extent{from: uint32(len(t.entries))})
	}
	s := &t.extents[attribute]
	if s.count == wholeRow {
		t.rows[s.from+e.cell] += e.weight
		return
	}
	t.entries = push(t.entries, e)
	s.count++
	if int(s.count) > 4+t.width/4 { // from here a vector addition is faster
		entries := t.entries[s.from:]
		t.entries, *s = t.entries[:s.from], extent{uint32(len(t.rows)), wholeRow}
		t.rows = extend(t.rows, t.width)
		for _, e := range entries {
			t.rows[s.from+e.cell] += e.weight
		}
	}
}

// extend appends n zeros. It grows in large steps, as copying slows loading,
// and memory costs nothing until it is used.
func extend[T any](s []T, n int) []T {
	if len(s)+n > cap(s) {
		s = append(pages.Make[T](4*cap(s) + n)[:0], s...)
	}
	s = s[:len(s)+n]
	clear(s[len(s)-n:])
	return s
}

// push is append with the growth of extend.
func push[T any](s []T, x T) []T {
	if len(s) == cap(s) {
		s = extend(s, 1)[:len(s)]
	}
	return append(s, x)
}

func (t *weightTable) extent(attribute int) extent {
	if uint(attribute) >= uint(len(t.extents)) {
		return extent{}
	}
	return t.extents[attribute]
}

// of yields the cells and weights of an attribute.
func (t *weightTable) of(attribute int) iter.Seq2[int, float32] {
	return func(yield func(int, float32) bool) {
		s := t.extent(attribute)
		if s.count == wholeRow {
			for cell, weight := range t.rows[s.from:][:t.width] {
				if weight != 0 && !yield(cell, weight) {
					return
				}
			}
			return
		}
		for _, e := range t.entries[s.from:][:s.count] {
			if !yield(int(e.cell), e.weight) {
				return
			}
		}
	}
}

// addTo adds value times an attribute's weights to the scores. The conversions
// forbid a fused multiply-add, so that all processors agree.
func (t *weightTable) addTo(scores []float32, attribute int, value float32) {
	switch s := t.extent(attribute); {
	case s.count != wholeRow:
		for _, e := range t.entries[s.from:][:s.count] {
			scores[e.cell] += float32(value * e.weight)
		}
	case value == 1 && len(scores) >= t.width:
		vec.Axpy(scores[:t.width], 1, t.rows[s.from:])
	default:
		for cell, weight := range t.of(attribute) {
			scores[cell] += float32(value * weight)
		}
	}
}
