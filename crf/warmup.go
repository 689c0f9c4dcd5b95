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
		boldness    = 1.5 // since the rate falls at once
	)
	f, groups := planObjective(c, SGD)
	f.allocate(l, &c.bundles)
	blocks := &passingBlocks{ctx: ctx, census: c, projections: f.projections, groups: groups}
	blocks.kept, blocks.room = make([]spool.Record, len(groups)), keptVectors*len(weights)
	s := newSGD(f, blocks, weights, c.options)
	s.firstRate *= boldness
	s.lastStep = passes * len(groups)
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

// passingBlocks compiles each block just before it is wanted, on the cores that
// SGD leaves idle. It keeps only some, as all would take more memory than all else.
type passingBlocks struct {
	*census
	ctx         context.Context
	projections []*projection
	groups      [][][]*sequence
	kept        []spool.Record // by block
	room        int            // for more, in 32-bit words
	err         error
}

func (p *passingBlocks) count() int { return len(p.groups) }

func (p *passingBlocks) each(order []int, b *block, do func()) {
	const bytesPerItem = 8 // such that a thread takes a few thousand at once
	numbers := func(yield func(int, error) bool) {
		for _, i := range order {
			if !yield(i, p.ctx.Err()) {
				return
			}
		}
	}
	size := func(i int) int { return bytesPerItem * len(p.groups[i][0]) * p.groups[i][0][0].length }
	p.err = cmp.Or(p.err, parallel.Ordered(p.options.Threads, numbers, size, func() parallel.Worker[int] {
		c, fresh := compiler{Dataset: p.Dataset}, spool.Record{}
		return func(some []int, awaitTurn func() error) error {
			fresh = fresh[:0]
			for _, i := range some {
				if p.kept[i] != nil {
					continue
				}
				if err := c.encode(p.groups[i], p.projections); err != nil {
					return err
				}
				fresh = spool.Append(fresh, c.record)
			}
			if err := awaitTurn(); err != nil {
				return err
			}
			rest := fresh
			for _, i := range some {
				b.decode(p.take(i, &rest))
				do()
			}
			return nil
		}
	}))
}

// take returns the record of block i: the one that is kept, or else the next of the fresh ones.
func (p *passingBlocks) take(i int, fresh *spool.Record) spool.Record {
	if p.kept[i] != nil {
		return p.kept[i]
	}
	record := spool.Next[uint32](fresh)
	if len(record) <= p.room {
		p.kept[i] = slices.Clone(record)
		p.room -= len(record)
	}
	return record
}
