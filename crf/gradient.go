package crf

import (
	"slices"

	"github.com/chaintag/chaintag/internal/parallel"
	"github.com/chaintag/chaintag/internal/vec"
)

// The scores of the items are linear in the weights, s = X·w, where X is a
// sparse matrix of the attributes' values. So for the negative log-likelihood
//
//	L     = Σ (log Z − score of the gold labels), over the sequences
//	∂L/∂s = r = the model's marginals − 1 at the gold labels
//	∂L/∂w = Xᵀ·r
//
// The r are the residuals. Where labels are only partly known, log Z and the
// marginals of the allowed paths stand in for the gold labels. The transitions
// count at every item, so they bypass X: their gradient is the sum of the
// residuals of label pairs.
//
// Training builds X once:
//
//	census.go      counts attributes with labels, to decide which weights exist
//	layout.go      gives each weight its index in w, and its cell in a row of s
//	projection.go  is X; it gives each frequent attribute or bundle a whole row of weights
//	batching.go    groups sequences into batches, and those into blocks
//	compile.go     stores each block with its part of X, which linker.go builds
//
// Then each evaluation takes these steps, the middle three for each block:
//
//	projection.go  begin fills the weight rows from w
//	links.go       addScores computes s = X·w
//	worker.go      turns s into L and r, by the forward-backward of forward.go
//	links.go       addGradient adds Xᵀ·r to the gradients of w and of the weight rows
//	projection.go  end passes those of the weight rows on to w
//
// SGD and the perceptron, in online.go, update w after each block instead.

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
		e.setScores(&e.block, f, weights)
		w.eachBatch(&e.block, &f.transitions, &e.residuals, 1, w.likelihood)
	}
	accumulate := func(_, shard int) {
		n := len(f.transitionGradient)
		from, to := shard*n/f.threads, (shard+1)*n/f.threads
		for i := range round {
			e := &round[i]
			for _, p := range f.projections {
				residuals := e.of(p.kind)
				if f.threads > 1 && p.kind == nodeKind {
					// This only fills the cache: one read in order fetches the
					// residuals from another core faster than many at random.
					vec.Dot(residuals.Data, residuals.Data)
				}
				e.links[p.kind].addGradient(p.itemShards[shard], p.rowGradients, gradient, residuals)
			}
			vec.Axpy(f.transitionGradient[from:to], 1, e.transitions.Data[from:to])
		}
	}
	for ; first < len(f.blocks); first += len(round) {
		round = f.round[:min(len(f.round), len(f.blocks)-first)]
		parallel.For(f.threads, len(round), evaluate)
		parallel.For(f.threads, f.threads, accumulate)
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
