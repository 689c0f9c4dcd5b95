package undirected

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestPair(t *testing.T) {
	var m Model
	a, b := m.AddVariable("a", 2), m.AddVariable("b", 2)
	m.AddTable([]float64{3, 1, 1, 3}, a, b)
	for want, e := range map[float64]Evidence{8: nil, 3: {a: 1, b: 1}, 1: {a: 1, b: 0}} {
		z, err := m.LogZ(t.Context(), e, Options{})
		require.NoError(t, err)
		require.InDelta(t, want, math.Exp(z.LogZ), 1e-12)
	}
}

func TestRing(t *testing.T) {
	const a, b, c, d = 0, 1, 2, 3
	given := func(e Evidence) Marginals {
		got, err := ring().Marginals(t.Context(), e, Options{})
		require.NoError(t, err)
		return got
	}
	require.InDelta(t, 272, math.Exp(given(nil).LogZ), 1e-10)
	require.InDelta(t, 27.0/34, given(Evidence{a: 1}).P[b][1], 1e-12)
	require.InDeltaSlice(t, given(Evidence{b: 1, d: 1}).P[a], given(Evidence{b: 1, d: 1, c: 0}).P[a], 1e-12)
	require.InDeltaSlice(t, given(Evidence{a: 0, c: 0}).P[b], given(Evidence{a: 0, c: 0, d: 1}).P[b], 1e-12)
}

func TestIsingImage(t *testing.T) {
	const eta, beta, centre = 1, 0.5, 4
	m := lattice(3, func(m *Model, a, b Var) { m.AddEnergy([]float64{-beta, beta, beta, -beta}, a, b) })
	for v := range Var(9) {
		noisy := 1.0
		if v == centre {
			noisy = -1
		}
		m.AddEnergy([]float64{eta * noisy, -eta * noisy}, v)
	}
	marginals, err := m.Marginals(t.Context(), nil, Options{})
	require.NoError(t, err)
	require.InDelta(t, 13.261213, marginals.LogZ, 1e-6)
	require.InDelta(t, 0.856338, marginals.P[centre][1], 1e-6)
	for _, method := range []Method{Exact, MinCut, JunctionTree, Enumeration, BeliefPropagation, ICM, Gibbs} {
		best, err := m.MostProbable(t.Context(), nil, Options{Method: method})
		require.NoError(t, err)
		require.Equal(t, slices.Repeat([]int{1}, 9), best.States, "%v", method)
		require.InDelta(t, 13, best.LogScore, 1e-12)
	}
}

func TestExactMethodsMatchBruteForce(t *testing.T) {
	for seed := range uint64(600) {
		rng := newRand(seed)
		// Energies in the hundreds underflow unless they are kept as logs.
		p := randomLoopy(rng, []float64{1, 60, 1000}[seed%3], []float64{0, 0.2}[seed%2])
		e := p.randomEvidence(rng)
		for _, method := range []Method{Exact, JunctionTree, Enumeration} {
			requireExact(t, p, e, method, seed)
		}
	}
}

func TestCliquesOfSeveralBlocks(t *testing.T) {
	for seed := range uint64(6) {
		rng, p := newRand(seed), &referenceModel{card: []int{3, 2, 2, 5, 2, 2, 3, 2, 2, 2, 2}}
		for a := range Var(len(p.card)) {
			for b := range a {
				p.add(rng, []float64{1, 300}[seed%2], 0.01, a, b)
			}
		}
		requireExact(t, p, nil, JunctionTree, seed)
	}
}

func TestVariableWithMoreStatesThanABlock(t *testing.T) {
	p := &referenceModel{card: []int{1500, 2, 3}}
	for v := range Var(3) {
		p.add(newRand(1), 1, 0, v, (v+1)%3)
	}
	requireExact(t, p, nil, JunctionTree, 1)
}

func TestLongChainAndWideStar(t *testing.T) {
	const n = 20_000
	for name, parent := range map[string]func(Var) Var{
		"chain": func(v Var) Var { return v - 1 },
		"star":  func(Var) Var { return 0 },
	} {
		var m Model
		m.AddVariable("", 2)
		for range n {
			v := m.AddVariable("", 2)
			m.AddTable([]float64{3, 1, 1, 3}, parent(v), v)
		}
		got, err := m.Marginals(t.Context(), nil, Options{})
		require.NoError(t, err)
		require.InDelta(t, math.Ln2+n*math.Log(4), got.LogZ, 1e-6, name)
		require.InDelta(t, 0.5, got.P[n][1], 1e-9, name)
	}
}

