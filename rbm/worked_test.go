package rbm

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// The values in this file were worked out independently, by enumeration,
// quadrature and finite differences. The tolerance is float32's.
const tolerance = 3e-6

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func vector(x ...float32) []float32 { return x }

func workedModel(spec Spec) *Model {
	spec.Visible, spec.Hidden = 3, 2
	return must(New(spec, Parameters{Weights: vector(1, -0.5, 0.5, 1, -1, 0.25), VisibleBias: vector(0.1, -0.2, 0.3), HiddenBias: vector(-0.1, 0.2)}))
}

func logZ(t *testing.T, m *Model, length int) float64 {
	p := must(m.partition(t.Context(), m.blank(length), ScoreOptions{}, 1))
	require.True(t, p.Exact)
	return p.LogZ
}

func logP(t *testing.T, m *Model, v ...float32) float64 {
	return must(m.likelihood(t.Context(), &Matrix{Values: v, Columns: len(v)}, ScoreOptions{Inference: Exact})).LogLikelihood
}

func TestWorkedBinary(t *testing.T) {
	m, v := workedModel(Spec{}), vector(1, 0, 1)
	require.InDelta(t, 4.152204, logZ(t, m, 0), tolerance)
	require.InDelta(t, -1.712856, must(m.FreeEnergy(v)), tolerance)
	require.InDelta(t, -2.439348, logP(t, m, v...), tolerance)
	require.InDelta(t, -(-0.25 + 0.4 + 0.2), must(m.Energy(v, vector(0, 1), nil)), tolerance)
	require.InDeltaSlice(t, vector(0.475021, 0.487503), must(m.HiddenProbabilities(v)), tolerance)
	require.InDeltaSlice(t, vector(0.750260, 0.574443, 0.331812), must(m.VisibleMeans(vector(1, 0))), tolerance)
}

func TestWorkedExactGradient(t *testing.T) {
	m := workedModel(Spec{})
	rows, weights := [][]float32{{1, 0, 1}}, vector(1)
	for _, v := range allRows(3, 2) {
		rows, weights = append(rows, v), append(weights, -float32(math.Exp(logP(t, m, v...))))
	}
	setGradient(m, rows, weights)
	require.InDeltaSlice(t, vector(0.082441, 0.131753, -0.409928, -0.490004, 0.262454, 0.162029), weightGradient(m), tolerance)
}

func weightGradient(m *Model) (flat []float32) {
	w := m.family.(*linear).w
	for i := range w.Rows {
		flat = append(flat, w.gradient.Row(i)[:w.cols]...)
	}
	return flat
}

func TestWorkedContrastiveDivergence(t *testing.T) {
	const rows = 200_000
	data := &Matrix{Values: slices.Repeat(vector(1, 0, 1), rows), Columns: 3}
	for _, states := range []bool{false, true} {
		tr := must(newTrainer(t.Context(), Spec{Hidden: 2}, data, Options{Method: Contrastive, BatchSize: rows, Uncentred: true, HiddenStates: states}))
		require.NoError(t, tr.model.setParameters(workedModel(Spec{}).Parameters()))
		require.NoError(t, tr.model.family.prepare())
		tr.sample(0, 0, rows)
		tr.learn(1) // the step is then the gradient
		require.InDeltaSlice(t, vector(0.090158, 0.140784, -0.377130, -0.454563, 0.259135, 0.157159), weightGradient(tr.model), 0.004)
	}
}

func TestWorkedGaussian(t *testing.T) {
	m, v := workedModel(Spec{Kind: Gaussian}), vector(0.5, -1, 2)
	require.InDelta(t, 4.933273, logZ(t, m, 0), tolerance)
	require.InDelta(t, 1.203988, must(m.FreeEnergy(v)), tolerance)
	require.InDelta(t, -6.137261, logP(t, m, v...), tolerance)
}

