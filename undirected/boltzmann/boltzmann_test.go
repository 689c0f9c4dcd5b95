package boltzmann_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/chaintag/chaintag/rbm"
	"github.com/chaintag/chaintag/undirected"
	"github.com/chaintag/chaintag/undirected/boltzmann"
)

var evenParity = [][]int{{0, 0, 0}, {0, 1, 1}, {1, 0, 1}, {1, 1, 0}}

// No pair of bits says anything about parity, so it takes a hidden unit to learn it.
func Example() {
	ctx := context.Background()
	m, err := boltzmann.New(3, 2, boltzmann.Options{})
	if err != nil {
		log.Fatal(err)
	}
	even := [][]int{{0, 0, 0}, {0, 1, 1}, {1, 0, 1}, {1, 1, 0}}
	if _, err := m.Train(ctx, even, undirected.FitOptions{}); err != nil {
		log.Fatal(err)
	}
	for _, bits := range [][]int{{1, 1, 0}, {1, 1, 1}} {
		logP, err := m.LogProbability(ctx, bits)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%v %.2f\n", bits, math.Exp(logP))
	}
	// Output:
	// [1 1 0] 0.25
	// [1 1 1] 0.00
}

func worked() *boltzmann.Machine {
	return &boltzmann.Machine{
		Visible: 2,
		Bias:    []float64{0.1, -0.2, 0.3},
		Weights: mat.NewSymDense(3, []float64{0, 1, -0.5, 1, 0, 0.25, -0.5, 0.25, 0}),
	}
}

func probability(t *testing.T, m *boltzmann.Machine, rows ...[]int) (sum float64) {
	t.Helper()
	for _, visible := range rows {
		logP, err := m.LogProbability(t.Context(), visible)
		require.NoError(t, err)
		sum += math.Exp(logP)
	}
	return sum
}

func TestWorkedValues(t *testing.T) {
	m := worked()
	logZ, err := m.LogZ(t.Context())
	require.NoError(t, err)
	require.InDelta(t, 2.454703, logZ, 1e-6)
	require.InDelta(t, 0.433335, probability(t, m, []int{1, 1}), 1e-6)
	energy, err := m.Energy([]int{1, 0, 1})
	require.NoError(t, err)
	require.InDelta(t, 0.5-0.1-0.3, energy, 1e-12)

	const n = 10_000
	samples, err := m.Sample(t.Context(), n, undirected.Options{Method: undirected.Gibbs})
	require.NoError(t, err)
	both := 0.0
	for _, s := range samples.States {
		both += float64(s[0] * s[1])
	}
	require.InDelta(t, 0.433335, both/n, 0.02)
}

func TestParityNeedsHiddenUnits(t *testing.T) {
	learnt := func(hidden int, seed uint64, opts undirected.FitOptions) float64 {
		m, err := boltzmann.New(3, hidden, boltzmann.Options{Seed: seed})
		require.NoError(t, err)
		_, err = m.Train(t.Context(), evenParity, opts)
		require.NoError(t, err)
		return probability(t, m, evenParity...)
	}
	require.InDelta(t, 0.5, learnt(0, 0, undirected.FitOptions{}), 1e-4)
	for seed := range uint64(3) {
		require.Greater(t, learnt(3, seed, undirected.FitOptions{}), 0.99, "seed %d", seed)
		stochastic := undirected.FitOptions{Estimator: undirected.StochasticLikelihood, MaxIterations: 2000, Seed: seed}
		require.Greater(t, learnt(3, seed, stochastic), 0.85, "seed %d", seed)
	}
}

func TestRestrictedMachineAgreesWithRBM(t *testing.T) {
	const visible, hidden = 3, 4
	m, err := boltzmann.New(visible, hidden, boltzmann.Options{Restricted: true})
	require.NoError(t, err)
	// Training must add no connection within a layer, or the two would differ.
	_, err = m.Train(t.Context(), evenParity[:3], undirected.FitOptions{C2: 0.01})
	require.NoError(t, err)
	var p rbm.Parameters
	for i, bias := range m.Bias {
		if i >= visible {
			p.HiddenBias = append(p.HiddenBias, float32(bias))
			continue
		}
		p.VisibleBias = append(p.VisibleBias, float32(bias))
		for j := range hidden {
			p.Weights = append(p.Weights, float32(m.Weights.At(i, visible+j)))
		}
	}
	twin, err := rbm.New(rbm.Spec{Kind: rbm.Binary, Visible: visible, Hidden: hidden}, p)
	require.NoError(t, err)
	want, err := twin.Score(t.Context(), &rbm.Matrix{Columns: visible, Values: make([]float32, visible)}, rbm.ScoreOptions{})
	require.NoError(t, err)
	logZ, err := m.LogZ(t.Context())
	require.NoError(t, err)
	require.InDelta(t, want.Partition.LogZ, logZ, 1e-5)
	for bits := range 1 << visible {
		v := []int{bits & 1, bits >> 1 & 1, bits >> 2}
		free, err := twin.FreeEnergy([]float32{float32(v[0]), float32(v[1]), float32(v[2])})
		require.NoError(t, err)
		require.InEpsilon(t, math.Exp(-free-want.Partition.LogZ), probability(t, m, v), 1e-4, "%v", v)
	}
}

func TestWrongInputs(t *testing.T) {
	_, err := boltzmann.New(0, 2, boltzmann.Options{})
	require.ErrorContains(t, err, "at least one visible")
	_, err = new(boltzmann.Machine).LogZ(t.Context())
	require.ErrorContains(t, err, "one row of weights for each unit")
	m := worked()
	_, err = m.Train(t.Context(), [][]int{{0, 1}, {1}}, undirected.FitOptions{})
	require.ErrorContains(t, err, "example 1: got 1 states; give 2")
	_, err = m.LogProbability(t.Context(), []int{0, 2})
	require.ErrorContains(t, err, `variable "v1" has no state 2`)
	m.Weights.SetSym(1, 1, 1)
	_, err = m.Energy([]int{0, 0, 0})
	require.ErrorContains(t, err, "unit 1 has a weight to itself")
}
