package rbm

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// twoClusters returns rows whose units depend strongly on one hidden coin.
func twoClusters(spec Spec, rows int) *Matrix {
	rng, data := rand.New(rand.NewPCG(1, 2)), &Matrix{Columns: spec.Visible}
	for range rows {
		side := rng.IntN(2)
		noisy := func() int { return side ^ rng.IntN(20)/19 }
		v := make([]float32, spec.Visible)
		for i := range v {
			switch spec.Kind {
			case Binary:
				v[i] = float32(noisy())
			case Binomial:
				for range spec.Trials {
					v[i] += float32(noisy())
				}
			case ReplicatedSoftmax:
				v[i-i%(spec.Visible/max(1, spec.Bags))+noisy()]++
			case WordWindow:
				v[i] = float32(2*noisy() + rng.IntN(2))
			default:
				v[i] = float32(100 + 30*float64(side) + 4*rng.NormFloat64())
			}
		}
		data.Values = append(data.Values, v...)
	}
	return data
}

func gain(t *testing.T, spec Spec, opts Options) float64 {
	data := twoClusters(spec, 500)
	opts.Epochs, opts.BatchSize, opts.Threads = 60, 20, 1
	s := must(must(Train(t.Context(), spec, data, opts)).likelihood(t.Context(), data, ScoreOptions{Inference: Exact}))
	return s.LogLikelihood - s.Independent
}

func TestTrainingRaisesTheExactLikelihood(t *testing.T) {
	forEachKind(t, func(t *testing.T, spec Spec) {
		for _, method := range []Method{Contrastive, Persistent} {
			require.Greater(t, gain(t, spec, Options{Method: method, Noise: -1, Restart: -1}), 0.15, "method %d", method)
		}
	})
}

func TestEveryOptionStillLearns(t *testing.T) {
	seen := map[float64]bool{}
	for _, opts := range []Options{
		{}, {Steps: 3}, {Momentum: 0.5}, {WeightDecay: 1e-3}, {Sparsity: 0.4}, {Uncentred: true}, {HiddenStates: true},
		{VisibleMeans: true, Method: Contrastive}, {Optimiser: AdaGrad, LearningRate: 0.2}, {Optimiser: RMSProp, LearningRate: 0.01}, {Seed: 1}, {Restart: 50},
	} {
		g := gain(t, tiny["binary"], opts)
		require.Greater(t, g, 0.5, "%+v", opts)
		require.False(t, seen[g], "%+v changes nothing", opts)
		seen[g] = true
	}
}

func TestSparsityTargetIsApproached(t *testing.T) {
	spec := Spec{Visible: 12, Hidden: 10}
	data := twoClusters(spec, 500)
	m := must(Train(t.Context(), spec, data, Options{Sparsity: 0.1, SparsityCost: 20, Epochs: 100, Threads: 1}))
	q := must(m.Transform(t.Context(), data, TransformOptions{})).Values
	require.InDelta(t, 0.1, sum(q)/float64(len(q)), 0.05)
}

func TestOptimiserSteps(t *testing.T) {
	for _, c := range []struct {
		opts Options
		want float64 // of a weight of 1, after gradients of 3 and 4 at the rate 0.1
	}{
		{Options{Optimiser: SGD}, 1.7},
		{Options{Optimiser: SGD, Momentum: 0.5}, 1.3 + 0.1*(4+1.5)},
		{Options{Optimiser: SGD, WeightDecay: 1}, 1.2 + 0.1*(4-1.2)},
		{Options{Optimiser: AdaGrad}, 1.1 + 0.1*4/5},
		{Options{Optimiser: RMSProp}, 1.1 + 0.1*4/math.Sqrt(12.5)},
	} {
		w := newTensor(weights, 1, 1)
		w.Data[0] = 1
		o := newOptimiser([]*tensor{w}, c.opts)
		for _, g := range vector(3, 4) {
			w.gradient.Data[0] = g
			o.step(0.1)
		}
		require.InDelta(t, c.want, w.Data[0], 1e-6, "%+v", c.opts)
	}
}

