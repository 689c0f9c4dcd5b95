package mincut

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSolveFindsTheLowestEnergy(t *testing.T) {
	const nodes = 10
	for seed := range uint64(500) {
		rng := rand.New(rand.NewPCG(seed, 0))
		n := New(nodes, 0)
		var gain [nodes]int
		var charge [nodes][nodes]int // if only the first is true
		for i := range gain {
			gain[i] = rng.IntN(13) - 6
			n.Prefer(i, float64(gain[i]))
		}
		for range rng.IntN(25) {
			pair, forward, backward := rng.Perm(nodes), rng.IntN(4), rng.IntN(4)
			n.Join(pair[0], pair[1], float64(forward), float64(backward))
			charge[pair[0]][pair[1]] += forward
			charge[pair[1]][pair[0]] += backward
		}
		energy := func(label func(int) bool) (e int) {
			for i := range gain {
				if !label(i) {
					continue
				}
				e -= gain[i]
				for j := range gain {
					if !label(j) {
						e += charge[i][j]
					}
				}
			}
			return e
		}
		want := math.MaxInt
		for bits := range 1 << nodes {
			want = min(want, energy(func(i int) bool { return bits>>i&1 == 1 }))
		}
		require.NoError(t, n.Solve(t.Context()))
		require.Equal(t, want, energy(n.Label), "seed %d", seed)
	}
}
