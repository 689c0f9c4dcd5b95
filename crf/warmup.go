package crf

import (
	"cmp"
	"context"
	"slices"

	"github.com/chaintag/chaintag/internal/parallel"
	"github.com/chaintag/chaintag/internal/spool"
)

// A few passes of SGD get as far as half of L-BFGS's iterations would, for a
// fifth of their cost. They also leave it an easier problem. Overlapping
// attributes make many directions in which only the penalty changes. Plain
// gradients never enter those, while scaled ones do, and are slow to come back.

// wantsWarmUp leaves out small datasets, and runs that stop early by design.
func wantsWarmUp(c *census) bool {
	const minSequences = 1000
	o := c.options
	return o.Algorithm == LBFGS && o.Start == nil && o.toConvergence && c.Len() >= minSequences
}

// warmUp improves weights of zero by SGD, with a rate that falls to nothing.
func warmUp(ctx context.Context, c *census, l *layout, weights []float32) error {
	const (
		passes      = 4
		keptVectors = 12  // the memory for blocks, which L-BFGS will need anyway
		rateFactor  = 1.5 // over the calibrated rate, since this one falls at once
	)
	f, plans := planObjective(c, SGD)
	f.allocate(l, &c.bundles)
	blocks := &lazyBlocks{ctx: ctx, census: c, projections: f.projections, plans: plans}
	blocks.kept, blocks.room = make([]spool.Record, len(plans)), keptVectors*len(weights)
	s := newSGD(f, blocks, weights, c.options)
	s.firstRate *= rateFactor
	s.lastStep = passes * len(plans)
	for range passes {
		s.step()
	}
	for _, w := range s.weights() {
		if !inRange(float64(w)) { // it has diverged
			clear(weights)
		}
	}
	return blocks.err
}

// lazyBlocks compiles each block just before it is wanted, on the cores that
// SGD leaves idle. It keeps only some, since all of them would be most of training's memory.
type lazyBlocks struct {
	*census
	ctx         context.Context
	projections []*projection
	plans       []blockPlan
	kept        []spool.Record // by block
	room        int            // for more, in 32-bit words
	err         error
}

func (l *lazyBlocks) count() int { return len(l.plans) }

func (l *lazyBlocks) each(order []int, b *block, do func()) {
	const bytesPerItem = 8 // such that a thread takes a few thousand items at once
	numbers := func(yield func(int, error) bool) {
		for _, i := range order {
			if !yield(i, l.ctx.Err()) {
				return
			}
		}
	}
	size := func(i int) int {
		sequences := l.plans[i][0] // SGD's blocks have one batch
		return bytesPerItem * len(sequences) * sequences[0].length
	}
	newWorker := func() parallel.Worker[int] { return l.newWorker(b, do) }
	l.err = cmp.Or(l.err, parallel.Ordered(l.options.Threads, numbers, size, newWorker))
}

// newWorker returns a worker that compiles some blocks, waits for its turn, and
// then makes b a view of each and calls do.
func (l *lazyBlocks) newWorker(b *block, do func()) parallel.Worker[int] {
	c, fresh := compiler{Dataset: l.Dataset}, spool.Record{}
	return func(some []int, awaitTurn func() error) error {
		fresh = fresh[:0]
		for _, i := range some {
			if l.kept[i] != nil {
				continue
			}
			if err := c.encode(l.plans[i], l.projections); err != nil {
				return err
			}
			fresh = spool.Append(fresh, c.record)
		}
		if err := awaitTurn(); err != nil {
			return err
		}
		rest := fresh
		for _, i := range some {
			b.decode(l.take(i, &rest))
			do()
		}
		return nil
	}
}

// take returns the record of block i: the one that is kept, or else the next of the fresh ones.
func (l *lazyBlocks) take(i int, fresh *spool.Record) spool.Record {
	if l.kept[i] != nil {
		return l.kept[i]
	}
	record := spool.Next[uint32](fresh)
	if len(record) <= l.room {
		l.kept[i] = slices.Clone(record)
		l.room -= len(record)
	}
	return record
}