func TestWorkedBinomial(t *testing.T) {
	m := workedModel(Spec{Kind: Binomial, Trials: 4})
	require.InDelta(t, 12.734430, logZ(t, m, 0), tolerance)
	require.InDelta(t, -7.662275, logP(t, m, 4, 0, 2), tolerance)
}

func TestWorkedReplicatedSoftmax(t *testing.T) {
	m, v := workedModel(Spec{Kind: ReplicatedSoftmax}), vector(2, 0, 1)
	require.InDelta(t, 6.415376, logZ(t, m, 3), tolerance)
	require.InDelta(t, -4.191233, logP(t, m, v...), tolerance)
	require.InDelta(t, -3.092620, logP(t, m, v...)+logOrderings(m, v), tolerance)
	require.InDeltaSlice(t, vector(0.668188, 0.462570), must(m.HiddenProbabilities(v)), tolerance)
	require.InDelta(t, math.Exp(4.191233/3), must(m.Score(t.Context(), &Matrix{Values: v, Columns: 3}, ScoreOptions{})).Perplexity, 1e-5)
}

func TestWorkedWordWindow(t *testing.T) {
	m := must(New(Spec{Kind: WordWindow, Visible: 2, Hidden: 2, Vocabulary: 3, Embedding: 2}, Parameters{
		Weights: vector(1, 0, 0, 1, 0, -1, 0.5, 0), Embeddings: vector(1, -0.5, 0.5, 1, -1, 0.25),
		VisibleBias: vector(0.1, -0.2, 0.3), HiddenBias: vector(-0.1, 0.2),
	}))
	require.InDelta(t, 4.486839, logZ(t, m, 0), tolerance)
	require.InDelta(t, -1.652054, logP(t, m, 0, 2), tolerance)
	require.InDeltaSlice(t, vector(0.735945, 0.668188), must(m.HiddenProbabilities(vector(0, 2))), tolerance)
	require.InDeltaSlice(t, vector(0.619338, 0.278286, 0.102376), must(m.VisibleMeans(vector(1, 0)))[:3], tolerance)

	w := m.family.(*window)
	w.propose(vector(float32(math.Log(0.5)), float32(math.Log(0.3)), float32(math.Log(0.2))))
	target := w.target(vector(1, 0), 0)
	require.InDelta(t, 0.748882, math.Exp(float64(w.merit(1, target)-w.merit(0, target))), tolerance)
	require.InDelta(t, 0.413247, math.Exp(float64(w.merit(2, target)-w.merit(0, target))), tolerance)
}

func TestAliasTableHoldsItsDistribution(t *testing.T) {
	for seed := range uint64(100) {
		rng := rand.New(rand.NewPCG(seed, 0))
		odds := make([]float64, 1+rng.IntN(30))
		for k := range odds {
			odds[k] = math.Exp(3 * rng.NormFloat64())
		}
		mass := make([]float64, len(odds))
		for k, column := range newAliasTable(odds) {
			mass[k] += float64(column.keep)
			mass[column.alias] += 1 - float64(column.keep)
		}
		for k := range odds {
			require.InDelta(t, odds[k]/sum(odds), mass[k]/float64(len(odds)), 1e-6, "seed %d", seed)
		}
	}
}

func workedSpikeSlab() Parameters {
	return Parameters{
		Weights: vector(1, -0.5, 0.5, 1), SlabPrecision: vector(2, 4), SlabMean: vector(0.5, -1), HiddenBias: vector(-0.1, 0.2),
		VisiblePrecision: vector(1, 2), AddedPrecision: vector(1, 0.75, 0.5, 0.5),
	}
}

