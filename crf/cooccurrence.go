package crf

import (
	"cmp"
	"iter"
	"slices"
)

// cooccurrences counts how often each key, such as an attribute, occurs with
// the label or pair of labels of each cell. A key has a linked list. Most are
// very short, and the latest cell moves to the front, so this beats a hash table.
type cooccurrences struct {
	first []uint32       // by key: where its list starts in all
	all   []cooccurrence // index 0 ends every list
}

type cooccurrence struct {
	cell, next uint32
	count      float32
}

func newCooccurrences(keys int) cooccurrences {
	return cooccurrences{make([]uint32, keys), make([]cooccurrence, 1, 1+keys)}
}

func (c *cooccurrences) add(key int, cell uint32, count float32) {
	link := &c.first[key]
	for *link != 0 && c.all[*link].cell != cell {
		link = &c.all[*link].next
	}
	found := *link
	if found == 0 {
		found = uint32(len(c.all))
		c.all = append(c.all, cooccurrence{cell: cell})
	} else {
		*link = c.all[found].next // unlink it, to put it in front
	}
	c.all[found].count += count
	c.all[found].next, c.first[key] = c.first[key], found
}

func (c *cooccurrences) drop(key int) { c.first[key] = 0 }

func (c *cooccurrences) of(key int) iter.Seq[cooccurrence] {
	return func(yield func(cooccurrence) bool) {
		for i := c.first[key]; i != 0; i = c.all[i].next {
			if !yield(c.all[i]) {
				return
			}
		}
	}
}

// appendSorted appends the counts of a key in order of cell.
func (c *cooccurrences) appendSorted(dst []cooccurrence, key int) []cooccurrence {
	dst = slices.AppendSeq(dst, c.of(key))
	slices.SortFunc(dst, func(a, b cooccurrence) int { return cmp.Compare(a.cell, b.cell) })
	return dst
}
