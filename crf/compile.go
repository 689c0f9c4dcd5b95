package crf

import (
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"sync"

	"github.com/chaintag/chaintag/internal/parallel"
	"github.com/chaintag/chaintag/internal/spool"
	"github.com/chaintag/chaintag/internal/vec"
)

// compile stores a block for each plan.
func (f *objective) compile(ctx context.Context, d *Dataset, plans []blockPlan, threads int) error {
	const sampledBlocks = 256
	f.blocks = make([]spool.Place, len(plans))
	compilers := make([]compiler, threads)
	var samples [kinds]linkSample
	var sampling sync.Mutex
	parallel.For(threads, len(plans), func(worker, i int) {
		c := &compilers[worker]
		if c.err != nil {
			return
		}
		c.Dataset = d
		c.err = cmp.Or(ctx.Err(), c.encode(plans[i], f.projections))
		if c.err == nil {
			f.blocks[i], c.err = f.store.Put(c.record)
		}
		for _, sequences := range plans[i] {
			clear(sequences) // so that the dataset can be freed as the blocks grow
		}
		if i%(1+len(plans)/sampledBlocks) == 0 {
			sampling.Lock()
			defer sampling.Unlock()
			for k := range kinds {
				samples[k].add(&c.links[k])
			}
		}
	})
	for _, p := range f.projections {
		p.itemShards = samples[p.kind].divide(f.threads)
		p.attributeRows, p.bundleRows = nil, nil // only linking needs them
	}
	for i := range compilers {
		if err := compilers[i].err; err != nil {
			return err
		}
	}
	return nil
}

// A compiler is one thread's memory for turning sequences into a block's record.
type compiler struct {
	*Dataset
	record spool.Record
	err    error

	items   []items // of the batch, by sequence
	buffers []spool.Record
	linkers [kinds]linker
	links   [kinds]links
}

// encode sets the record to that of a block, as block.decode reads it.
func (c *compiler) encode(plan blockPlan, projections []*projection) error {
	c.record = append(c.record[:0], uint32(len(plan)))
	var rows [kinds]int
	for _, sequences := range plan {
		if err := c.readAll(sequences); err != nil {
			return err
		}
		b := c.pack(sequences)
		for _, p := range projections {
			if p.kind == nodeKind {
				c.linkItems(&b, p, rows[nodeKind])
			} else {
				c.linkContexts(&b, p, rows[pairKind])
			}
		}
		rows[nodeKind] += b.rows()
		rows[pairKind] += b.contextCount()
		c.record = b.encode(c.record)
	}
	for _, p := range projections {
		c.linkers[p.kind].finish(p, &c.links[p.kind])
	}
	for k := range kinds {
		c.record = c.links[k].rows.encode(c.record)
		c.record = c.links[k].cells.encode(c.record)
	}
	return nil
}

// readAll reads the items of a batch.
func (c *compiler) readAll(sequences []*sequence) error {
	c.items, c.buffers = vec.Resize(c.items, len(sequences)), vec.Resize(c.buffers, len(sequences))
	for s, sequence := range sequences {
		it, err := c.read(sequence, &c.buffers[s])
		if err != nil {
			return err
		}
		c.items[s] = it
	}
	return nil
}

// pack returns the batch of the sequences that readAll has read.
func (c *compiler) pack(sequences []*sequence) batch {
	b := batch{weights: make([]float32, len(sequences))}
	lengths := make([]int, len(sequences))
	for s, sequence := range sequences {
		lengths[s], b.weights[s] = sequence.length, sequence.weight
	}
	b.packing = pack(nil, lengths...)
	b.allowed.reset()
	b.candidates.reset()
	for t := range b.steps() {
		for s := range b.count(t) {
			b.allowed.add(c.items[s].labels.at(t))
			b.candidates.add(c.items[s].candidates.at(t))
		}
	}
	if sequences[0].gold {
		b.gold, b.allowed = b.allowed.all, lists[int32]{}
	}
	return b
}

// linkItems links the rows of a batch, which start at first in the block.
func (c *compiler) linkItems(b *batch, p *projection, first int) {
	for t := range b.steps() {
		for s := range b.count(t) {
			c.linkers[nodeKind].addItem(p, first+b.row(s, t), &c.items[s], t, &c.bundles)
		}
	}
}

// linkContexts gives the items whose attributes of pairs are equal one row of
// scores, and links each such row once.
func (c *compiler) linkContexts(b *batch, p *projection, first int) {
	contexts := map[string]int32{}
	b.contexts = make([]int32, b.rows())
	var key []byte
	for t := range b.steps() {
		for s := range b.count(t) {
			key = key[:0]
			for a := range c.items[s].attributesAt(pairKind, t) {
				key = binary.NativeEndian.AppendUint64(key, uint64(a.ID)<<32|uint64(math.Float32bits(a.Value)))
			}
			context, known := contexts[string(key)]
			if !known {
				context = int32(len(contexts))
				contexts[string(key)] = context
				c.linkers[pairKind].addItem(p, first+int(context), &c.items[s], t, nil)
			}
			b.contexts[b.row(s, t)] = context
		}
	}
	if len(contexts) == 1 { // that of the first items, which have no attributes
		b.contexts = nil
	}
}
