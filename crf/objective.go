package crf

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/chaintag/chaintag/internal/parallel"
	"github.com/chaintag/chaintag/internal/spool"
	"github.com/chaintag/chaintag/internal/vec"
)

// An objective is the negative log-likelihood of a dataset.
type objective struct {
	*layout
	projections []*projection
	blocks      []spool.Place
	store       *spool.Store
	threads     int
	warm        bool // whether the first weights come from SGD

	transitions        transitions
	transitionGradient []float32
	workers            []worker
	round              []evaluation          // of the blocks in progress
	failure            atomic.Pointer[error] // to read a block back
}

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
	f, groups := planObjective(c, o.Algorithm)
	spare, err := c.spareMemory(f, groups)
	if err != nil {
		return nil, nil, nil, err
	}
	l, counts := c.arrange()
	weights = l.weightsFrom(o.Start)
	f.warm = wantsWarmUp(c)
	if f.warm {
		if err := warmUp(ctx, c, l, weights); err != nil {
			return nil, nil, nil, err
		}
	}
	c.sequences = nil // the groups have them
	f.allocate(l, &c.bundles)
	f.store.Limit(spare)
	return f, weights, counts, f.compile(ctx, c.Dataset, groups, parallel.Threads(o.Threads))
}

// planObjective decides, without any large allocation, what gets a row and which
// sequences make each batch of each block.
func planObjective(c *census, algorithm Algorithm) (f *objective, groups [][][]*sequence) {
	f = &objective{threads: parallel.Threads(c.options.Threads), store: spool.NewStore()}
	if algorithm != LBFGS { // the weights change after every block
		f.threads = 1
	}
	for k := range kinds {
		if c.uses[k] != nil {
			f.projections = append(f.projections, planProjection(c, k, algorithm == LBFGS))
		}
	}
	return f, c.groupSizes(algorithm).group(slices.Clone(c.sequences))
}

func (f *objective) allocate(l *layout, bundles *lists[Attribute]) {
	f.layout = l
	for _, p := range f.projections {
		p.allocate(l, bundles, f.threads)
	}
	f.transitions = newTransitions(f.grammar)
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

// roundSize returns how many blocks are evaluated before their residuals are
// passed on. One thread does best to pass each on while it is in the cache;
// several need enough work to make waiting for each other cheap.
func (f *objective) roundSize() int {
	switch {
	case f.threads == 1:
		return 1
	case slices.ContainsFunc(f.projections, func(p *projection) bool { return p.kind == pairKind }): // whose blocks are large
		return 2 * f.threads
	}
	return 6 * f.threads
}

// setTransitions takes the transitions from the end of the weights.
func (f *objective) setTransitions(weights []float32, scale float32) {
	for i := f.firstTransition; i < len(weights); i++ {
		f.transitions.weights.Data[f.cells[i]] = scale * weights[i]
	}
	f.transitions.update()
}

// addTransitions adds a matrix to the transitions at the end of x.
func (f *objective) addTransitions(x, matrix []float32) {
	for i := f.firstTransition; i < len(x); i++ {
		x[i] += matrix[f.cells[i]]
	}
}

// loss returns the objective, and adds its gradient to a vector of zeros.
//
// In each round the threads first share out the blocks, to find their
// residuals, and then share out the weights, to sum those into the gradient.
func (f *objective) loss(weights, gradient []float32) (loss float64) {
	f.setTransitions(weights, 1)
	clear(f.transitionGradient)
	for _, p := range f.projections {
		p.begin(weights, f.threads)
	}
	var first int // block of the round
	var round []evaluation
	evaluate := func(worker, i int) {
		w, e := &f.workers[worker], &round[i]
		f.load(&e.block, first+i)
		e.score(&e.block, f, weights)
		w.each(&e.block, &f.transitions, &e.residuals, 1, w.likelihood)
	}
	gather := func(_, shard int) {
		n := len(f.transitionGradient)
		from, to := shard*n/f.threads, (shard+1)*n/f.threads
		for i := range round {
			e := &round[i]
			for _, p := range f.projections {
				residuals := e.of(p.kind)
				if f.threads > 1 && p.kind == nodeKind { // one read in order fetches them from another core faster than many at random
					vec.Dot(residuals.Data, residuals.Data)
				}
				e.links[p.kind].backward(p.itemShards[shard], p.rowGradients, gradient, residuals)
			}
			vec.Axpy(f.transitionGradient[from:to], 1, e.transitions.Data[from:to])
		}
	}
	for ; first < len(f.blocks); first += len(round) {
		round = f.round[:min(len(f.round), len(f.blocks)-first)]
		parallel.For(f.threads, len(round), evaluate)
		parallel.For(f.threads, f.threads, gather)
		for i := range round {
			loss += round[i].loss
		}
	}
	for _, p := range f.projections {
		p.end(gradient, f.threads)
	}
	f.addTransitions(gradient, f.transitionGradient)
	return loss
}
