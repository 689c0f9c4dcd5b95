package undirected

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestBeliefPropagationIsExactOnTrees(t *testing.T) {
	for seed := range uint64(400) {
		rng := newRand(seed)
		// At a scale of 0 all possible states tie, and only backtracking finds one.
		p := randomTree(rng, []float64{1, 1000, 0}[seed%3], []float64{0, 0.25}[seed%2])
		requireExact(t, p, p.randomEvidence(rng), BeliefPropagation, seed)
	}
}

func TestBetheApproximationOfTheRing(t *testing.T) {
	m := ring()
	got, err := m.LogZ(t.Context(), nil, Options{Method: BeliefPropagation})
	require.NoError(t, err)
	require.InDelta(t, 256, math.Exp(got.LogZ), 1e-9)
	require.True(t, got.Converged)
	require.False(t, got.Exact)

	// The belief that A = B is the derivative of the Bethe log Z by its weight.
	const h = 1e-6
	m.AddFeature(&Weight{h}, []float64{1, 0, 0, 1}, 0, 1)
	nudged, err := m.LogZ(t.Context(), nil, Options{Method: BeliefPropagation})
	require.NoError(t, err)
	require.InDelta(t, 0.75, (nudged.LogZ-got.LogZ)/h, 1e-6)
}

func TestDampingLeavesTheFixedPoint(t *testing.T) {
	rng := newRand(1)
	m := lattice(4, func(m *Model, a, b Var) {
		m.AddEnergy([]float64{rng.Float64(), rng.Float64(), rng.Float64(), rng.Float64()}, a, b)
	})
	exact, err := m.Marginals(t.Context(), nil, Options{})
	require.NoError(t, err)
	undamped, err := m.Marginals(t.Context(), nil, Options{Method: BeliefPropagation, Damping: -1})
	require.NoError(t, err)
	reports := 0
	damped, err := m.Marginals(t.Context(), nil, Options{Method: BeliefPropagation, Damping: 0.8, Progress: func(Progress) { reports++ }})
	require.NoError(t, err)
	require.True(t, damped.Converged)
	require.Equal(t, damped.Iterations, reports)
	require.Greater(t, damped.Iterations, undamped.Iterations)
	requireMarginals(t, undamped.P, damped.P, 1e-6)
	requireMarginals(t, exact.P, damped.P, 1e-3)

	cut, err := m.Marginals(t.Context(), nil, Options{Method: BeliefPropagation, MaxIterations: 2})
	require.NoError(t, err)
	require.Equal(t, Status{Method: BeliefPropagation, Iterations: 2}, cut.Status)
}

// Whatever the zeros, an approximate method gives distributions, possible
// states and true bounds, or finds that the evidence is impossible.
func TestApproximateAnswersAreSound(t *testing.T) {
	for seed := range uint64(400) {
		rng := newRand(seed)
		p := randomLoopy(rng, []float64{1, 200}[seed%2], []float64{0, 0.2, 0.45}[seed%3])
		m, e := p.model(), p.randomEvidence(rng)
		want := p.solve(e)
		for _, method := range marginals.approximate {
			got, err := m.Marginals(t.Context(), e, Options{Method: method, MaxIterations: 30})
			if want.impossible() {
				require.ErrorIs(t, err, ErrImpossible, "seed %d, %v", seed, method)
				continue
			}
			require.NoError(t, err, "seed %d, %v", seed, method)
			for _, marginal := range got.P {
				sum := 0.0
				for _, x := range marginal {
					sum += math.Abs(x)
				}
				require.InDelta(t, 1, sum, 1e-9, "seed %d, %v", seed, method)
			}
			require.Equal(t, method != Gibbs, inRange(got.LogZ), "seed %d, %v", seed, method)
			if method == MeanField {
				require.LessOrEqual(t, got.LogZ, want.logZ+1e-9, "seed %d", seed)
			}
		}
		for _, method := range mostProbable.approximate {
			got, err := m.MostProbable(t.Context(), e, Options{Method: method, MaxIterations: 30})
			if want.impossible() {
				require.ErrorIs(t, err, ErrImpossible, "seed %d, %v", seed, method)
				continue
			}
			require.NoError(t, err, "seed %d, %v", seed, method)
			requireLocalMaximum(t, p, e, got)
		}
	}
}

func requireLocalMaximum(t *testing.T, p *referenceModel, e Evidence, got Assignment) {
	t.Helper()
	require.True(t, inRange(got.LogScore))
	require.InDelta(t, p.score(got.States, e), got.LogScore, 1e-9)
	for v, card := range p.card {
		other := slices.Clone(got.States)
		for s := range card {
			other[v] = s
			require.LessOrEqual(t, p.score(other, e), got.LogScore+1e-9)
		}
	}
}

// No two of three binary variables may agree: no factor alone shows that.
func TestContradictionAroundALoop(t *testing.T) {
	p := &referenceModel{card: []int{2, 2, 2}}
	for v := range Var(3) {
		p.scopes = append(p.scopes, []Var{v, (v + 1) % 3})
		p.energies = append(p.energies, []float64{math.Inf(1), 0, 0, math.Inf(1)})
	}
	for _, method := range slices.Concat(marginals.exact, marginals.approximate) {
		_, err := p.model().Marginals(t.Context(), nil, Options{Method: method})
		require.ErrorIs(t, err, ErrImpossible, "%v", method)
	}
}

func TestMeanFieldReachesItsFixedPoint(t *testing.T) {
	const field, coupling = 0.3, 0.4
	var m Model
	for v := range Var(4) {
		m.AddVariable("", 2)
		m.AddEnergy([]float64{field, -field}, v)
	}
	for v := range Var(4) {
		m.AddEnergy([]float64{-coupling, coupling, coupling, -coupling}, v, (v+1)%4)
	}
	got, err := m.Marginals(t.Context(), nil, Options{Method: MeanField})
	require.NoError(t, err)
	require.True(t, got.Converged)
	q := got.P[0]
	spin, entropy := q[1]-q[0], -q[0]*math.Log(q[0])-q[1]*math.Log(q[1])
	require.InDelta(t, math.Tanh(field+2*coupling*spin), spin, 1e-7)
	require.InDelta(t, 4*(field*spin+coupling*spin*spin+entropy), got.LogZ, 1e-7)
}

func TestGibbsMarginals(t *testing.T) {
	for seed := range uint64(10) {
		p := randomLoopy(newRand(seed), 0.5, 0)
		opts := Options{Method: Gibbs, Seed: seed}
		got, err := p.model().Marginals(t.Context(), nil, opts)
		require.NoError(t, err)
		require.True(t, got.Converged)
		requireMarginals(t, p.solve(nil).marginals, got.P, 0.02, "seed %d", seed)
		again, err := p.model().Marginals(t.Context(), nil, opts)
		require.NoError(t, err)
		require.Equal(t, got.P, again.P)
	}
}

func TestGibbsReportsStuckChains(t *testing.T) {
	var m Model
	for range 10 {
		m.AddTable([]float64{1, 0, 0, 1}, m.AddVariable("", 2), m.AddVariable("", 2))
	}
	got, err := m.Marginals(t.Context(), nil, Options{Method: Gibbs, MaxIterations: 50})
	require.NoError(t, err)
	require.False(t, got.Converged)
}
