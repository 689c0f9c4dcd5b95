package crf

import (
	"context"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/optimize"
)

// A toyData is a dataset, and the same sequences with their bundles expanded.
type toyData struct {
	*Dataset
	toy
	items   [][]Item
	weights []float64
}

// randomData labels sequences by a hidden model, with some noise. Its odd
// seeds have label-pair attributes, every third has partial labels, and every fourth candidates.
func randomData(t *testing.T, seed uint64, sequences int) toyData {
	rng := rand.New(rand.NewPCG(seed, 1))
	d := toyData{toy: randomToy(rng, 1)}
	var err error
	d.Dataset, err = NewDataset(d.labels, d.allowed)
	require.NoError(t, err)
	members := []Attribute{{0, 1}, {1, 0.5}, {4, 1}}
	bundle, err := d.Bundle(members)
	require.NoError(t, err)
	for range sequences {
		items := randomItems(rng, 1+rng.IntN(3), seed%2 == 1)
		rank := rng.IntN(5) / 3
		for path := range d.lattice(t, items).Paths() {
			for i, y := range path {
				items[i].Labels = []int{y}
				if seed%3 == 0 {
					items[i].Labels = [][]int{{y}, {y}, {y, (y + 1) % d.labels}, nil}[rng.IntN(4)]
				}
			}
			rank--
			if rank < 0 {
				break
			}
		}
		if seed%4 == 3 {
			items[rng.IntN(len(items))].Candidates = rng.Perm(d.labels)[:1+rng.IntN(2)]
		}
		plain, weight := slices.Clone(items), []float64{1, 1, 0.25, 2}[rng.IntN(4)]
		for i := range items {
			if rng.IntN(2) == 0 {
				items[i].Bundles, plain[i].Attributes = []Bundle{bundle}, slices.Concat(items[i].Attributes, members)
			}
		}
		require.NoError(t, d.Add(items, weight))
		d.items, d.weights = append(d.items, plain), append(d.weights, weight)
	}
	return d
}

// loss is the negative log-likelihood by enumeration.
func (d toyData) loss(weights []Weight) (loss float64) {
	m := toy{d.labels, d.allowed, weights}
	for i, items := range d.items {
		all := m.logSum(items, func([]int) bool { return true })
		loss += d.weights[i] * (all - m.logSum(items, func(path []int) bool { return obeys(items, path) }))
	}
	return loss
}

func compile(t *testing.T, d *Dataset, o Options) (f *objective, list func([]float32) []Weight) {
	require.NoError(t, o.complete(d.labels))
	f, _, _, err := newObjective(t.Context(), d, &o)
	require.NoError(t, err)
	return f, func(weights []float32) []Weight {
		m, err := f.model(weights)
		require.NoError(t, err)
		return slices.Collect(m.Weights())
	}
}

func TestLossAndGradientAgainstEnumeration(t *testing.T) {
	for seed := range uint64(12) {
		d := randomData(t, seed, []int{4, 40}[seed/2%2])
		f, list := compile(t, d.Dataset, Options{Threads: 1 + int(seed%3), DenseCount: int(seed / 6)})
		if len(d.items) == 40 {
			require.NotEmpty(t, f.projections[0].bundleLinks, "the bundle must get a row")
		}
		rng := rand.New(rand.NewPCG(seed, 2))
		scale := []float64{1, 1, 1, 1, 50}[seed%5]
		w, gradient := make([]float32, len(f.cells)), make([]float32, len(f.cells))
		for i := range w {
			w[i] = float32(math.Round(64*scale*rng.NormFloat64()) / 64)
		}
		require.InEpsilon(t, d.loss(list(w)), f.loss(w, gradient), 1e-6, "seed %d", seed)
		for range 12 {
			const h = 1. / 256
			i, up, down := rng.IntN(len(w)), slices.Clone(w), slices.Clone(w)
			up[i], down[i] = w[i]+h, w[i]-h
			require.InDelta(t, (d.loss(list(up))-d.loss(list(down)))/(2*h), gradient[i], 1e-3, "seed %d, weight %d", seed, i)
		}
	}
}

