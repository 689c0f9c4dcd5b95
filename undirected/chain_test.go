package undirected

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/crf"
)

func TestWorkedChain(t *testing.T) {
	var m Model
	for _, scores := range [][]float64{{1, 0}, {0, 0.5}, {0.2, 0.3}} {
		m.AddEnergy([]float64{-scores[0], -scores[1]}, m.AddVariable("", 2))
	}
	transitions := []float64{0.5, -0.5, 0, 1}
	for i, value := range transitions {
		w := &Weight{value}
		m.AddIndicator(w, 1, map[Var]int{0: i / 2, 1: i % 2})
		m.AddIndicator(w, 1, map[Var]int{1: i / 2, 2: i % 2})
	}
	got, err := m.Marginals(t.Context(), nil, Options{})
	require.NoError(t, err)
	require.InDelta(t, 3.926708, got.LogZ, 1e-6)
	require.InDeltaSlice(t, []float64{0.487805, 0.693991, 0.609126}, []float64{got.P[0][1], got.P[1][1], got.P[2][1]}, 1e-6)
	for i, want := range []float64{0.250185, 0.262010, 0.055824, 0.431981} {
		pair, err := m.LogZ(t.Context(), Evidence{0: i / 2, 1: i % 2}, Options{})
		require.NoError(t, err)
		require.InDelta(t, want, math.Exp(pair.LogZ-got.LogZ), 1e-6)
	}
	best, err := m.MostProbable(t.Context(), nil, Options{})
	require.NoError(t, err)
	require.Equal(t, []int{1, 1, 1}, best.States)
	require.InDelta(t, 2.8, best.LogScore, 1e-12)

	value, gradient := evaluateAt(t, []Example{{&m, []int{0, 1, 1}}}, FitOptions{C2: 0.5}, transitions...)
	require.InDelta(t, 1.626708+0.5*(0.25+0.25+1), value, 1e-6)
	require.InDeltaSlice(t, []float64{0.967742, -1.149538, 0.229141, 0.952655}, gradient, 1e-6)
}

func TestFitAgreesWithTheChainCRF(t *testing.T) {
	const labels, attributes, c2 = 3, 4, 0.5
	weights := map[crf.Weight]*Weight{} // by everything but the value
	weight := func(attribute, previous, label int) *Weight {
		key := crf.Weight{Attribute: attribute, Previous: previous, Label: label}
		if weights[key] == nil {
			weights[key] = new(Weight)
		}
		return weights[key]
	}
	dataset, err := crf.NewDataset(labels, nil)
	require.NoError(t, err)
	var examples []Example
	for rng := newRand(1); len(examples) < 40; {
		e := Example{Model: new(Model)}
		var items []crf.Item
		for range 1 + rng.IntN(6) {
			v, attribute, value := e.Model.AddVariable("", labels), rng.IntN(attributes), rng.Float32()+0.5
			gold := (attribute + rng.IntN(2)) % labels
			e.States = append(e.States, gold)
			items = append(items, crf.Item{Attributes: []crf.Attribute{{ID: int32(attribute), Value: value}}, Labels: []int{gold}})
			for label := range labels {
				e.Model.AddIndicator(weight(attribute, crf.None, label), float64(value), map[Var]int{v: label})
				for previous := 0; v > 0 && previous < labels; previous++ {
					e.Model.AddIndicator(weight(crf.None, previous, label), 1, map[Var]int{v - 1: previous, v: label})
				}
			}
		}
		require.NoError(t, dataset.Add(items, 1))
		examples = append(examples, e)
	}
	chain, want, err := crf.Train(t.Context(), dataset, crf.Options{C2: c2, DenseCount: 1, Tolerance: 1e-9})
	require.NoError(t, err)
	got, err := Fit(t.Context(), examples, FitOptions{C2: c2})
	require.NoError(t, err)
	require.InDelta(t, want.Objective, got.Objective, 1e-3)
	require.Len(t, weights, want.NonZero)
	for w := range chain.Weights() {
		require.InDelta(t, w.Value, weight(w.Attribute, w.Previous, w.Label).Value, 5e-3, "%+v", w)
	}
}
