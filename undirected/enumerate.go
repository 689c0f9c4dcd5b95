package undirected

import (
	"context"
	"errors"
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
	states := make([]int, len(g.Card))
	bestScore := factor.Impossible
	for more := true; more && ctx.Err() == nil; more = advance(states, g.Card) {
		if score := g.Score(states); score > bestScore {
			bestScore = score
			e.Best = slices.Clone(states)
		}
	}
	sum := 0.0
	for more := true; more && ctx.Err() == nil; more = advance(states, g.Card) {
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

// advance counts a joint state up by one, the last variable being the lowest
// digit. After the last state it returns false, and is back at the first.
func advance(states, card []int) bool {
	for v := len(card) - 1; v >= 0; v-- {
		states[v]++
		if states[v] < card[v] {
			return true
		}
		states[v] = 0
	}
	return false
}