func TestWorkedGradient(t *testing.T) {
	d, err := NewDataset(2, nil)
	require.NoError(t, err)
	items := workedItems()
	for i, y := range []int{0, 1, 1} {
		items[i].Labels = []int{y}
	}
	require.NoError(t, d.Add(items, 1))
	f, _ := compile(t, d, Options{DenseCount: 1})
	w := f.weightsFrom(workedExample.lattice(t, nil).model)
	gradient := make([]float32, len(w))
	require.InDelta(t, 1.626708, f.loss(w, gradient), 1e-6)
	for i, want := range []float64{-0.967742, 1.149538, -0.229141, -0.952655} {
		i += f.firstTransition
		require.InDelta(t, want, -gradient[i]-w[i], 1e-6) // with the penalty ‖w‖²/2
	}
}

func train(t *testing.T, d *Dataset, o Options) (*Model, Result) {
	m, r, err := Train(t.Context(), d, o)
	require.NoError(t, err)
	return m, r
}

func TestOptimumAgreesWithGonum(t *testing.T) {
	const c2 = 0.3
	d := randomData(t, 1, 60)
	f, _ := compile(t, d.Dataset, Options{})
	evaluate := func(gradient, x []float64) float64 {
		w, g := make([]float32, len(x)), make([]float32, len(x))
		for i := range x {
			w[i] = float32(x[i])
		}
		value := f.loss(w, g)
		for i := range gradient {
			gradient[i] = float64(g[i]) + 2*c2*x[i]
		}
		return value + (&Options{C2: c2}).penalty(w)
	}
	want, err := optimize.Minimize(optimize.Problem{
		Func: func(x []float64) float64 { return evaluate(nil, x) },
		Grad: func(gradient, x []float64) { evaluate(gradient, x) },
	}, make([]float64, len(f.cells)), &optimize.Settings{GradientThreshold: 1e-2}, &optimize.LBFGS{})
	require.NoError(t, err)
	_, r := train(t, d.Dataset, Options{C2: c2})
	require.InEpsilon(t, want.F, r.Objective, 1e-4)
	require.Equal(t, Converged, r.Stop)
}

func TestSGDComesNearTheSameOptimum(t *testing.T) {
	// These seeds have no partial labels, so there is only one optimum.
	for seed, o := range map[uint64]Options{1: {C2: 1}, 2: {C1: 8}, 4: {C2: 0.5}, 5: {C1: 3, C2: 0.1}} {
		d := randomData(t, seed, 200)
		exact, want := train(t, d.Dataset, o)
		o.Algorithm = SGD
		m, got := train(t, d.Dataset, o)
		require.InEpsilon(t, want.Objective, got.Objective, 0.01, "%+v", o)
		for _, run := range []struct {
			*Model
			Result
		}{{exact, want}, {m, got}} {
			weights, values := slices.Collect(run.Model.Weights()), []float32{}
			for _, w := range weights {
				values = append(values, w.Value)
			}
			require.InEpsilon(t, d.loss(weights)+o.penalty(values), run.Objective, 1e-5, "the objective is that of the model")
			require.Len(t, weights, run.NonZero)
			require.Equal(t, o.C1 > 0, run.NonZero < run.Result.Weights, "only L1 makes zeros")
		}
	}
}

func TestModelDoesNotDependOnThreads(t *testing.T) {
	for seed := range uint64(4) {
		d := randomData(t, seed, 1500)
		o := Options{C1: float64(seed % 2), C2: 0.1, MaxIterations: 8, Threads: 1}
		want, _ := train(t, d.Dataset, o)
		for _, o.Threads = range []int{2, 3, 64} {
			got, _ := train(t, d.Dataset, o)
			require.Equal(t, slices.Collect(want.Weights()), slices.Collect(got.Weights()))
		}
	}
}

// echo is a dataset in which attribute a means label a%3.
func echo(t *testing.T, attributes ...int) *Dataset {
	d, err := NewDataset(3, nil)
	require.NoError(t, err)
	for group := range slices.Chunk(attributes, 2) {
		var items []Item
		for _, a := range group {
			items = append(items, Item{Attributes: []Attribute{{int32(a), 1}}, Labels: []int{a % 3}})
		}
		require.NoError(t, d.Add(items, 1))
	}
	return d
}

