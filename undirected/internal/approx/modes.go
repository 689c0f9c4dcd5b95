package approx

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/chaintag/chaintag/undirected/internal/factor"
)

// ConditionalModes climbs from a greedy state to one that no change of a single
// variable improves.
func ConditionalModes(ctx context.Context, g *factor.Graph, s Settings) (Estimate, error) {
	states, err := greedyState(ctx, g)
	if err != nil {
		return Estimate{}, err
	}
	s.Tolerance = 0
	e, err := iterate(ctx, s, func() float64 { return float64(icmSweep(g, states)) })
	e.Best = states
	return e, err
}

// localSearch repeats icmSweep until no variable moves.
func localSearch(ctx context.Context, g *factor.Graph, states []int) error {
	for ctx.Err() == nil {
		moved := icmSweep(g, states)
		if moved == 0 {
			break
		}
	}
	return ctx.Err()
}

// icmSweep gives each variable in turn its best state, and counts those that moved.
func icmSweep(g *factor.Graph, states []int) int {
	const margin = 1e-12 // so that rounding cannot make ties cycle
	moved := 0
	var scores []float64
	for v, state := range states {
		scores = g.Local(scores, v, states)
		if best := floats.MaxIdx(scores); scores[best] > scores[state]+margin {
			states[v] = best
			moved++
		}
	}
	return moved
}
