package crf

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/chaintag/chaintag/internal/parallel"
	"github.com/chaintag/chaintag/internal/spool"
)

// An objective is the negative log-likelihood of a dataset.
type objective struct {
	*layout
	projections []*projection
	blocks      []spool.Place // in the store
	store       *spool.Store
	threads     int
	warm        bool // whether the first weights come from SGD

	transitions        transitions
	transitionGradient []float32
	workers            []worker              // by thread
	round              []evaluation          // of the blocks in progress
	failure            atomic.Pointer[error] // to read a block back
}

// An evaluation is a block with its scores, which then become its residuals.
type evaluation struct {
	block
	residuals
}

// newObjective compiles a dataset, and keeps no reference to it. It also returns
// the weights to start from, and how often each one's feature was seen.
func newObjective(ctx context.Context, d *Dataset, o *Options) (f *objective, weights, counts []float32, err error) {
	c, err := takeCensus(ctx, d, o)
	if err != nil {
		return nil, nil, nil, err
	}
	f, plans := planObjective(c, o.Algorithm)
	spare, err := c.spareMemory(f, plans)
	if err != nil {
		return nil, nil, nil, err
	}
	l, counts := newLayout(c)
	weights = l.weightsFrom(o.Start)
	f.warm = wantsWarmUp(c)
	if f.warm {
		if err := warmUp(ctx, c, l, weights); err != nil {
			return nil, nil, nil, err
		}
	}
	c.sequences = nil // the plans have them
	f.allocate(l, &c.bundles)
	f.store.Limit(spare)
	return f, weights, counts, f.compile(ctx, c.Dataset, plans, parallel.Threads(o.Threads))
}

// planObjective decides, without any large allocation, what gets a weight row and
// which sequences make each batch of each block.
func planObjective(c *census, algorithm Algorithm) (f *objective, plans []blockPlan) {
	f = &objective{threads: parallel.Threads(c.options.Threads), store: spool.NewStore()}
	if algorithm != LBFGS { // the weights change after every block
		f.threads = 1
	}
	for k := range kinds {
		if c.uses[k] != nil {
			f.projections = append(f.projections, planProjection(c, k, algorithm == LBFGS))
		}
	}
	return f, chooseBatching(c, algorithm).plan(slices.Clone(c.sequences))
}

func (f *objective) allocate(l *layout, bundles *lists[Attribute]) {
	f.layout = l
	for _, p := range f.projections {
		p.allocate(l, bundles, f.threads)
	}
	f.transitions = newTransitions(f.labelSet)
	f.transitionGradient = make([]float32, f.width(pairKind))
	f.workers, f.round = make([]worker, f.threads), make([]evaluation, f.roundSize())
}

// A blockSource gives the blocks that an online method learns from.
type blockSource interface {
	count() int
	// each makes b a view of each of some blocks in turn, and calls do.
	each(order []int, b *block, do func())
}

func (f *objective) count() int { return len(f.blocks) }

func (f *objective) each(order []int, b *block, do func()) {
	for _, i := range order {
		f.load(b, i)
		do()
	}
}

// load makes b a view of block i. If that cannot be read, b is empty and f has failed.
func (f *objective) load(b *block, i int) {
	record, err := f.store.Get(f.blocks[i], &b.buffer)
	if err != nil {
		f.failure.Store(new(err))
		*b = block{}
		return
	}
	b.decode(record)
}

func (f *objective) err() error {
	if err := f.failure.Load(); err != nil {
		return *err
	}
	return nil
}