func TestWorkedSpikeSlab(t *testing.T) {
	m, v, on := must(New(Spec{Kind: SpikeSlab, Visible: 2, Hidden: 2}, workedSpikeSlab())), vector(1, -0.5), vector(1, 1)
	require.InDelta(t, 3.644536, logZ(t, m, 0), tolerance)
	require.InDelta(t, -1.902843, must(m.FreeEnergy(v)), tolerance)
	require.InDeltaSlice(t, vector(0.463347, 0.708374), must(m.HiddenProbabilities(v)), tolerance)
	require.InDeltaSlice(t, vector(0.442019, -0.264666), must(m.VisibleMeans(on)), tolerance)
	logMass := -0.1 + 0.2 + (1*0.442019+0.75*0.264666)/2 - math.Log(2.1875*2.625-0.125*0.125)/2 // m = (1, −0.75)
	_, got := m.family.(*spikeSlab).gaussian(on)
	require.InDelta(t, logMass, got, tolerance)

	mean := make([]float64, 2)
	for _, h := range allRows(2, 2) {
		for i, x := range must(m.VisibleMeans(h)) {
			mean[i] += float64(x) * math.Exp(m.family.logMass(h, nil)-3.644536)
		}
	}
	require.InDeltaSlice(t, []float64{0.276389, -0.178523}, mean, tolerance)

	b := must(m.observe(v))
	copy(b.h.Data, on)
	m.family.down(b, true)
	require.InDeltaSlice(t, vector(0.875, -1.25), b.work[1+spare].Data[:2], tolerance, "slab means")
	require.InDeltaSlice(t, vector(2.75, 3), b.work[0].Data[:2], tolerance, "precision")

	// Given s and h, the energy is a parabola about the mean of v.
	slabs := vector(1, -1)
	lowest := must(m.Energy(vector(6./11, -1./6), on, slabs))
	require.InDelta(t, lowest+2.75/2, must(m.Energy(vector(6./11+1, -1./6), on, slabs)), tolerance)
	require.InDelta(t, lowest+3./2, must(m.Energy(vector(6./11, -1./6-1), on, slabs)), tolerance)
	require.InDelta(t, 0.25+0.1-0.2, must(m.Energy(vector(0, 0), on, slabs)), tolerance, "Σ ½α(s − μ)² − b")
}

func TestWorkedConvolution(t *testing.T) {
	m := must(New(Spec{Kind: ConvolutionalSpikeSlab, Visible: 3, Image: Image{Height: 1, Width: 3}, Filters: []FilterBank{{1, 1, 2}}}, Parameters{
		Weights: vector(1, -0.5), AddedPrecision: vector(1, 0.5), SlabPrecision: vector(2), SlabMean: vector(0.5),
		HiddenBias: vector(-0.1), VisiblePrecision: vector(1, 1, 1),
	}))
	b := must(m.observe(vector(1, -0.5, 2)))
	u := b.work[1+responses]
	require.InDeltaSlice(t, vector(1.25, -1.5), vector(u.Row(0)[0], u.Row(1)[0]), tolerance)
	require.InDeltaSlice(t, vector(0.587375, 0.195840), b.q.Data[:2], tolerance)
}

func TestWorkedAnnealing(t *testing.T) {
	m := workedModel(Spec{})
	m.baseBias = vector(0.3, 0, -0.4)
	p := must(m.partition(t.Context(), m.blank(0), ScoreOptions{Inference: Annealed, Runs: 20_000, Temperatures: 50}, 1))
	require.InDelta(t, 4.152204, p.LogZ, 0.005)
	require.False(t, p.Exact)
	require.InEpsilon(t, 20_000/(1+p.Spread*p.Spread), p.EffectiveRuns, 0.01)
	require.InEpsilon(t, p.Spread/math.Sqrt(20_000), p.StandardError, 0.1)
}

func TestSpikeSlabWithInfiniteZIsRefused(t *testing.T) {
	p := workedSpikeSlab()
	p.AddedPrecision[0] = 0.5
	_, err := New(Spec{Kind: SpikeSlab, Visible: 2, Hidden: 2}, p)
	require.ErrorContains(t, err, "Z may be infinite")
}
