package crf

import (
	"slices"

	"github.com/chaintag/chaintag/internal/parallel"
	"github.com/chaintag/chaintag/internal/vec"
)

// An objective is the negative log-likelihood of a dataset.
type objective struct {
	*layout
	projections []*projection
	blocks      []block
	threads     int

	transitions        transitions
	transitionGradient []float32
	workers            []worker
	round              []residuals // of the blocks in progress
}

// newObjective compiles a dataset, of which it keeps only the labels. It also
// returns how often each weight's feature was seen.
func newObjective(d *Dataset, o *Options) (f *objective, counts []float32, err error) {
	d = d.Filter(func(i int) bool { return d.sequences[i].length > 0 && d.sequences[i].weight > 0 })
	if d.Len() == 0 {
		return nil, nil, errNoData
	}
	c := takeCensus(d, o)
	f = &objective{threads: parallel.Threads(o.Threads)}
	width := 0
	for k := range kinds {
		if c.uses[k] != nil {
			width += c.width(k)
		}
	}
	z := map[Algorithm]sizes{
		LBFGS:      {sequences: 16, items: 320, blockItems: blockBytes / (4 * max(width, 1))},
		SGD:        {sequences: sgdBatch(d.Len())},
		Perceptron: {sequences: 1},
	}[o.Algorithm]
	if o.Algorithm != LBFGS { // the weights change after every block
		f.threads = 1
	}
	groups := z.group(d.sequences)
	for k := range kinds {
		if c.uses[k] != nil {
			f.projections = append(f.projections, planProjection(c, k, o.Algorithm == LBFGS))
		}
	}
	if err := c.checkMemory(f, groups); err != nil {
		return nil, nil, err
	}
	f.layout, counts = c.arrange()
	f.link(groups, &d.bundles)
	f.transitions = newTransitions(f.grammar)
	f.transitionGradient = make([]float32, f.width(pairKind))
	f.workers, f.round = make([]worker, f.threads), make([]residuals, roundSize(f.threads))
	return f, counts, nil
}

func (f *objective) link(groups [][][]*sequence, bundles *lists[Attribute]) {
	for _, p := range f.projections {
		p.allocate(f.layout, bundles, f.threads)
	}
	f.blocks = make([]block, len(groups))
	linkers := make([]linker, f.threads)
	parallel.For(f.threads, len(groups), func(worker, i int) {
		f.blocks[i] = newBlock(groups[i], f.projections, bundles, &linkers[worker])
		for _, group := range groups[i] {
			clear(group) // so that the dataset can be freed as the links grow
		}
	})
	for _, p := range f.projections {
		var all []*links
		for i := range f.blocks {
			all = append(all, &f.blocks[i].links[p.kind])
		}
		p.itemShards, p.attributeRows, p.bundleRows = divide(all, f.threads), nil, nil
	}
}

// roundSize returns how many blocks are evaluated before their residuals are
// passed on. One thread does best to pass each on while it is in the cache;
// several need enough work to make waiting for each other cheap.
func roundSize(threads int) int {
	if threads == 1 {
		return 1
	}
	return 10 * threads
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
	var blocks []block
	evaluate := func(worker, i int) {
		w, r := &f.workers[worker], &f.round[i]
		r.score(&blocks[i], f, weights)
		w.each(&blocks[i], &f.transitions, r, 1, w.likelihood)
	}
	gather := func(_, shard int) {
		n := len(f.transitionGradient)
		from, to := shard*n/f.threads, (shard+1)*n/f.threads
		for i := range blocks {
			for _, p := range f.projections {
				residuals := f.round[i].of(p.kind)
				if f.threads > 1 { // one read in order fetches them from another core faster than many at random
					vec.Dot(residuals.Data, residuals.Data)
				}
				blocks[i].links[p.kind].backward(p.itemShards[shard], p.rowGradients, gradient, residuals)
			}
			vec.Axpy(f.transitionGradient[from:to], 1, f.round[i].transitions.Data[from:to])
		}
	}
	for blocks = range slices.Chunk(f.blocks, len(f.round)) {
		parallel.For(f.threads, len(blocks), evaluate)
		parallel.For(f.threads, f.threads, gather)
		for i := range blocks {
			loss += f.round[i].loss
		}
	}
	for _, p := range f.projections {
		p.end(gradient, f.threads)
	}
	f.addTransitions(gradient, f.transitionGradient)
	return loss
}
