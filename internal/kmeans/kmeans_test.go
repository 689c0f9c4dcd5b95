package kmeans

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestClusterFindsDirectionsWhateverTheLength(t *testing.T) {
	const dimensions = 5
	rng := rand.New(rand.NewPCG(1, 1))
	var (
		vectors []float32
		want    []int
	)
	for i := range 300 {
		length := 1 + 50*rng.Float64()
		for d := range dimensions {
			x := 0.01 * rng.NormFloat64()
			if d == i%dimensions {
				x++
			}
			vectors = append(vectors, float32(length*x))
		}
		want = append(want, i%dimensions)
	}
	levels := Cluster(vectors, dimensions, []int{dimensions, 40}, Options{Threads: 1})
	require.Equal(t, want, levels[0])
	again := Cluster(vectors, dimensions, []int{dimensions, 40}, Options{Threads: 3})
	require.Equal(t, levels, again)
}

func TestClusterLeavesOutLevelsThatAddNothing(t *testing.T) {
	levels := Cluster([]float32{2, 1, -1, 3}, 1, []int{2, 3, 100}, Options{})
	require.Equal(t, [][]int{{0, 0, 1, 0}}, levels)
}
