// Package elimination looks for a cheap order in which to sum out variables.
package elimination

import (
	"context"
	"math"
	"math/rand/v2"
)

// An Order is a sequence in which to eliminate all variables.
type Order struct {
	Vars       []int
	Neighbours [][]int // of Vars[i] when its turn comes; with it they form a clique
	Cost       float64 // the cells in all those cliques
}

const (
	// cellsPerStep weighs searching against what it can save: the search stops
	// once its steps, times this, exceed the cost of the best order.
	cellsPerStep = 100
	// maxSteps ends the search after about a second, whatever the best order costs.
	maxSteps = 5e7
)

// MinFill returns the order that always adds the fewest edges. Variable v has
// card[v] states, and each scope is a clique.
func MinFill(card []int, scopes [][]int) Order {
	g := newGraph(card, scopes, false)
	order, _ := greedy(context.Background(), g, func(v int) float64 { return g.fill[v] }, math.Inf(1))
	return order
}

// Search tries more orders the more they cost, and returns the cheapest.
// It returns false if all cost more than ceiling, or if ctx ended first.
func Search(ctx context.Context, card []int, scopes [][]int, ceiling float64) (Order, bool) {
	best, found := Order{Cost: ceiling}, false
	steps := 0.0
	for trial := 0; ctx.Err() == nil; trial++ {
		weighted := trial%2 == 0
		g := newGraph(card, scopes, weighted)
		order, ok := greedy(ctx, g, heuristic(g, trial), best.Cost)
		if ok {
			best, found = order, true
		}
		steps += g.work + float64(len(card)) + 1
		if steps*cellsPerStep > best.Cost || (steps > maxSteps && trial >= firstRandomTrial) {
			break
		}
	}
	return best, found
}

// The trials, in turn.
const (
	minFill = iota
	breadthFirst
	asNumbered
	smallestClique
	firstRandomTrial
)

// heuristic returns the priority by which a trial picks the next variable.
func heuristic(g *graph, trial int) func(v int) float64 {
	// A variable whose neighbours are a clique already adds no edge, so it goes first.
	simplicialOr := func(rank func(v int) float64) func(v int) float64 {
		return func(v int) float64 {
			if g.fill[v] == 0 {
				return -1
			}
			return rank(v)
		}
	}
	switch trial {
	case minFill:
		return func(v int) float64 { return g.fill[v] }
	case breadthFirst:
		rank := g.cuthillMcKee()
		return simplicialOr(func(v int) float64 { return rank[v] })
	case asNumbered:
		return simplicialOr(func(v int) float64 { return float64(v) })
	case smallestClique:
		return simplicialOr(func(v int) float64 { return g.width[v] })
	}
	// Later trials are min-fill with noise, and half of them divide by the degree.
	rng := rand.New(rand.NewPCG(uint64(trial), 0))
	amplitude := rng.Float64()
	noise := make([]float64, len(g.fill))
	for v := range noise {
		noise[v] = 1 + amplitude*rng.Float64()
	}
	if trial%4 < 2 {
		return func(v int) float64 { return noise[v] * g.fill[v] }
	}
	return func(v int) float64 { return noise[v] * g.fill[v] / (1 + g.degree[v]) }
}

// greedy eliminates by priority, and gives up once the cost passes ceiling.
func greedy(ctx context.Context, g *graph, priority func(v int) float64, ceiling float64) (Order, bool) {
	var order Order
	q := newQueue(len(g.adjacent), priority)
	for q.Len() > 0 {
		v := q.take()
		order.Cost += math.Exp2(g.width[v])
		if order.Cost > ceiling || ctx.Err() != nil {
			return Order{}, false
		}
		order.Vars = append(order.Vars, v)
		order.Neighbours = append(order.Neighbours, g.eliminate(v))
		for _, u := range g.touched {
			q.update(u, priority(u))
		}
	}
	return order, true
}
