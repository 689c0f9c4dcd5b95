package undirected

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func newRand(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 7)) }

// A referenceModel is a list of energy tables, with inference too simple to be wrong.
type referenceModel struct {
	card     []int
	scopes   [][]Var
	energies [][]float64
}

// add adds a factor with normal energies times scale, a share of them infinite.
func (p *referenceModel) add(rng *rand.Rand, scale, zeros float64, scope ...Var) {
	cells := 1
	for _, v := range scope {
		cells *= p.card[v]
	}
	table := make([]float64, cells)
	for i := range table {
		table[i] = scale * rng.NormFloat64()
		if rng.Float64() < zeros {
			table[i] = math.Inf(1)
		}
	}
	p.scopes = append(p.scopes, scope)
	p.energies = append(p.energies, table)
}

func randomVariables(rng *rand.Rand, n int) *referenceModel {
	p := new(referenceModel)
	for range n {
		p.card = append(p.card, []int{1, 2, 2, 3, 4}[rng.IntN(5)])
	}
	return p
}

// randomLoopy has unsorted and empty scopes, and often variables in no factor.
func randomLoopy(rng *rand.Rand, scale, zeros float64) *referenceModel {
	p := randomVariables(rng, 1+rng.IntN(8))
	for range rng.IntN(12) {
		var scope []Var
		for _, v := range rng.Perm(len(p.card))[:min(rng.IntN(5), len(p.card))] {
			scope = append(scope, Var(v))
		}
		p.add(rng, scale, zeros, scope...)
	}
	return p
}

// randomTree hangs factors of two or three variables from earlier variables.
func randomTree(rng *rand.Rand, scale, zeros float64) *referenceModel {
	p := randomVariables(rng, 7)
	for v := 1; v < len(p.card); v++ {
		scope := []Var{Var(v), Var(rng.IntN(v))}
		p.add(rng, scale, zeros, Var(v))
		if v+1 < len(p.card) && rng.IntN(2) == 0 {
			v++
			scope = append(scope, Var(v))
		}
		p.add(rng, scale, zeros, scope...)
	}
	return p
}

func (p *referenceModel) model() *Model {
	m := new(Model)
	for _, states := range p.card {
		m.AddVariable("", states)
	}
	for i, scope := range p.scopes {
		m.AddEnergy(p.energies[i], scope...)
	}
	return m
}

func (p *referenceModel) randomEvidence(rng *rand.Rand) Evidence {
	e := Evidence{}
	for range rng.IntN(3) {
		v := rng.IntN(len(p.card))
		e[Var(v)] = rng.IntN(p.card[v])
	}
	return e
}

// score is −Inf for a state that contradicts the evidence.
func (p *referenceModel) score(states []int, e Evidence) float64 {
	for v, s := range e {
		if states[v] != s {
			return math.Inf(-1)
		}
	}
	score := 0.0
	for i, scope := range p.scopes {
		cell := 0
		for _, v := range scope {
			cell = cell*p.card[v] + states[v]
		}
		score -= p.energies[i][cell]
	}
	return score
}

func allStates(card []int) [][]int {
	if len(card) == 0 {
		return [][]int{nil}
	}
	var all [][]int
	for _, rest := range allStates(card[1:]) {
		for s := range card[0] {
			all = append(all, slices.Concat([]int{s}, rest))
		}
	}
	return all
}

type truth struct {
	logZ, best float64
	marginals  [][]float64
}

func (t truth) impossible() bool { return math.IsInf(t.best, -1) }

func (p *referenceModel) solve(e Evidence) truth {
	t, all, z := truth{best: math.Inf(-1)}, allStates(p.card), 0.0
	for _, states := range all {
		t.best = max(t.best, p.score(states, e))
	}
	for _, states := range all {
		z += math.Exp(p.score(states, e) - t.best)
	}
	t.logZ = t.best + math.Log(z)
	for _, card := range p.card {
		t.marginals = append(t.marginals, make([]float64, card))
	}
	for _, states := range all {
		probability := math.Exp(p.score(states, e) - t.logZ)
		for v, s := range states {
			t.marginals[v][s] += probability
		}
	}
	return t
}

func requireMarginals(t *testing.T, want, got [][]float64, delta float64, note ...any) {
	t.Helper()
	require.Len(t, got, len(want), note...)
	for v := range want {
		require.InDeltaSlice(t, want[v], got[v], delta, note...)
	}
}

// requireExact asks all three deterministic queries, and checks them by brute force.
func requireExact(t *testing.T, p *referenceModel, e Evidence, method Method, seed uint64) {
	t.Helper()
	m, want, opts := p.model(), p.solve(e), Options{Method: method}
	z, errZ := m.LogZ(t.Context(), e, opts)
	marginals, errMarginals := m.Marginals(t.Context(), e, opts)
	best, errBest := m.MostProbable(t.Context(), e, opts)
	for _, err := range []error{errZ, errMarginals, errBest} {
		if want.impossible() {
			require.ErrorIs(t, err, ErrImpossible, "seed %d", seed)
		} else {
			require.NoError(t, err, "seed %d", seed)
		}
	}
	if want.impossible() {
		return
	}
	require.True(t, z.Exact && marginals.Exact && best.Exact && best.Converged, "seed %d", seed)
	require.InDelta(t, want.logZ, z.LogZ, 1e-8, "seed %d", seed)
	require.InDelta(t, want.logZ, marginals.LogZ, 1e-8, "seed %d", seed)
	requireMarginals(t, want.marginals, marginals.P, 1e-9, "seed %d", seed)
	require.InDelta(t, want.best, p.score(best.States, e), 1e-8, "seed %d", seed)
	require.InDelta(t, want.best, best.LogScore, 1e-8, "seed %d", seed)
}

// ring returns the cycle A–B–C–D–A, with a potential of 3 where neighbours agree.
func ring() *Model {
	m := new(Model)
	for _, name := range []string{"A", "B", "C", "D"} {
		m.AddVariable(name, 2)
	}
	for v := range Var(4) {
		m.AddTable([]float64{3, 1, 1, 3}, v, (v+1)%4)
	}
	return m
}

// lattice returns a side×side grid of binary variables, with edge called for each edge.
func lattice(side int, edge func(m *Model, a, b Var)) *Model {
	m := new(Model)
	for i := range side * side {
		v := m.AddVariable("", 2)
		if i%side > 0 {
			edge(m, v-1, v)
		}
		if i >= side {
			edge(m, v-Var(side), v)
		}
	}
	return m
}
