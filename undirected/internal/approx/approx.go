// Package approx does approximate inference. It takes reduced graphs, in which
// every state has a positive cell in each of its tables.
package approx

import (
	"context"

	"github.com/chaintag/chaintag/undirected/internal/factor"
)

// Settings steer the iterative methods.
type Settings struct {
	Iterations int
	Tolerance  float64
	Damping    float64
	Seed       uint64
	Report     func(iteration int, change float64)
}

// An Estimate is what a method found. Each fills in the answers it has.
type Estimate struct {
	LogZ       float64
	Marginals  [][]float64
	Best       []int
	Samples    [][]int
	Exact      bool
	Converged  bool
	Iterations int
}

// iterate repeats sweep until the change that it returns is within tolerance.
func iterate(ctx context.Context, s Settings, sweep func() float64) (Estimate, error) {
	var e Estimate
	for e.Iterations < s.Iterations && !e.Converged && ctx.Err() == nil {
		change := sweep()
		e.Iterations++
		e.Converged = change <= s.Tolerance
		s.Report(e.Iterations, change)
	}
	return e, ctx.Err()
}

// breadthFirst lists the variables, and the tables that have any, in the order
// in which a breadth-first search meets them, and says whether it met no cycle.
func breadthFirst(g *factor.Graph) (vars, tables []int, forest bool) {
	seenVar, seenTable := make([]bool, len(g.Card)), make([]bool, len(g.Tables))
	forest = true
	for root := range g.Card {
		if seenVar[root] {
			continue
		}
		seenVar[root] = true
		vars = append(vars, root)
		for i := len(vars) - 1; i < len(vars); i++ {
			for _, l := range g.OfVar[vars[i]] {
				if seenTable[l.Table] {
					continue
				}
				seenTable[l.Table] = true
				tables = append(tables, l.Table)
				for _, u := range g.Tables[l.Table].Scope {
					if !seenVar[u] {
						seenVar[u] = true
						vars = append(vars, u)
					} else if u != l.Var {
						forest = false
					}
				}
			}
		}
	}
	return vars, tables, forest
}

// expectation returns Σ p·x, taking 0·(−Inf) as 0.
func expectation(p, x []float64) float64 {
	sum := 0.0
	for i := range p {
		if p[i] > 0 {
			sum += p[i] * x[i]
		}
	}
	return sum
}

func fill(x []float64, value float64) {
	for i := range x {
		x[i] = value
	}
}
