package crf

import (
	"cmp"
	"slices"
)

// A blockPlan lists the sequences of each batch of one block.
type blockPlan [][]*sequence

// A batching says how sequences are grouped. A batch has enough for the matrix
// product to reach full speed, and to amortise the cost of each step. A block has
// enough to read each weight several times, and few enough to stay in the cache.
type batching struct {
	sequences  int // a batch has a multiple of so many
	items      int // the least in a batch
	blockItems int // the most in a block, unless it is one batch
}

const (
	maxBatchItems = 4096
	blockBytes    = 256 << 10
)

func chooseBatching(c *census, algorithm Algorithm) batching {
	switch {
	case algorithm == SGD:
		return batching{sequences: sgdBatch(c.Len())}
	case algorithm != LBFGS:
		return batching{sequences: 1}
	case c.uses[pairKind] != nil: // each context is a whole matrix
		return batching{sequences: 16, items: 400}
	}
	return batching{sequences: 32, items: 320, blockItems: blockBytes / (floatBytes * c.stride)}
}

// plan puts sequences of like length together, longest first, and those with
// gold labels before the others. It reorders the slice.
func (b batching) plan(sequences []*sequence) (plans []blockPlan) {
	slices.SortStableFunc(sequences, func(x, y *sequence) int {
		switch {
		case x.gold == y.gold:
			return cmp.Compare(y.length, x.length)
		case x.gold:
			return -1
		}
		return 1
	})
	room := 0 // for items, in the last block
	for len(sequences) > 0 {
		n, items := b.firstBatch(sequences)
		if items > room {
			plans = append(plans, nil)
			room = b.blockItems
		}
		last := &plans[len(plans)-1]
		*last = append(*last, sequences[:n])
		sequences = sequences[n:]
		room -= items
	}
	return plans
}

// firstBatch returns how many of the sequences make one batch, and their items.
func (b batching) firstBatch(sequences []*sequence) (n, items int) {
	for _, s := range sequences {
		isEnough := n > 0 && n%b.sequences == 0 && items >= b.items
		if isEnough || items >= maxBatchItems || s.gold != sequences[0].gold {
			break
		}
		n++
		items += s.length
	}
	return n, items
}
