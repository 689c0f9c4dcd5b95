package crf

import (
	"cmp"
	"slices"
)

// A batch is some training sequences, packed for inference.
type batch struct {
	packing
	weights []float32 // by sequence
	gold    []int32   // by row, if every label is known
	allowed [][]int32 // by row, otherwise; an empty list allows all
}

// A block is batches whose rows, one after another, are linked to the weights.
type block struct {
	batches []batch
	rows    int
	links   [kinds]links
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

func newBlock(groups [][]*sequence, projections []*projection, bundles *lists[Attribute], k *linker) (b block) {
	for _, group := range groups {
		b.batches = append(b.batches, newBatch(group))
		b.rows += b.batches[len(b.batches)-1].rows()
	}
	for _, p := range projections {
		first := 0
		for i, group := range groups {
			for s, sequence := range group {
				for t := range sequence.length {
					k.addRefs(p, first+b.batches[i].row(s, t), sequence.refs[p.kind].at(t), bundles)
				}
			}
			first += b.batches[i].rows()
		}
		b.links[p.kind] = k.finish(p)
	}
	return b
}

func newBatch(group []*sequence) batch {
	b := batch{weights: make([]float32, len(group))}
	lengths := make([]int, len(group))
	for i, s := range group {
		lengths[i], b.weights[i] = s.length, s.weight
	}
	b.packing = pack(make(packing, 0, lengths[0]+1), lengths...)
	if group[0].gold {
		b.gold = make([]int32, b.rows())
	} else {
		b.allowed = make([][]int32, b.rows())
	}
	for s, sequence := range group {
		for t := range sequence.length {
			if labels := sequence.labels.at(t); b.gold != nil {
				b.gold[b.row(s, t)] = labels[0]
			} else {
				b.allowed[b.row(s, t)] = labels
			}
		}
	}
	return b
}