func TestPerceptronAveragesAndSeparates(t *testing.T) {
	// The one mistake, of label 0 for 1, comes first or second of two sequences.
	for seed := range uint64(4) {
		d, err := NewDataset(3, nil)
		require.NoError(t, err)
		for a := range 2 {
			require.NoError(t, d.Add([]Item{{Attributes: []Attribute{{int32(a), 1}}, Labels: []int{a}}}, 1))
		}
		m, r := train(t, d, Options{Algorithm: Perceptron, Seed: seed})
		require.Equal(t, Result{Weights: 2, NonZero: 1, Iterations: 2, Stop: Converged}, r)
		require.Contains(t, []Weight{{1, None, 1, 1}, {1, None, 1, 0.75}}, slices.Collect(m.Weights())[0])
	}
	d := echo(t, slices.Repeat([]int{0, 1, 2, 4, 5, 3, 1}, 40)...)
	m, _ := train(t, d, Options{Algorithm: Perceptron})
	require.Equal(t, [][]int{{0, 1}, {2, 1}, {2, 0}, {1, 0}}, m.Predict(d)[:4])
}

// One item with attributes 0 and 1 is of label 1, and is first taken for label 0.
// So Δ is ±1 at four weights, the margin is 0, and one label is wrong.
func TestFirstStepOfEachMistakeDrivenAlgorithm(t *testing.T) {
	d, err := NewDataset(2, nil)
	require.NoError(t, err)
	require.NoError(t, d.Add([]Item{{Attributes: []Attribute{{0, 1}, {1, 1}}, Labels: []int{1}}}, 1))
	for algorithm, step := range map[Algorithm]float32{Perceptron: 1, PassiveAggressive: 1. / 4, AROW: 1. / (1 + 4)} {
		m, _ := train(t, d, Options{Algorithm: algorithm, DenseCount: 1, MaxIterations: 1})
		require.Equal(t, []Weight{{0, None, 0, -step}, {0, None, 1, step}, {1, None, 0, -step}, {1, None, 1, step}}, slices.Collect(m.Weights()), algorithm)
	}
}

func TestWarmUpLeadsToTheSameOptimumOnAnyThreads(t *testing.T) {
	d := randomData(t, 2, 1200).Dataset
	_, cold := train(t, d, Options{C2: 1, MaxIterations: 2000}) // a limit rules the warm-up out
	want, warm := train(t, d, Options{C2: 1, Threads: 1})
	require.InEpsilon(t, cold.Objective, warm.Objective, 1e-4)
	got, _ := train(t, d, Options{C2: 1, Threads: 3})
	require.Equal(t, slices.Collect(want.Weights()), slices.Collect(got.Weights()))
}

func TestModelDoesNotDependOnTheMemoryLimit(t *testing.T) {
	const copies = 300 // enough to pass the buffer of the temporary file
	toy := randomData(t, 1, 200)
	fill := func(limit int64) (*Dataset, error) {
		d, err := NewDataset(toy.labels, toy.allowed)
		require.NoError(t, err)
		d.LimitMemory(limit)
		for i := 0; i < copies*len(toy.items) && err == nil; i++ {
			err = d.Add(toy.items[i%len(toy.items)], 1)
		}
		return d, err
	}
	for _, algorithm := range []Algorithm{LBFGS, SGD, AROW} {
		var models [][]Weight
		for _, limit := range []int64{0, 9 << 20} {
			d, err := fill(limit / 1000)
			require.NoError(t, err)
			m, _ := train(t, d, Options{Algorithm: algorithm, C2: 1, MaxIterations: 2, MemoryLimit: limit})
			models = append(models, slices.Collect(m.Weights()))
		}
		require.Equal(t, models[0], models[1], algorithm)
	}

	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "missing"))
	_, err := fill(1)
	require.ErrorContains(t, err, "set TMPDIR (on Windows, TMP) to a folder with room")
}

