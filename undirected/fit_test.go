package undirected

import (
	"context"
	"math"
	"testing"

	"github.com/stretchr/testify/require"
)

var agree = []float64{1, 0, 0, 1}

func evaluateAt(t *testing.T, examples []Example, opts FitOptions, x ...float64) (float64, []float64) {
	t.Helper()
	o, err := newObjective(t.Context(), examples, opts)
	require.NoError(t, err)
	gradient := make([]float64, len(x))
	value, err := o.evaluate(t.Context(), x, gradient)
	require.NoError(t, err)
	return value, gradient
}

func TestObjectivesOfTheRing(t *testing.T) {
	m := ring()
	m.AddFeature(new(Weight), agree, 0, 1) // on top of the fixed log 3
	allEqual := []Example{{m, []int{1, 1, 1, 1}}}
	value, gradient := evaluateAt(t, allEqual, FitOptions{}, 0)
	require.InDelta(t, -math.Log(81.0/272), value, 1e-12)
	require.InDelta(t, 27.0/34-1, gradient[0], 1e-12)
	value, _ = evaluateAt(t, allEqual, FitOptions{Estimator: PseudoLikelihood}, 0)
	require.InDelta(t, -4*math.Log(0.9), value, 1e-12)
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	for seed := range uint64(60) {
		rng := newRand(seed)
		p := randomLoopy(rng, 1, 0.05)
		p.add(rng, 1, 0, 0)
		m, weights := p.model(), []*Weight{{}, {}}
		for i, scope := range p.scopes {
			for _, w := range weights {
				feature := make([]float64, len(p.energies[i]))
				for cell := range feature {
					feature[cell] = rng.NormFloat64()
				}
				m.AddFeature(w, feature, scope...)
			}
		}
		if p.solve(nil).impossible() {
			continue
		}
		opts := FitOptions{Estimator: Estimator(seed % 2), C2: 0.3}
		examples := draw(t, m, 8)
		if opts.Estimator == Likelihood {
			examples[0].States[0], examples[1].States[m.Len()-1] = Hidden, Hidden
		}
		const h = 1e-5
		a, b := rng.NormFloat64(), rng.NormFloat64()
		at := func(x ...float64) float64 {
			value, _ := evaluateAt(t, examples, opts, x...)
			return value
		}
		_, gradient := evaluateAt(t, examples, opts, a, b)
		want := []float64{(at(a+h, b) - at(a-h, b)) / (2 * h), (at(a, b+h) - at(a, b-h)) / (2 * h)}
		require.InDeltaSlice(t, want, gradient, 1e-6, "seed %d", seed)
	}
}

func draw(t *testing.T, m *Model, n int) []Example {
	t.Helper()
	samples, err := m.Sample(t.Context(), n, nil, Options{})
	require.NoError(t, err)
	var examples []Example
	for _, states := range samples.States {
		examples = append(examples, Example{m, states})
	}
	return examples
}

func TestFitRecoversWeightsFromSamples(t *testing.T) {
	across, down, field := &Weight{0.8}, &Weight{-0.5}, &Weight{0.3}
	m := lattice(3, func(m *Model, a, b Var) {
		if b == a+1 {
			m.AddFeature(across, agree, a, b)
		} else {
			m.AddFeature(down, agree, a, b)
		}
	})
	for v := range Var(9) {
		m.AddIndicator(field, 1, map[Var]int{v: 1})
	}
	examples := draw(t, m, 10_000)
	fit := func(estimator Estimator) []float64 {
		across.Value, down.Value, field.Value = 0, 0, 0
		reports := 0
		result, err := Fit(t.Context(), examples, FitOptions{Estimator: estimator, Progress: func(Progress) { reports++ }})
		require.NoError(t, err)
		require.True(t, result.Converged, "estimator %d", estimator)
		require.InDelta(t, result.Iterations, reports, 1)
		return []float64{across.Value, down.Value, field.Value}
	}
	for _, estimator := range []Estimator{Likelihood, PseudoLikelihood, StochasticLikelihood} {
		require.InDeltaSlice(t, []float64{0.8, -0.5, 0.3}, fit(estimator), 0.05, "estimator %d", estimator)
	}
	for i, e := range examples {
		e.States[i%9] = Hidden
	}
	require.InDeltaSlice(t, []float64{0.8, -0.5, 0.3}, fit(Likelihood), 0.05)
}

