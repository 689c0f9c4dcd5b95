package undirected

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/internal/container"
)

// randomFields returns n grids that share their weights, and whose features
// depend on the seed. One is a Markov random field; more are a conditional one.
func randomFields(seed uint64, n int) ([]*Model, Weights) {
	rng, ws := newRand(seed), Weights{"tied": {}}
	for v := range 4 {
		ws[fmt.Sprint("input ", v)] = new(Weight)
	}
	models := make([]*Model, n)
	for i := range models {
		models[i] = lattice(2, func(m *Model, a, b Var) { m.AddFeature(ws["tied"], agree, a, b) })
		for v := range 4 {
			models[i].AddIndicator(ws[fmt.Sprint("input ", v)], rng.NormFloat64(), map[Var]int{Var(v): 1})
		}
	}
	return models, ws
}

// marginalsAndScores returns the marginals of each model, and its score at every state.
func marginalsAndScores(t *testing.T, models []*Model) (all [][]float64) {
	t.Helper()
	for _, m := range models {
		got, err := m.Marginals(t.Context(), nil, Options{})
		require.NoError(t, err)
		all = append(all, got.P...)
		for _, states := range allStates(m.card) {
			score, err := m.LogScore(states)
			require.NoError(t, err)
			all = append(all, []float64{score})
		}
	}
	return all
}

func TestLoadedWeightsGiveTheSameAnswers(t *testing.T) {
	path := filepath.Join(t.TempDir(), "weights")
	for seed := range uint64(12) {
		n := 1 + int(seed%3)
		fitted, ws := randomFields(seed, n)
		var examples []Example
		for _, m := range fitted {
			examples = append(examples, draw(t, m, 5)...)
		}
		_, err := Fit(t.Context(), examples, FitOptions{C2: 0.1})
		require.NoError(t, err)
		require.NoError(t, ws.Save(path))

		rebuilt, fresh := randomFields(seed, n)
		require.NotEqual(t, marginalsAndScores(t, fitted), marginalsAndScores(t, rebuilt), "seed %d", seed)
		saved, err := LoadWeights(path)
		require.NoError(t, err)
		require.NoError(t, fresh.Set(saved))
		require.Equal(t, marginalsAndScores(t, fitted), marginalsAndScores(t, rebuilt), "seed %d", seed)
	}
}

func TestEqualWeightsGiveEqualBytes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "weights")
	for _, n := range []int{0, 1, 1000} {
		rng, ws := newRand(uint64(n)), Weights{}
		for i := range n {
			ws[fmt.Sprintf("\xff\n%d", i)] = &Weight{rng.NormFloat64() * math.Pow10(rng.IntN(400)-320)}
		}
		require.NoError(t, ws.Save(path))
		loaded, err := LoadWeights(path)
		require.NoError(t, err)
		require.Equal(t, ws, loaded)
		again, err := loaded.MarshalBinary()
		require.NoError(t, err)
		require.Equal(t, contents(t, path), again)
	}
}

func contents(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

func TestVersion1KeepsOpening(t *testing.T) {
	ws, err := LoadWeights("testdata/v1.weights")
	require.NoError(t, err)
	require.Equal(t, Weights{"agree": {0.5}, "word=good": {2}, "word=naïve": {-1.3}}, ws)
}

func TestEveryCutAndFlipIsRefused(t *testing.T) {
	data := contents(t, "testdata/v1.weights")
	const mend = "; (copy or make it again|give a file saved by|upgrade chaintag)"
	for i := range data {
		_, err := ParseWeights(data[:i])
		require.Regexp(t, mend, err, "cut at byte %d", i)
		for bit := range 8 {
			changed := slices.Clone(data)
			changed[i] ^= 1 << bit
			_, err := ParseWeights(changed)
			require.Regexp(t, mend, err, "byte %d, bit %d", i, bit)
		}
	}
}

func TestWrongFilesWithRightChecksums(t *testing.T) {
	file := func(f container.Format, count int, value float64, names ...string) []byte {
		w := f.NewWriter()
		w.Int(count)
		for _, name := range names {
			w.Text(name)
			w.Float64(value)
		}
		return w.Finish()
	}
	path := filepath.Join(t.TempDir(), "weights")
	for want, data := range map[string][]byte{
		"not a chaintag weights file":     []byte("MARKOV 1 2 0"),
		`kind "RBMM", not a weights file`: file(container.Format{Kind: "RBMM", Version: 1}, 0, 0),
		"upgrade chaintag":                file(container.Format{Kind: format.Kind, Version: format.Version + 1}, 0, 0),
		"a list runs past its end":        file(format, math.MaxInt32, 1, "a"),
		"10 bytes too many":               file(format, 1, 1, "a", "b"),
		`two weights named "a"`:           file(format, 2, 1, "a", "a"),
		"not finite":                      file(format, 1, math.NaN(), "a"),
		`weight "a" is 1e+101`:            file(format, 1, 1e101, "a"),
	} {
		require.NoError(t, os.WriteFile(path, data, 0o600))
		_, err := LoadWeights(path)
		require.ErrorContains(t, err, want)
		require.ErrorContains(t, err, path)
	}
	_, err := LoadWeights(path + ".missing")
	require.ErrorIs(t, err, os.ErrNotExist)
}

func TestWeightsThatDoNotFitChangeNothing(t *testing.T) {
	shared := &Weight{3}
	for want, from := range map[string]Weights{
		`no value for "b"`:                 {"a": {3}, "c": {3}},
		`it has no weight "c"`:             {"a": {3}, "b": {3}, "c": {3}},
		`weight "b" is nil`:                {"a": {3}, "b": nil},
		`"a" and "b" name the same weight`: {"a": shared, "b": shared},
	} {
		ws := Weights{"a": {1}, "b": {2}}
		require.ErrorContains(t, ws.Set(from), want)
		require.Equal(t, Weights{"a": {1}, "b": {2}}, ws)
	}
	tied := Weights{"a": shared, "b": shared}
	require.ErrorContains(t, tied.Set(Weights{"a": {1}, "b": {2}}), "name the same weight")
}

func TestRefusedSaveKeepsTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "weights")
	require.NoError(t, Weights{"a": {1}}.Save(path))
	old := contents(t, path)
	require.ErrorContains(t, Weights{"a": nil}.Save(path), `weight "a" is nil`)
	require.ErrorContains(t, Weights{"a": {math.NaN()}}.Save(path), `weight "a" is NaN`)
	require.Equal(t, old, contents(t, path))
}
