package approx

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/chaintag/chaintag/undirected/internal/factor"
)

// MeanField fits a product q of marginals, one variable at a time. Its LogZ is
// the lower bound E[log ψ] + H(q).
func MeanField(ctx context.Context, g *factor.Graph, s Settings) (Estimate, error) {
	// The bound is finite only while q gives no weight to a zero potential. That
	// holds at a possible state, and each update keeps it so.
	greedy, err := greedyState(ctx, g)
	if err != nil {
		return Estimate{}, err
	}
	best, err := coordinateAscent(ctx, g, s, greedy)
	if err != nil {
		return best, err
	}
	// The bound has many local maxima, and a few sweeps of max-product often
	// start near a higher one.
	guess, err := MaxProduct(ctx, g, Settings{Iterations: 20, Damping: 0.5, Report: func(int, float64) {}})
	if err != nil {
		return best, ctx.Err()
	}
	other, err := coordinateAscent(ctx, g, s, guess.Best)
	if other.LogZ > best.LogZ {
		best = other
	}
	return best, err
}

// coordinateAscent raises the bound from a q that is certain of one state.
func coordinateAscent(ctx context.Context, g *factor.Graph, s Settings, start []int) (Estimate, error) {
	q := g.PerState()
	for v, state := range start {
		q[v][state] = 1
	}
	e, err := iterate(ctx, s, func() float64 {
		change := 0.0
		for v := range q {
			next := make([]float64, g.Card[v])
			for _, l := range g.OfVar[v] {
				expectedLog(g, q, l.Table, v, func(cell int, x float64) { next[l.State(cell)] += x })
			}
			factor.Softmax(next)
			change = max(change, floats.Distance(next, q[v], math.Inf(1)))
			q[v] = next
		}
		return change
	})
	for t := range g.Tables {
		expectedLog(g, q, t, factor.Free, func(_ int, x float64) { e.LogZ += x })
	}
	for _, marginal := range q {
		e.LogZ += stat.Entropy(marginal)
	}
	e.Marginals = q
	return e, err
}

// expectedLog passes to add the log potential of each cell of table t, times
// the probability under q of the cell's states other than that of skip.
func expectedLog(g *factor.Graph, q [][]float64, t, skip int, add func(cell int, x float64)) {
	links := g.OfTable[t]
	for cell, x := range g.Tables[t].Log {
		if slices.ContainsFunc(links, func(l factor.Link) bool { return l.Var != skip && q[l.Var][l.State(cell)] == 0 }) {
			continue
		}
		for _, l := range links {
			if l.Var != skip {
				x *= q[l.Var][l.State(cell)]
			}
		}
		add(cell, x)
	}
}