func TestSamplesFollowTheJointDistribution(t *testing.T) {
	const n = 10_000
	for seed := range uint64(6) {
		rng, p := newRand(seed), &referenceModel{card: []int{2, 3, 2, 2, 3}}
		method := []Method{Exact, Gibbs}[seed%2]
		for v := range Var(5) {
			p.add(rng, 0.7, 0, v, (v+1)%5)
		}
		p.energies[0][0] = math.Inf(1)
		e := Evidence{4: 1}
		got, err := p.model().Sample(t.Context(), n, e, Options{Method: method, Seed: seed})
		require.NoError(t, err)
		require.Len(t, got.States, n)
		require.Equal(t, method == Exact, got.Exact)
		counts := map[string]float64{}
		for _, states := range got.States {
			counts[fmt.Sprint(states)]++
		}
		logZ := p.solve(e).logZ
		for _, states := range allStates(p.card) {
			want := n * math.Exp(p.score(states, e)-logZ)
			require.InDelta(t, want, counts[fmt.Sprint(states)], 5*math.Sqrt(want), "seed %d, %v", seed, states)
		}
	}
}

func TestMinCutMatchesJunctionTree(t *testing.T) {
	for seed := range uint64(200) {
		rng := newRand(seed)
		m := lattice(2+rng.IntN(7), func(m *Model, a, b Var) {
			e := []float64{rng.NormFloat64(), rng.NormFloat64(), 0, rng.NormFloat64()}
			e[2] = e[0] + e[3] - e[1] + float64(rng.IntN(4)) // attractive, or just so
			if rng.IntN(10) == 0 {
				e[1+rng.IntN(2)] = math.Inf(1)
			}
			m.AddEnergy(e, a, b)
			m.AddEnergy([]float64{0, rng.NormFloat64()}, b)
		})
		e := Evidence{0: rng.IntN(2)}
		want, err := m.MostProbable(t.Context(), e, Options{Method: JunctionTree})
		require.NoError(t, err)
		got, err := m.MostProbable(t.Context(), e, Options{})
		require.NoError(t, err)
		require.Equal(t, Status{Method: MinCut, Exact: true, Converged: true}, got.Status, "seed %d", seed)
		require.InDelta(t, want.LogScore, got.LogScore, 1e-9, "seed %d", seed)
	}
}

func TestMinCutRefusesRepulsion(t *testing.T) {
	m := ring()
	m.AddTable([]float64{1, 2, 2, 1}, 0, 2)
	_, err := m.MostProbable(t.Context(), nil, Options{Method: MinCut})
	require.ErrorContains(t, err, "ψ(0,0)·ψ(1,1) ≥ ψ(0,1)·ψ(1,0)")
}

func TestMemoryLimit(t *testing.T) {
	m := lattice(8, func(m *Model, a, b Var) { m.AddTable([]float64{1, 1.2, 1.1, 1}, a, b) })
	_, err := m.Marginals(t.Context(), nil, Options{MemoryLimit: 2048})
	var refusal *MemoryError
	require.ErrorAs(t, err, &refusal)
	require.ErrorContains(t, err, "over the limit of 2 KiB; raise the limit, or use an approximate method: bp, mean-field or gibbs")

	got, err := m.Marginals(t.Context(), nil, Options{Method: Auto, MemoryLimit: refusal.Need})
	require.NoError(t, err)
	require.True(t, got.Exact)
	got, err = m.Marginals(t.Context(), nil, Options{Method: Auto, MemoryLimit: refusal.Need - 1})
	require.NoError(t, err)
	require.Equal(t, BeliefPropagation, got.Method)
	require.False(t, got.Exact)
}

func TestHopelessModelIsRefused(t *testing.T) {
	var m Model
	for range 70 {
		v := m.AddVariable("", 2)
		for u := range v {
			m.AddTable([]float64{1, 2, 2, 1}, u, v)
		}
	}
	_, err := m.LogZ(t.Context(), nil, Options{})
	require.ErrorContains(t, err, "more memory than any machine has")
	_, err = m.LogZ(t.Context(), nil, Options{Method: Enumeration})
	require.ErrorContains(t, err, "joint states to enumerate")
}

func TestEveryMethodHeedsCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, method := range slices.Concat(marginals.exact, marginals.approximate) {
		_, err := ring().Marginals(ctx, nil, Options{Method: method})
		require.ErrorIs(t, err, context.Canceled, "%v", method)
	}
	for _, method := range slices.Concat(mostProbable.exact, mostProbable.approximate) {
		_, err := ring().MostProbable(ctx, nil, Options{Method: method})
		require.ErrorIs(t, err, context.Canceled, "%v", method)
	}
}
