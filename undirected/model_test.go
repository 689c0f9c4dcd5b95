package undirected

import (
	"math"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestKindsOfFactorMultiply(t *testing.T) {
	var m Model
	a, b := m.AddVariable("a", 2), m.AddVariable("b", 3)
	w := &Weight{Value: 2}
	m.AddTable([]float64{1, 2, 3, 4, 5, 6}, a, b)
	m.AddEnergy([]float64{0, 0, 7, 0, 0, 0}, b, a)
	m.AddFeature(w, []float64{0, 0, 0, 0, 0, 0.5}, a, b)
	m.AddIndicator(w, 10, map[Var]int{b: 2, a: 1})
	score := func(states ...int) float64 {
		s, err := m.LogScore(states)
		require.NoError(t, err)
		return s
	}
	require.InDelta(t, math.Log(2)-7, score(0, 1), 1e-12)
	require.InDelta(t, math.Log(6)+21, score(1, 2), 1e-12)
	w.Value = -2
	require.InDelta(t, math.Log(6)-21, score(1, 2), 1e-12)
	require.Equal(t, 3, m.States(b))
}

func TestEmptyModel(t *testing.T) {
	for _, method := range []Method{Exact, Enumeration, BeliefPropagation} {
		requireExact(t, new(referenceModel), nil, method, 0)
	}
}

func TestMistakesAreKept(t *testing.T) {
	for message, mistake := range map[string]func(*Model){
		`two variables named "A"`:          func(m *Model) { m.AddVariable("A", 2) },
		`variable "E" has 0 states`:        func(m *Model) { m.AddVariable("E", 0) },
		`a model may have 33554432 in all`: func(m *Model) { m.AddVariable("E", math.MaxInt) },
		`["A" "B"] got 1 values; give 4`:   func(m *Model) { m.AddTable([]float64{1}, 0, 1) },
		`has -1 in cell 1`:                 func(m *Model) { m.AddTable([]float64{1, -1}, 0) },
		`has NaN in cell 0`:                func(m *Model) { m.AddEnergy([]float64{math.NaN(), 0}, 0) },
		`has -Inf in cell 0`:               func(m *Model) { m.AddEnergy([]float64{math.Inf(-1), 0}, 0) },
		`there is no variable 4`:           func(m *Model) { m.AddTable([]float64{1, 1}, 4) },
		`lists variable "A" twice`:         func(m *Model) { m.AddTable([]float64{1, 1, 1, 1}, 0, 0) },
		`has a nil weight`:                 func(m *Model) { m.AddFeature(nil, []float64{0, 1}, 0) },
		`has a weight of NaN`:              func(m *Model) { m.AddFeature(&Weight{math.NaN()}, []float64{0, 1}, 0) },
		`has a feature of +Inf`:            func(m *Model) { m.AddIndicator(new(Weight), math.Inf(1), map[Var]int{0: 1}) },
		`"A" has no state 2; give 0 to 1`:  func(m *Model) { m.AddIndicator(new(Weight), 1, map[Var]int{0: 2}) },
		`has more than 268435456 cells`: func(m *Model) {
			m.AddTable(nil, m.AddVariable("", 1<<15), m.AddVariable("", 1<<15))
		},
	} {
		m := ring()
		mistake(m)
		m.AddTable([]float64{1, 2}, 3)
		_, err := m.LogZ(t.Context(), nil, Options{})
		require.ErrorContains(t, err, message)
	}
}

func TestWrongQueries(t *testing.T) {
	for message, q := range map[string]struct {
		Evidence
		Options
	}{
		`evidence: there is no variable -1`:      {Evidence: Evidence{-1: 0}},
		`evidence: variable "B" has no state -1`: {Evidence: Evidence{1: -1}},
		`method gibbs does not give log Z; use `: {Options: Options{Method: Gibbs}},
		`method Method(99) does not give`:        {Options: Options{Method: 99}},
		`the damping is 1; it must be below 1`:   {Options: Options{Damping: 1}},
		`are 0, -1 and 0; none may be negative`:  {Options: Options{MaxIterations: -1}},
	} {
		_, err := ring().LogZ(t.Context(), q.Evidence, q.Options)
		require.ErrorContains(t, err, message)
	}
	_, err := ring().LogScore([]int{0})
	require.ErrorContains(t, err, "got 1 states; give 4")
	_, err = ring().Sample(t.Context(), -1, nil, Options{})
	require.ErrorContains(t, err, "cannot draw -1 samples")
}

func TestMethodNames(t *testing.T) {
	for method := Exact; method <= ICM; method++ {
		parsed, err := ParseMethod(method.String())
		require.NoError(t, err)
		require.Equal(t, method, parsed)
	}
	_, err := ParseMethod("magic")
	require.ErrorContains(t, err, "use one of exact, auto")
}

func TestConcurrentQueries(t *testing.T) {
	m := ring()
	m.AddFeature(new(Weight), []float64{0, 1}, 0)
	var wg sync.WaitGroup
	for range 32 {
		wg.Go(func() {
			got, err := m.Marginals(t.Context(), Evidence{0: 1}, Options{})
			if assert.NoError(t, err) {
				assert.InDelta(t, 27.0/34, got.P[1][1], 1e-12)
			}
		})
	}
	wg.Wait()
}