// Each input has a grid of its own, whose fields it sets.
func TestFitRecoversAGridCRF(t *testing.T) {
	rng, smooth, trust := newRand(1), &Weight{0.6}, &Weight{1.2}
	var examples []Example
	for i := range uint64(400) {
		m := lattice(3, func(m *Model, a, b Var) { m.AddFeature(smooth, agree, a, b) })
		for v := range Var(9) {
			m.AddIndicator(trust, rng.NormFloat64(), map[Var]int{v: 1})
		}
		labels, err := m.Sample(t.Context(), 1, nil, Options{Seed: i})
		require.NoError(t, err)
		examples = append(examples, Example{m, labels.States[0]})
	}
	for _, estimator := range []Estimator{Likelihood, PseudoLikelihood, StochasticLikelihood} {
		var got [][]float64
		for _, threads := range []int{1, 3} {
			smooth.Value, trust.Value = 0, 0
			_, err := Fit(t.Context(), examples, FitOptions{Estimator: estimator, Threads: threads, MaxIterations: 150})
			require.NoError(t, err)
			got = append(got, []float64{smooth.Value, trust.Value})
		}
		require.Equal(t, got[0], got[1])
		require.InDeltaSlice(t, []float64{0.6, 1.2}, got[0], 0.12, "estimator %d", estimator)
	}
}

func TestPenaltyBalancesTheData(t *testing.T) {
	var m Model
	w := new(Weight)
	m.AddFeature(w, []float64{0, 1}, m.AddVariable("coin", 2))
	heads := Example{&m, []int{1}}
	result, err := Fit(t.Context(), []Example{heads, heads, heads}, FitOptions{C2: 0.5})
	require.NoError(t, err)
	p := 1 / (1 + math.Exp(-w.Value))
	require.InDelta(t, 3*(1-p), w.Value, 1e-5)
	require.InDelta(t, -3*math.Log(p)+0.5*w.Value*w.Value, result.Objective, 1e-9)

	// Starting at the optimum, and with no optimum to find, it still ends well.
	for _, c2 := range []float64{0.5, 0} {
		result, err = Fit(t.Context(), []Example{heads, heads, heads}, FitOptions{C2: c2})
		require.NoError(t, err)
		require.True(t, result.Converged)
	}
}

func TestFitErrorsLeaveTheWeights(t *testing.T) {
	m, w := ring(), &Weight{0.25}
	m.AddFeature(w, agree, 0, 1)
	m.AddTable([]float64{1, 1, 1, 0}, 2, 3)
	good := Example{m, []int{0, 1, 0, 0}}
	for message, c := range map[string]struct {
		Example
		FitOptions
	}{
		"example 1 has no model":                {},
		"example 1: got 1 states; give 4":       {Example: Example{m, []int{0}}},
		"example 1 meets a zero potential":      {Example: Example{m, []int{0, 0, 1, 1}}},
		"example 1: every state has":            {Example: Example{m, []int{Hidden, 0, 1, 1}}},
		"example 1 has hidden states":           {Example{m, []int{Hidden, 0, 0, 0}}, FitOptions{Estimator: PseudoLikelihood}},
		"or use the estimator PseudoLikelihood": {good, FitOptions{MemoryLimit: 8}},
		"an option of Fit is -1":                {good, FitOptions{C2: -1}},
		"there is no estimator 7":               {good, FitOptions{Estimator: 7}},
	} {
		_, err := Fit(t.Context(), []Example{good, c.Example}, c.FitOptions)
		require.ErrorContains(t, err, message)
	}
	_, err := Fit(t.Context(), nil, FitOptions{})
	require.ErrorContains(t, err, "nothing to fit")

	for _, estimator := range []Estimator{Likelihood, PseudoLikelihood, StochasticLikelihood} {
		ctx, cancel := context.WithCancel(t.Context())
		_, err = Fit(ctx, []Example{good}, FitOptions{Estimator: estimator, Progress: func(Progress) { cancel() }})
		require.ErrorIs(t, err, context.Canceled)
		require.Equal(t, Weight{0.25}, *w)
	}
}