// With centring, swapping the meanings of 0 and 1 in the data only flips the signs of the weights' step.
func TestCentringIsBlindToFlippedData(t *testing.T) {
	step := func(flip float32) []float32 {
		tr := must(newTrainer(t.Context(), Spec{Hidden: 1}, &Matrix{Values: vector(flip, 1-flip, 1-flip, 1-flip), Columns: 1}, Options{}))
		for i, v := range vector(0, 1, 1, 1, 0, 0, 1, 0) {
			tr.v.Row(i)[0], tr.q.Row(i)[0], tr.rows[i].length = abs(v-flip), float32(i*i)/50, 1
		}
		tr.learn(1)
		return weightGradient(tr.model)
	}
	require.InDelta(t, step(0)[0], -step(1)[0], 1e-6)
	require.Greater(t, abs(step(0)[0]), float32(0.01))
}

func TestResultsDoNotDependOnThreads(t *testing.T) {
	for _, spec := range []Spec{
		{Visible: 45, Hidden: 21}, {Kind: Gaussian, Visible: 45, Hidden: 21}, {Kind: Binomial, Visible: 45, Hidden: 21, Trials: 2},
		{Kind: ReplicatedSoftmax, Visible: 45, Hidden: 21}, {Kind: SpikeSlab, Visible: 45, Hidden: 21}, colourImage, tiny["word-window"],
	} {
		data := twoClusters(spec, 150)
		results := func(threads int) []any {
			m := must(Train(t.Context(), spec, data, Options{Epochs: 2, BatchSize: 37, Threads: threads}))
			return []any{
				must(m.MarshalBinary()), must(m.Sample(t.Context(), 70, SampleOptions{Steps: 2, Threads: threads})),
				must(m.Score(t.Context(), cycled{data, 70}, ScoreOptions{Inference: Annealed, Runs: 30, Temperatures: 3, Threads: threads})),
			}
		}
		require.Equal(t, results(1), results(3), "%v", spec.Kind)
	}
}

func TestDivergenceNamesTheLearningRate(t *testing.T) {
	forEachKind(t, func(t *testing.T, spec Spec) {
		for _, rate := range []float64{1e5, 1e30, 1e300} {
			for optimiser := SGD; optimiser <= RMSProp; optimiser++ {
				_, err := Train(t.Context(), spec, twoClusters(spec, 200), Options{LearningRate: rate, Optimiser: optimiser, Steps: 2})
				require.ErrorIs(t, err, ErrDiverged)
				require.ErrorContains(t, err, fmt.Sprintf("learning rate %g", rate))
			}
		}
	})
}

func TestWordWindowUpdateTouchesOnlyItsWords(t *testing.T) {
	spec := Spec{Kind: WordWindow, Visible: 3, Hidden: 4, Vocabulary: 10_000, Embedding: 2}
	tr := must(newTrainer(t.Context(), spec, twoClusters(spec, 100), Options{BatchSize: 10, Momentum: 0.5, WeightDecay: 0.1}))
	before := tr.model.Parameters().Embeddings
	tr.sample(0, 0, 10)
	tr.learn(0.1)
	changed := 0
	for i, x := range tr.model.Parameters().Embeddings {
		if x != before[i] {
			changed++
		}
	}
	require.Positive(t, changed)
	require.LessOrEqual(t, changed, 2*10*spec.Visible*spec.Embedding)
}

func TestStandardisedDensityIsInTheDatasUnits(t *testing.T) {
	spec := Spec{Kind: Gaussian, Visible: 1, Hidden: 2}
	m := must(Train(t.Context(), spec, twoClusters(spec, 500), Options{}))
	var mass, mean float64
	for x := float32(0); x < 250; x++ {
		p := math.Exp(logP(t, m, x))
		mass, mean = mass+p, mean+p*float64(x)
	}
	require.InDelta(t, 1, mass, 1e-4)
	require.InDelta(t, 115, mean, 2)
	require.InDelta(t, mean, sum(must(m.Sample(t.Context(), 4000, SampleOptions{Steps: 10})).Values)/4000, 1)
}

