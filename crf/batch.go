package crf

import (
	"cmp"
	"slices"

	"github.com/chaintag/chaintag/internal/spool"
	"github.com/chaintag/chaintag/internal/vec"
)

// A batch is some training sequences, packed for inference.
type batch struct {
	packing
	weights  []float32    // by sequence
	gold     []int32      // by row, if every label is known
	allowed  lists[int32] // by row, otherwise; an empty list allows all
	contexts []int32      // as in chains; nil if no item has attributes of pairs
}

func (b *batch) contextCount() int {
	if b.contexts == nil {
		return 0
	}
	return 1 + int(slices.Max(b.contexts))
}

// A block is batches whose rows, one after another, are linked to the weights.
// It is a view of a record, which has the lists in the order of these fields.
type block struct {
	batches []batch
	links   [kinds]links
	rows    [kinds]int   // of scores
	buffer  spool.Record // for a record that comes from a file
}

func (b *batch) encode(r spool.Record) spool.Record {
	r = spool.Append(spool.Append(spool.Append(r, b.packing), b.weights), b.gold)
	return spool.Append(b.allowed.encode(r), b.contexts)
}

func (b *batch) decode(r *spool.Record) {
	b.packing, b.weights, b.gold = spool.Next[int32](r), spool.Next[float32](r), spool.Next[int32](r)
	b.allowed.decode(r)
	b.contexts = spool.Next[int32](r)
}

func (l *linkList) encode(r spool.Record) spool.Record {
	return spool.Append(spool.Append(r, l.links), l.values)
}

func (l *linkList) decode(r *spool.Record) {
	l.links, l.values = spool.Next[vec.Link](r), spool.Next[float32](r)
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

// sizes says how sequences are grouped. A batch has enough for the matrix
// product to reach full speed, and to spread the cost of each step. A block has
// enough to read each weight several times, and few enough to stay in the cache.
type sizes struct {
	sequences, items int // the least in a batch
	blockItems       int // the most in a block, unless it is one batch
}

const (
	maxBatchItems = 4096
	blockBytes    = 256 << 10
)

func (c *census) groupSizes(algorithm Algorithm) sizes {
	switch {
	case algorithm == SGD:
		return sizes{sequences: sgdBatch(c.Len())}
	case algorithm != LBFGS:
		return sizes{sequences: 1}
	case c.uses[pairKind] != nil: // each context is a whole matrix
		return sizes{sequences: 16, items: 400}
	}
	return sizes{sequences: 32, items: 320, blockItems: blockBytes / (floatBytes * c.stride)}
}

// group puts sequences of like length together, longest first. It returns
// those of each batch of each block.
func (z sizes) group(sequences []*sequence) (blocks [][][]*sequence) {
	slices.SortStableFunc(sequences, func(a, b *sequence) int {
		if a.gold == b.gold {
			return cmp.Compare(b.length, a.length)
		} else if a.gold {
			return -1
		}
		return 1
	})
	for room := 0; len(sequences) > 0; {
		n, items := 0, 0
		for n < len(sequences) && sequences[n].gold == sequences[0].gold && items < maxBatchItems &&
			(n%z.sequences != 0 || n == 0 || items < z.items) {
			n, items = n+1, items+sequences[n].length
		}
		if room -= items; room < 0 {
			blocks, room = append(blocks, nil), z.blockItems-items
		}
		blocks[len(blocks)-1], sequences = append(blocks[len(blocks)-1], sequences[:n]), sequences[n:]
	}
	return blocks
}
