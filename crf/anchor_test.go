package crf

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestGradientOfAChangeAgainstFiniteDifferences(t *testing.T) {
	for seed := range uint64(6) {
		d, rng := randomData(t, seed, 10), rand.New(rand.NewPCG(seed, 3))
		f, list := compile(t, d.Dataset, Options{DenseCount: 1})
		random := func(n int) (x []float32) {
			for range n {
				x = append(x, float32(rng.IntN(65)-32)/32)
			}
			return x
		}
		anchor := newAnchorMap(&Anchor{Freedom: random(d.labels), Groups: [][]int{{0, 1}}}, f.layout, random(len(f.cells)))
		change, gradient := random(len(f.cells)), make([]float32, len(f.cells))
		f.loss(anchor.weightsAt(change), gradient)
		anchor.pullBack(gradient)
		for i := range change {
			const h = 1. / 256
			up, down := slices.Clone(change), slices.Clone(change)
			up[i], down[i] = change[i]+h, change[i]-h
			want := (d.loss(list(anchor.weightsAt(up))) - d.loss(list(anchor.weightsAt(down)))) / (2 * h)
			require.InDelta(t, want, gradient[i], 2e-3, "seed %d, weight %d", seed, i)
		}
	}
}

func TestAnchorPullsTowardsTheStart(t *testing.T) {
	start, err := NewModel(3, nil, slices.Values([]Weight{{0, None, 1, 2}, {0, None, 2, -1}}))
	require.NoError(t, err)
	d := echo(t, 0) // which says label 0
	weightsAfter := func(o Options) map[int]float32 {
		o.Start = start
		m, _ := train(t, d, o)
		weights := map[int]float32{}
		for w := range m.WeightsOf(0) {
			weights[w.Label] = w.Value
		}
		return weights
	}
	require.InDelta(t, 0, weightsAfter(Options{C2: 1e4})[1], 1e-3)
	require.InDelta(t, 2, weightsAfter(Options{C2: 1e4, Anchor: &Anchor{}})[1], 1e-3)

	moved := weightsAfter(Options{C2: 0.01, Anchor: &Anchor{Freedom: []float32{1, 0, 1}}})
	require.Equal(t, float32(2), moved[1], "a label without freedom stays")
	require.Greater(t, moved[0], moved[1])
}
