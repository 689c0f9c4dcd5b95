package boltzmann_test

import (
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/chaintag/chaintag/undirected"
	"github.com/chaintag/chaintag/undirected/boltzmann"
)

// A file holds the whole machine, so loading it needs no sizes.
func ExampleMachine_Save() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, "machine.weights")

	m, err := boltzmann.New(3, 2, boltzmann.Options{})
	if err != nil {
		log.Fatal(err)
	}
	if err := m.Save(path); err != nil {
		log.Fatal(err)
	}
	loaded, err := boltzmann.Load(path)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(loaded.Visible, len(loaded.Bias), mat.Equal(loaded.Weights, m.Weights))
	// Output: 3 5 true
}

func marginals(t *testing.T, m *boltzmann.Machine) undirected.Marginals {
	t.Helper()
	model, err := m.Model()
	require.NoError(t, err)
	got, err := model.Marginals(t.Context(), nil, undirected.Options{})
	require.NoError(t, err)
	return got
}

func TestLoadedMachineIsTheSame(t *testing.T) {
	path := filepath.Join(t.TempDir(), "machine")
	for seed := range uint64(12) {
		m, err := boltzmann.New(3, int(seed), boltzmann.Options{Restricted: seed%2 == 1, Seed: seed})
		require.NoError(t, err)
		_, err = m.Train(t.Context(), evenParity[:3], undirected.FitOptions{MaxIterations: 3})
		require.NoError(t, err)
		require.NoError(t, m.Save(path))
		loaded, err := boltzmann.Load(path)
		require.NoError(t, err)
		require.Equal(t, m, loaded, "seed %d", seed)
		require.Equal(t, marginals(t, m), marginals(t, loaded), "seed %d", seed)
		require.Equal(t, probability(t, m, evenParity...), probability(t, loaded, evenParity...), "seed %d", seed)

		saved, err := os.ReadFile(path)
		require.NoError(t, err)
		again, err := loaded.MarshalBinary()
		require.NoError(t, err)
		require.Equal(t, saved, again, "seed %d", seed)
	}
}

func TestVersion1KeepsOpening(t *testing.T) {
	data, err := os.ReadFile("testdata/v1.weights")
	require.NoError(t, err)
	m, err := boltzmann.Parse(data)
	require.NoError(t, err)
	require.Equal(t, worked().Visible, m.Visible)
	require.Equal(t, worked().Bias, m.Bias)
	require.True(t, mat.Equal(worked().Weights, m.Weights))
}

func TestDamagedFilesAreRefused(t *testing.T) {
	data, err := os.ReadFile("testdata/v1.weights")
	require.NoError(t, err)
	for i := range data {
		_, err := boltzmann.Parse(data[:i])
		require.Error(t, err, "cut at byte %d", i)
		changed := slices.Clone(data)
		changed[i] ^= 1
		_, err = boltzmann.Parse(changed)
		require.Error(t, err, "byte %d changed", i)
	}
	path := filepath.Join(t.TempDir(), "machine")
	require.NoError(t, os.WriteFile(path, data[:len(data)-1], 0o600))
	_, err = boltzmann.Load(path)
	require.ErrorContains(t, err, path+": the weights file is damaged")
}

func TestOtherWeightsAreNoMachine(t *testing.T) {
	onlyBiases := undirected.Weights{}
	for i := range 10_000 {
		onlyBiases[fmt.Sprint("v", i)] = new(undirected.Weight)
	}
	path := filepath.Join(t.TempDir(), "weights")
	for want, ws := range map[string]undirected.Weights{
		"they name no unit":               {"agree": {}},
		"there are 4, and 2 units have 3": {"v0": {}, "h0": {}, "v0-h0": {}, "agree": {}},
		`they lack "v0-h0"`:               {"v0": {}, "h0": {}, "h0-v0": {}},
		"10000 units have 50005000":       onlyBiases,
	} {
		require.NoError(t, ws.Save(path))
		_, err := boltzmann.Load(path)
		require.ErrorContains(t, err, path+": the weights are not those of a Boltzmann machine")
		require.ErrorContains(t, err, want)
	}
}

func TestWrongMachinesAreNotSaved(t *testing.T) {
	path := filepath.Join(t.TempDir(), "machine")
	require.ErrorContains(t, new(boltzmann.Machine).Save(path), "one row of weights for each unit")
	require.ErrorContains(t, (&boltzmann.Machine{Weights: new(mat.SymDense)}).Save(path), "no units")
	m := worked()
	m.Weights.SetSym(1, 2, math.Inf(1))
	require.ErrorContains(t, m.Save(path), `weight "v1-h0" is +Inf`)
	m.Weights.SetSym(1, 1, 1)
	require.ErrorContains(t, m.Save(path), "unit 1 has a weight to itself")
	require.NoFileExists(t, path)
}