func TestWhichWeightsExist(t *testing.T) {
	d := echo(t, 0, 1, 0, 2) // three attributes, two transitions
	for want, o := range map[int]Options{
		3 + 2: {}, 3: {NoTransitions: true}, 1 + 2 + 9 + 2: {DenseCount: 2}, 9 + 9: {DenseCount: 1}, 1: {MinCount: 2, NoTransitions: true},
	} {
		o.C2 = 1
		_, r := train(t, d, o)
		require.Equal(t, want, r.Weights, "%+v", o)
	}
}

func TestWarmStart(t *testing.T) {
	d := randomData(t, 1, 60).Dataset
	m, cold := train(t, d, Options{C2: 0.1})
	_, warm := train(t, d, Options{C2: 0.1, Start: m, MaxIterations: 1})
	require.InEpsilon(t, cold.Objective, warm.Objective, 1e-4)

	old, err := NewModel(2, nil, slices.Values([]Weight{{9, None, 1, 5}}))
	require.NoError(t, err)
	m, _ = train(t, echo(t, 0, 2), Options{Start: old, MaxIterations: 3})
	require.Equal(t, []Weight{{9, None, 1, 5}}, slices.Collect(m.WeightsOf(9)), "what the new data does not touch stays")
}

func TestEarlyStoppingKeepsTheBest(t *testing.T) {
	d := randomData(t, 2, 60).Dataset
	scores := []float64{math.NaN(), 2, 5, 4, 3, 9}
	got, r := train(t, d, Options{Patience: 2, Validate: func(*Model) (score float64) {
		score, scores = scores[0], scores[1:]
		return score
	}})
	want, third := train(t, d, Options{MaxIterations: 3})
	require.Equal(t, slices.Collect(want.Weights()), slices.Collect(got.Weights()))
	third.Iterations, third.BestIteration, third.Score, third.Stop = 5, 3, 5, OutOfPatience
	require.Equal(t, third, r)
}

func TestInterruptReturnsTheModelSoFar(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	d := echo(t, 0, 1, 2, 0)
	m, r, err := Train(ctx, d, Options{Progress: func(Progress) { cancel() }})
	require.ErrorIs(t, err, context.Canceled)
	require.Equal(t, Interrupted, r.Stop)
	require.Equal(t, [][]int{{0, 1}, {2, 0}}, m.Predict(d))
}

func TestBadInputIsRefused(t *testing.T) {
	d, err := NewDataset(2, func(previous, label int) bool { return previous != 0 || label != 1 })
	require.NoError(t, err)
	require.ErrorIs(t, d.Add([]Item{{Labels: []int{0}}, {}, {Labels: []int{1}}}, 1), ErrNoPath)
	require.ErrorContains(t, d.Add([]Item{{Labels: []int{2}}}, 1), "label 2")
	require.ErrorContains(t, d.Add([]Item{{Pairs: []Attribute{{0, float32(math.Inf(1))}}}}, 1), "value +Inf")
	require.ErrorContains(t, d.Add([]Item{{Bundles: []Bundle{0}}}, 1), "bundle 0")
	require.ErrorContains(t, d.Add(nil, -1), "weight -1")
	_, _, err = Train(t.Context(), d, Options{})
	require.ErrorIs(t, err, errNoData)

	for _, o := range []Options{{Algorithm: "adam"}, {C1: -1}, {C2: math.NaN()}, {MaxIterations: -1},
		{Anchor: &Anchor{}, Algorithm: SGD}, {Anchor: &Anchor{Freedom: []float32{1}}}, {Anchor: &Anchor{Groups: [][]int{{0}, {0}}}}} {
		_, _, err = Train(t.Context(), echo(t, 0), o)
		require.Error(t, err, "%+v", o)
	}
	var tooLarge *MemoryError
	_, _, err = Train(t.Context(), echo(t, 0, 1, 1, 1), Options{MemoryLimit: 100, DenseCount: 2})
	require.ErrorAs(t, err, &tooLarge)
	require.Greater(t, tooLarge.Costs[1], tooLarge.Costs[0])
}
