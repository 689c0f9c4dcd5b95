package crf

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// allPaths yields every labelling of n items.
func allPaths(n, labels int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		for code := range int(math.Pow(float64(labels), float64(n))) {
			path := make([]int, n)
			for t := range path {
				path[t], code = code%labels, code/labels
			}
			if !yield(path) {
				return
			}
		}
	}
}

// A toy is a model small enough to score by its definition.
type toy struct {
	labels  int
	allowed Constraint
	weights []Weight
}

const toyAttributes = 6

func randomToy(rng *rand.Rand, scale float64) toy {
	m := toy{labels: 2 + rng.IntN(3)}
	if rng.IntN(2) == 0 { // like "I follows only B or I"
		m.allowed = func(previous, label int) bool { return label != 1 || previous == 0 || previous == 1 }
	}
	for a := None; a < toyAttributes; a++ {
		for previous := None; previous < m.labels; previous++ {
			for y := range m.labels {
				if (a != None || previous != None) && rng.IntN(4) > 0 {
					m.weights = append(m.weights, Weight{a, previous, y, float32(scale * rng.NormFloat64())})
				}
			}
		}
	}
	return m
}

func randomItems(rng *rand.Rand, n int, withPairs bool) []Item {
	some := func() (list []Attribute) {
		for range rng.IntN(4) {
			list = append(list, Attribute{int32(rng.IntN(toyAttributes)), []float32{1, 1, 0.5, -2}[rng.IntN(4)]})
		}
		return list
	}
	items := make([]Item, n)
	for t := range items {
		items[t].Attributes = some()
		if withPairs {
			items[t].Pairs = some()
		}
	}
	return items
}

func (m toy) score(items []Item, path []int) (score float64) {
	edged := slices.Concat([]int{None}, path, []int{None})
	for t := range len(path) + 1 {
		if m.allowed != nil && !m.allowed(edged[t], edged[t+1]) {
			return math.Inf(-1)
		}
	}
	for t, item := range items {
		if slices.Contains(item.Candidates, path[t]) {
			score += CandidateBonus
		}
		for _, w := range m.weights {
			attributes := item.Attributes
			switch {
			case w.Label != path[t], w.Previous != None && w.Previous != edged[t]:
				continue
			case w.Attribute == None:
				score += float64(w.Value)
			case w.Previous != None:
				attributes = item.Pairs
			}
			for _, a := range attributes {
				if int(a.ID) == w.Attribute {
					score += float64(a.Value) * float64(w.Value)
				}
			}
		}
	}
	return score
}

func obeys(items []Item, path []int) bool {
	for t, item := range items {
		if len(item.Labels) > 0 && !slices.Contains(item.Labels, path[t]) {
			return false
		}
	}
	return true
}

// logSum returns log Σ exp(score) over the paths for which holds is true.
func (m toy) logSum(items []Item, holds func(path []int) bool) float64 {
	scores := []float64{-1e300}
	for path := range allPaths(len(items), m.labels) {
		if holds(path) {
			scores = append(scores, m.score(items, path))
		}
	}
	return logSumExp(scores)
}

func (m toy) lattice(t *testing.T, items []Item) *Lattice {
	model, err := NewModel(m.labels, m.allowed, slices.Values(m.weights))
	require.NoError(t, err)
	l := model.NewLattice()
	l.Reset(len(items))
	for i, item := range items {
		for _, a := range item.Attributes {
			l.Add(i, int(a.ID), a.Value)
		}
		for _, a := range item.Pairs {
			l.AddPair(i, int(a.ID), a.Value)
		}
		if item.Labels != nil {
			l.Allow(i, item.Labels...)
		}
	}
	return l
}

func TestInferenceAgainstEnumeration(t *testing.T) {
	fallbacks := 0
	for seed := range uint64(240) {
		rng := rand.New(rand.NewPCG(seed, 0))
		scale := []float64{1, 1, 8, 300}[seed%4]
		m, items := randomToy(rng, scale), randomItems(rng, 1+rng.IntN(4), seed%3 == 0)
		if seed%5 == 0 {
			items[rng.IntN(len(items))].Labels = []int{0, m.labels - 1}
		}
		l, tolerance := m.lattice(t, items), 3e-6*scale
		logZ := m.logSum(items, func(path []int) bool { return obeys(items, path) })
		probability := func(holds func([]int) bool) float64 {
			return math.Exp(m.logSum(items, func(path []int) bool { return obeys(items, path) && holds(path) }) - logZ)
		}
		require.InDelta(t, logZ, l.LogZ(), tolerance, "seed %d", seed)
		if l.posterior == posterior(&l.exact) {
			fallbacks++
		}

		at, i, y := rng.IntN(len(items)), rng.IntN(m.labels), rng.IntN(m.labels)
		require.InDelta(t, probability(func(p []int) bool { return p[at] == y }), l.Marginal(at, y), tolerance, "seed %d", seed)
		if allowed := items[at].Labels; allowed != nil && !slices.Contains(allowed, y) {
			require.Zero(t, l.Marginal(at, y), "seed %d", seed)
		}
		if at > 0 {
			want := probability(func(p []int) bool { return p[at-1] == i && p[at] == y })
			require.InDelta(t, want, l.PairMarginal(at, i, y), tolerance, "seed %d", seed)
		}
		part := []int{y, i}[:min(2, len(items)-at)]
		require.InDelta(t, probability(func(p []int) bool { return slices.Equal(p[at:at+len(part)], part) }),
			l.SpanProbability(at, part), tolerance, "seed %d", seed)
		last := at + rng.IntN(len(items)+1-at)
		holds := func(t, previous, label int) bool { return (t+2*previous+label+9)%3 > 0 }
		require.InDelta(t, probability(func(p []int) bool {
			p = slices.Concat([]int{None}, p, []int{None})
			for t := at; t <= last; t++ {
				if !holds(t, p[t], p[t+1]) {
					return false
				}
			}
			return true
		}), l.Probability(at, last, holds), tolerance, "seed %d", seed)

		// Paths may tie, so compare scores.
		var want, got []float64
		mostRight := 0.0
		right := func(path []int) (sum float64) {
			for t, y := range path {
				sum += l.Marginal(t, y)
			}
			return sum
		}
		for path := range allPaths(len(items), m.labels) {
			if score := m.score(items, path); obeys(items, path) && !math.IsInf(score, -1) {
				want, mostRight = append(want, -score), max(mostRight, right(path))
			}
		}
		slices.Sort(want)
		for path, score := range l.Paths() {
			require.InDelta(t, m.score(items, path), score, tolerance)
			got = append(got, -score)
		}
		require.InDeltaSlice(t, want, got, tolerance, "seed %d", seed)
		best, err := l.Best(nil)
		require.NoError(t, err)
		require.InDelta(t, -want[0], l.Score(best), tolerance, "seed %d", seed)
		safest, err := l.Posterior(nil)
		require.NoError(t, err)
		require.InDelta(t, mostRight, right(safest), 1e-5, "seed %d", seed)
		require.False(t, math.IsInf(l.Score(safest), -1))
	}
	require.Greater(t, fallbacks, 20, "extreme weights must reach the log-space pass")
	require.Less(t, fallbacks, 120, "ordinary weights must not")
}

