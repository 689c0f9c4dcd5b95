package elimination

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestFillAndWidthStayTrue(t *testing.T) {
	for seed := range uint64(100) {
		rng := rand.New(rand.NewPCG(seed, 0))
		card, scopes := make([]int, 12), make([][]int, 10)
		for v := range card {
			card[v] = 2 + rng.IntN(3)
		}
		for i := range scopes {
			scopes[i] = rng.Perm(len(card))[:2+rng.IntN(2)]
		}
		g := newGraph(card, scopes, true)
		for left := rng.Perm(len(card)); len(left) > 0; left = left[1:] {
			for _, v := range left {
				fill, cells := 0, card[v]
				for i, a := range g.adjacent[v] {
					cells *= card[a]
					for _, b := range g.adjacent[v][:i] {
						if !slices.Contains(g.adjacent[a], b) {
							fill += card[a] * card[b]
						}
					}
				}
				require.InDelta(t, fill, g.fill[v], 0, "seed %d", seed)
				require.InEpsilon(t, cells, math.Exp2(g.width[v]), 1e-9, "seed %d", seed)
			}
			g.eliminate(left[0])
		}
	}
}

// Min-fill alone makes cliques of about 30 here.
func TestSearchFindsTheWidthOfAShuffledGrid(t *testing.T) {
	const side = 20
	name := rand.New(rand.NewPCG(1, 0)).Perm(side * side)
	var edges [][]int
	for i := range name {
		if i%side > 0 {
			edges = append(edges, []int{name[i], name[i-1]})
		}
		if i >= side {
			edges = append(edges, []int{name[i], name[i-side]})
		}
	}
	order, ok := Search(t.Context(), slices.Repeat([]int{2}, side*side), edges, math.Inf(1))
	require.True(t, ok)
	require.ElementsMatch(t, name, order.Vars)
	for _, neighbours := range order.Neighbours {
		require.LessOrEqual(t, len(neighbours), side)
	}
}
