package undirected

import (
	"context"
	"errors"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/chaintag/chaintag/undirected/internal/approx"
	"github.com/chaintag/chaintag/undirected/internal/factor"
)

const maxEnumerated = 1 << 26

// enumerate finds the best state, log Z and the marginals by their definitions.
func enumerate(ctx context.Context, g *factor.Graph) (approx.Estimate, error) {
	e := approx.Estimate{Marginals: g.PerState()}
	count := 1
	for _, card := range g.Card {
		count *= card
		if count > maxEnumerated {
			return e, errors.New("the model has more than 2²⁶ joint states to enumerate; use the method junction-tree")
		}
	}
	bestScore := factor.Impossible
	for states := range jointStates(ctx, g.Card) {
		if score := g.Score(states); score > bestScore {
			bestScore = score
			e.Best = slices.Clone(states)
		}
	}
	sum := 0.0
	for states := range jointStates(ctx, g.Card) {
		weight := math.Exp(g.Score(states) - bestScore)
		sum += weight
		for v, s := range states {
			e.Marginals[v][s] += weight
		}
	}
	if ctx.Err() == nil && bestScore == factor.Impossible {
		return e, ErrImpossible
	}
	for _, marginal := range e.Marginals {
		floats.Scale(1/sum, marginal)
	}
	e.LogZ = bestScore + math.Log(sum)
	return e, ctx.Err()
}

// jointStates yields every joint state in one slice, until ctx ends.
func jointStates(ctx context.Context, card []int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		states := make([]int, len(card))
		for ctx.Err() == nil {
			if !yield(states) {
				return
			}
			// Count up by one, the last variable being the lowest digit.
			v := len(card) - 1
			for ; v >= 0 && states[v] == card[v]-1; v-- {
				states[v] = 0
			}
			if v < 0 {
				return
			}
			states[v]++
		}
	}
}
