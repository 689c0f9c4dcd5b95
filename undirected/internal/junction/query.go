package junction

import (
	"context"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/chaintag/chaintag/undirected/internal/factor"
)

// A Posterior holds all the marginals of a graph.
type Posterior struct {
	LogZ   float64
	Vars   [][]float64
	Tables [][]float64
}

// LogZ returns the log of the sum over all joint states.
func (t *Tree) LogZ(ctx context.Context) (float64, error) {
	p, err := t.collect(ctx, scaled)
	return p.logZ, err
}

// Posterior returns the marginals of every variable and every table.
func (t *Tree) Posterior(ctx context.Context) (Posterior, error) {
	p, err := t.collect(ctx, scaled)
	if err != nil {
		return Posterior{}, err
	}
	vars, err := p.downward(ctx)
	if err != nil {
		return Posterior{}, err
	}
	tables := make([][]float64, len(t.graph.Tables))
	for id := range tables {
		tables[id] = p.data(id)
	}
	return Posterior{LogZ: p.logZ, Vars: vars, Tables: tables}, nil
}

// Best returns a joint state with the highest score.
func (t *Tree) Best(ctx context.Context) ([]int, error) {
	p, err := t.collect(ctx, logMax)
	if err != nil {
		return nil, err
	}
	return p.traceback(floats.MaxIdx), nil
}

// Sample returns n independent joint states.
func (t *Tree) Sample(ctx context.Context, n int, rng *rand.Rand) ([][]int, error) {
	p, err := t.collect(ctx, scaled)
	if err != nil {
		return nil, err
	}
	var samples [][]int
	for len(samples) < n && ctx.Err() == nil {
		samples = append(samples, p.traceback(func(scores []float64) int {
			factor.Softmax(scores)
			return factor.Draw(scores, rng)
		}))
	}
	return samples, ctx.Err()
}