var workedExample = toy{labels: 2, weights: []Weight{
	{None, 0, 0, 0.5}, {None, 0, 1, -0.5}, {None, 1, 1, 1},
	{0, None, 0, 1}, {1, None, 1, 0.5}, {2, None, 0, 0.2}, {2, None, 1, 0.3},
}}

func workedItems() []Item {
	return []Item{{Attributes: []Attribute{{0, 1}}}, {Attributes: []Attribute{{1, 1}}}, {Attributes: []Attribute{{2, 1}}}}
}

func TestWorkedValues(t *testing.T) {
	l := workedExample.lattice(t, workedItems())
	require.InDelta(t, 3.926708, l.LogZ(), 1e-6)
	require.InDeltaSlice(t, []float64{0.487805, 0.693991, 0.609126}, []float64{l.Marginal(0, 1), l.Marginal(1, 1), l.Marginal(2, 1)}, 1e-6)
	for cell, want := range []float64{0.250185, 0.262010, 0.055824, 0.431981} {
		require.InDelta(t, want, l.PairMarginal(1, cell/2, cell%2), 1e-6)
	}
	best, err := l.Best(nil)
	require.NoError(t, err)
	require.Equal(t, []int{1, 1, 1}, best)
	require.InDelta(t, 2.8, l.Score(best), 1e-6)
	require.InDelta(t, -1.626708, l.Score([]int{0, 1, 1})-l.LogZ(), 1e-6)
}

func TestLongSequenceIsStable(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	items := randomItems(rng, 100_000, false)
	l := randomToy(rng, 2).lattice(t, items)
	var exact logPass
	exact.run(&l.chains, 0)
	require.InEpsilon(t, exact.logZ, l.LogZ(), 1e-7)
	require.Same(t, &l.scaled, l.posterior)
	for _, at := range []int{0, 50_000, 99_999} {
		require.InDelta(t, exact.marginal(at, 0), l.Marginal(at, 0), 1e-4)
	}
	best, err := l.Best(nil)
	require.NoError(t, err)
	for _, score := range l.Paths() { // in float64
		require.InDelta(t, score, l.Score(best), 1e-3)
		break
	}
}

func TestNoPath(t *testing.T) {
	m := toy{labels: 2, allowed: func(previous, label int) bool { return previous != 0 || label != 1 }}
	l := m.lattice(t, []Item{{Labels: []int{0}}, {}, {Labels: []int{1}}, {}})
	_, err := l.Best(nil)
	require.ErrorIs(t, err, ErrNoPath)
	_, err = l.Posterior(nil)
	require.ErrorIs(t, err, ErrNoPath)
	require.True(t, math.IsInf(l.LogZ(), -1))
	for path := range l.Paths() {
		t.Errorf("got the path %v", path)
	}
}

func TestEmptySequence(t *testing.T) {
	l := workedExample.lattice(t, nil)
	best, err := l.Best(nil)
	require.NoError(t, err)
	require.Empty(t, best)
	require.Zero(t, l.LogZ())
	require.Equal(t, 1.0, l.Probability(0, 0, func(_, previous, label int) bool { return previous == None && label == None }))
}

func TestNewModelChecksAndKeepsWeights(t *testing.T) {
	for _, bad := range [][]Weight{
		{{0, None, 2, 1}}, {{None, None, 0, 1}}, {{0, None, 0, float32(math.NaN())}}, {{1, None, 0, 1}, {0, None, 0, 1}},
	} {
		_, err := NewModel(2, nil, slices.Values(bad))
		require.Error(t, err, "%v", bad)
	}
	m := randomToy(rand.New(rand.NewPCG(1, 0)), 1)
	require.Equal(t, m.weights, slices.Collect(m.lattice(t, nil).model.Weights()))
}
