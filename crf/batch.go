package crf

import (
	"slices"

	"github.com/chaintag/chaintag/internal/spool"
	"github.com/chaintag/chaintag/internal/vec"
)

// A batch is some training sequences, packed for inference.
type batch struct {
	packing
	weights    []float32    // by sequence
	gold       []int32      // by row, if every label is known
	allowed    lists[int32] // by row, otherwise; an empty list allows all
	candidates lists[int32] // by row
	contexts   []int32      // as in chains; nil if no item has attributes of pairs
}

func (b *batch) contextCount() int {
	if b.contexts == nil {
		return 0
	}
	return 1 + int(slices.Max(b.contexts))
}

// A block is batches whose rows, one after another, are linked to the weights.
// It is a view of a record, which has the number of batches, each batch, and then the links.
type block struct {
	batches []batch
	links   [kinds]links
	rows    [kinds]int   // of scores
	buffer  spool.Record // for a record that comes from a file
}

func (b *batch) encode(r spool.Record) spool.Record {
	r = spool.Append(r, b.packing)
	r = spool.Append(r, b.weights)
	r = spool.Append(r, b.gold)
	r = b.allowed.encode(r)
	r = b.candidates.encode(r)
	return spool.Append(r, b.contexts)
}

func (b *batch) decode(r *spool.Record) {
	b.packing = spool.Next[int32](r)
	b.weights = spool.Next[float32](r)
	b.gold = spool.Next[int32](r)
	b.allowed.decode(r)
	b.candidates.decode(r)
	b.contexts = spool.Next[int32](r)
}

func (l *linkList) encode(r spool.Record) spool.Record {
	r = spool.Append(r, l.links)
	return spool.Append(r, l.values)
}

func (l *linkList) decode(r *spool.Record) {
	l.links = spool.Next[vec.Link](r)
	l.values = spool.Next[float32](r)
}

func (b *block) decode(r spool.Record) {
	b.batches, b.rows = vec.Resize(b.batches, int(r[0])), [kinds]int{}
	r = r[1:]
	for i := range b.batches {
		b.batches[i].decode(&r)
		b.rows[nodeKind] += b.batches[i].rows()
		b.rows[pairKind] += b.batches[i].contextCount()
	}
	for k := range kinds {
		b.links[k].rows.decode(&r)
		b.links[k].cells.decode(&r)
	}
}
