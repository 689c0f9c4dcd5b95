package undirected

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/chaintag/chaintag/undirected/internal/approx"
	"github.com/chaintag/chaintag/undirected/internal/factor"
)

// A loss is a part of an objective. It returns its value at a graph's present
// potentials, and adds to gradient its derivative by each log potential.
type loss func(ctx context.Context, gradient [][]float64) (float64, error)

// lossesOf returns the parts of a group's objective. The negative
// log-likelihood of an example is log Z − log Z(example), so its derivative is
// a cell's probability in the free phase less that in the clamped phase.
func (o *objective) lossesOf(ctx context.Context, g *group, rng *rand.Rand) ([]loss, error) {
	var complete, partial []*observation
	total := 0.0
	for _, obs := range g.observations {
		total += obs.count
		switch {
		case slices.Contains(obs.states, Hidden):
			partial = append(partial, obs)
		case g.graph.Score(obs.states) == factor.Impossible:
			return nil, fmt.Errorf("example %d meets a zero potential: given it, %w", obs.first, ErrImpossible)
		default:
			complete = append(complete, obs)
		}
	}
	if o.Estimator == PseudoLikelihood {
		if len(partial) > 0 {
			return nil, fmt.Errorf("example %d has hidden states, which pseudo-likelihood cannot sum out; use another estimator", partial[0].first)
		}
		return []loss{pseudoLikelihood(g.graph, complete)}, nil
	}
	free, err := o.phase(ctx, g.graph, nil, total, rng)
	if err != nil {
		return nil, err
	}
	losses := []loss{free, negatedScore(g.graph, complete)}
	for _, obs := range partial {
		clamped, err := o.phase(ctx, g.graph, obs.states, -obs.count, rng)
		if err != nil {
			return nil, fmt.Errorf("example %d: %w", obs.first, err)
		}
		losses = append(losses, clamped)
	}
	return losses, nil
}

// phase returns the loss scale·log Z(observed): the free phase if nothing is
// observed, and otherwise a clamped phase.
func (o *objective) phase(ctx context.Context, g *factor.Graph, observed []int, scale float64, rng *rand.Rand) (loss, error) {
	r, err := factor.Reduce(g, observed)
	if err != nil {
		return nil, err
	}
	if o.Estimator == StochasticLikelihood {
		const allChains = 100 // shared among the models, each getting at least one
		chains := math.Ceil(allChains * math.Abs(scale) / o.examples)
		return sampledPhase(ctx, r, scale, int(chains), rng)
	}
	tree, err := plan(ctx, r.Graph, o.MemoryLimit, "the estimator PseudoLikelihood or StochasticLikelihood")
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, gradient [][]float64) (float64, error) {
		r.Refresh()
		p, err := tree.Posterior(ctx)
		if err == nil {
			r.AddCells(gradient, scale, p.Tables)
		}
		return scale * p.LogZ, err
	}, nil
}

// sampledPhase estimates the gradient of a phase, but not its value, from chains
// that move one sweep at each call.
func sampledPhase(ctx context.Context, r *factor.Reduced, scale float64, n int, rng *rand.Rand) (loss, error) {
	chains := make([]*approx.Chain, n)
	for i := range chains {
		chain, err := approx.NewChain(ctx, r.Graph, rng)
		if err != nil {
			return nil, err
		}
		chains[i] = chain
	}
	return func(_ context.Context, gradient [][]float64) (float64, error) {
		r.Refresh()
		for _, chain := range chains {
			chain.Sweep()
			for t := range gradient {
				gradient[t][r.FullCell(t, chain.States)] += scale / float64(n)
			}
		}
		return 0, nil
	}, nil
}

// negatedScore is the clamped phase of examples that hide nothing.
func negatedScore(g *factor.Graph, complete []*observation) loss {
	counts := g.PerCell()
	for _, obs := range complete {
		for t := range counts {
			counts[t][g.Cell(t, obs.states)] += obs.count
		}
	}
	return func(_ context.Context, gradient [][]float64) (float64, error) {
		value := 0.0
		for t := range counts {
			for cell, count := range counts[t] {
				if count > 0 {
					value -= count * g.Tables[t].Log[cell]
					gradient[t][cell] -= count
				}
			}
		}
		return value, nil
	}
}

// pseudoLikelihood is −Σ log p(variable | all others).
func pseudoLikelihood(g *factor.Graph, complete []*observation) loss {
	return func(_ context.Context, gradient [][]float64) (float64, error) {
		value := 0.0
		var local []float64
		for _, obs := range complete {
			for v, state := range obs.states {
				local = g.Local(local, v, obs.states)
				score := local[state]
				logZ := factor.Softmax(local)
				value += obs.count * (logZ - score)
				local[state]--
				for _, l := range g.OfVar[v] {
					row := gradient[l.Table][g.Cell(l.Table, obs.states)-state*l.Stride:]
					for s, derivative := range local {
						row[s*l.Stride] += obs.count * derivative
					}
				}
			}
		}
		return value, nil
	}
}
