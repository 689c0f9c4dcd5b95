package crf

import (
	"math"
	"slices"
)

// A shard is the weight rows and the weights whose gradients one thread sums,
// so threads need neither locks nor their own copies. Each sum is taken in the
// same order for any number of shards, so the model does not depend on it.
type shard struct{ rows, cells interval }

// An interval is the sources of links from one number up to, but without, another.
type interval struct{ from, to uint32 }

// onlyShard is that of a thread that works alone.
var onlyShard = shard{interval{0, math.MaxUint32}, interval{0, math.MaxUint32}}

// A linkSample is the sources of some links, by which threads get equal shards.
type linkSample struct{ rows, cells []uint32 }

func (s *linkSample) add(l *links) {
	const every = 64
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
	shards := slices.Repeat([]shard{onlyShard}, n)
	for i := 1; i < n; i++ {
		row, cell := rows[i*len(rows)/n], cells[i*len(cells)/n]
		shards[i-1].rows.to, shards[i].rows.from = row, row
		shards[i-1].cells.to, shards[i].cells.from = cell, cell
	}
	return shards
}