func TestBadInputIsRefused(t *testing.T) {
	rows := func(x ...float32) *Matrix { return &Matrix{Values: x, Columns: 2} }
	for want, c := range map[string]struct {
		spec Spec
		data *Matrix
		opts Options
	}{
		"no rows":                  {data: rows()},
		"do not fill rows":         {data: rows(0, 1, 1)},
		"row 2: value 1 is 2":      {data: rows(0, 1, 2, 0)},
		"value 2 is NaN":           {Spec{Kind: Gaussian}, rows(0, float32(math.NaN())), Options{}},
		"value 1 is -1":            {Spec{Kind: ReplicatedSoftmax}, rows(-1, 1), Options{}},
		"whole number":             {Spec{Kind: WordWindow, Vocabulary: 3}, rows(0.5, 1), Options{}},
		"value 1 is 3":             {Spec{Kind: WordWindow, Vocabulary: 3}, rows(3, 1), Options{}},
		"trials is 0":              {Spec{Kind: Binomial}, rows(0, 1), Options{}},
		"3 equal bags":             {Spec{Kind: ReplicatedSoftmax, Bags: 3}, rows(0, 1), Options{}},
		"shape of the image":       {Spec{Kind: ConvolutionalSpikeSlab}, rows(0, 1), Options{}},
		"filter's height is 2":     {Spec{Kind: ConvolutionalSpikeSlab, Image: Image{1, 2, 1}, Filters: []FilterBank{{1, 2, 2}}}, rows(0, 1), Options{}},
		"image of 3×3×1":           {Spec{Image: Image{3, 3, 0}}, rows(0, 1), Options{}},
		"hidden units is -1":       {Spec{Hidden: -1}, rows(0, 1), Options{}},
		"Kind(9) is no kind":       {Spec{Kind: 9}, rows(0, 1), Options{}},
		"has 5 visible":            {Spec{Visible: 5}, rows(0, 1), Options{}},
		"momentum is 1":            {Spec{}, rows(0, 1), Options{Momentum: 1}},
		"the learning rate is NaN": {Spec{}, rows(0, 1), Options{LearningRate: math.NaN()}},
	} {
		_, err := Train(t.Context(), c.spec, c.data, c.opts)
		require.ErrorContains(t, err, want)
	}
	_, err := workedModel(Spec{}).Score(t.Context(), &Matrix{Values: vector(0, 0.5, 1), Columns: 3}, ScoreOptions{})
	require.ErrorContains(t, err, "whole number")
	_, err = randomModel(Spec{Visible: 30, Hidden: 30}, 0).partition(t.Context(), nil, ScoreOptions{Inference: Exact}, 1)
	require.ErrorContains(t, err, "too many states")
}

func TestLongWorkCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	spec := tiny["binary"]
	_, err := Train(ctx, spec, twoClusters(spec, 10), Options{Epochs: math.MaxInt32, Progress: func(Progress) { cancel() }})
	require.ErrorIs(t, err, context.Canceled)
	m := randomModel(spec, 0)
	_, err = m.Sample(ctx, 1, SampleOptions{Steps: math.MaxInt32})
	require.ErrorIs(t, err, context.Canceled)
	for inference := Exact; inference <= Annealed; inference++ {
		_, err = m.partition(ctx, m.blank(0), ScoreOptions{Inference: inference}, 1)
		require.ErrorIs(t, err, context.Canceled)
	}
}

func benchmarkUpdate(b *testing.B, spec Spec, data Data, opts Options) {
	opts.Threads = 1
	tr := must(newTrainer(b.Context(), spec, data, opts))
	for b.Loop() {
		tr.sample(tr.updates*tr.half, 0, tr.half)
		tr.learn(1e-4)
	}
}

func BenchmarkUpdate(b *testing.B) {
	image := Image{28, 28, 1}
	for _, spec := range []Spec{{}, {Kind: Gaussian}, {Kind: SpikeSlab}, {Kind: ConvolutionalSpikeSlab, Filters: []FilterBank{{32, 9, 9}}}} {
		spec.Visible, spec.Image = image.size(), image
		b.Run(spec.Kind.String(), func(b *testing.B) { benchmarkUpdate(b, spec, twoClusters(spec, 1000), Options{}) })
	}
}

func BenchmarkWordWindowUpdate(b *testing.B) {
	for _, vocabulary := range []int{1000, 30_000, 1_000_000} {
		data := &Matrix{Values: make([]float32, 5*100_000), Columns: 5}
		for i := range data.Values {
			data.Values[i] = float32(int(math.Pow(float64(vocabulary), rand.Float64())) - 1) // Zipf's law
		}
		b.Run(fmt.Sprint(vocabulary), func(b *testing.B) {
			benchmarkUpdate(b, Spec{Kind: WordWindow, Vocabulary: vocabulary}, data, Options{})
		})
	}
}
