package rbm

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// tiny lists a model of each kind that is small enough to enumerate.
var tiny = map[string]Spec{
	"binary":        {Kind: Binary, Visible: 4, Hidden: 3},
	"wide binary":   {Kind: Binary, Visible: 3, Hidden: 9},
	"gaussian":      {Kind: Gaussian, Visible: 2, Hidden: 3},
	"binomial":      {Kind: Binomial, Visible: 2, Hidden: 3, Trials: 3},
	"softmax":       {Kind: ReplicatedSoftmax, Visible: 3, Hidden: 3},
	"two bags":      {Kind: ReplicatedSoftmax, Visible: 4, Hidden: 3, Bags: 2},
	"spike-slab":    {Kind: SpikeSlab, Visible: 2, Hidden: 3},
	"convolutional": {Kind: ConvolutionalSpikeSlab, Visible: 2, Image: Image{Height: 2, Width: 1}, Filters: []FilterBank{{2, 1, 1}, {1, 2, 1}}},
	"word-window":   {Kind: WordWindow, Visible: 2, Hidden: 3, Vocabulary: 4, Embedding: 2},
}

// colourImage has several channels and overlapping filters, but too many pixels for quadrature.
var colourImage = Spec{Kind: ConvolutionalSpikeSlab, Visible: 18, Image: Image{3, 3, 2}, Filters: []FilterBank{{2, 2, 2}, {1, 3, 3}}}

const tinyLength = 3 // of documents

func forEachKind(t *testing.T, test func(t *testing.T, spec Spec)) {
	for name, spec := range tiny {
		t.Run(name, func(t *testing.T) { test(t, spec) })
	}
}

// randomModel is like one in the middle of training.
func randomModel(spec Spec, seed uint64) *Model {
	spec, rng := must(spec.complete()), rand.New(rand.NewPCG(seed, 1))
	m := &Model{spec: spec, family: newFamily(spec)}
	m.family.initialise(&summary{rows: 1, length: 1})
	for _, t := range m.family.tensors() {
		t.fill(func() float32 {
			if x := float32(rng.NormFloat64()); !t.role.isPositive() && t.role != addedPrecision {
				return 0.6 * x
			}
			return 1 + rng.Float32()
		})
	}
	m.family.settle(&update{})
	m.baseBias = make([]float32, len(m.Parameters().VisibleBias))
	if err := m.family.prepare(); err != nil {
		panic(err)
	}
	return m
}

func allRows(width, levels int) (rows [][]float32) {
	for n := range int(math.Pow(float64(levels), float64(width))) {
		rows = append(rows, make([]float32, width))
		setDigits(rows[n], n, levels)
	}
	return rows
}

// logOrderings returns the log of the number of texts that have a document's counts.
func logOrderings(m *Model, v []float32) (total float64) {
	for _, length := range m.lengths(v) {
		total += logFactorial(float64(length))
	}
	for i := range v {
		if m.spec.Kind == ReplicatedSoftmax {
			total -= logFactorial(float64(v[i]))
		}
	}
	return total
}

// Real numbers are enumerated at the centres of cells of this size.
const cellSize, cellsAcross = 0.25, 72

// enumerate returns every visible state, and its mass by the free energy.
func enumerate(m *Model) (rows [][]float32, logMasses []float64) {
	levels := map[Kind]int{Binary: 2, Binomial: m.spec.Trials + 1, ReplicatedSoftmax: tinyLength + 1, WordWindow: m.spec.Vocabulary}[m.spec.Kind]
	if m.spec.Kind.continuous() {
		levels = cellsAcross
	}
	for _, v := range allRows(m.spec.Visible, levels) {
		if slices.ContainsFunc(m.lengths(v), func(n float32) bool { return n != tinyLength }) {
			continue
		}
		logMass := logOrderings(m, v)
		for i := range v {
			if m.spec.Kind.continuous() {
				v[i], logMass = (v[i]+0.5-cellsAcross/2)*cellSize, logMass+math.Log(cellSize)
			}
		}
		rows, logMasses = append(rows, v), append(logMasses, logMass-must(m.FreeEnergy(v)))
	}
	return rows, logMasses
}

func TestFreeEnergySumsOutTheHiddenLayer(t *testing.T) {
	forEachKind(t, func(t *testing.T, spec Spec) {
		m := randomModel(spec, 1)
		v := must(m.Sample(t.Context(), 1, SampleOptions{Steps: 2, Length: tinyLength})).Values
		var masses []float64
		for _, h := range allRows(m.spec.Hidden, 2) {
			masses = append(masses, -must(m.Energy(v, h, nil)))
		}
		require.InDelta(t, -logSumExp(masses), must(m.FreeEnergy(v)), 1e-5)
	})
}

func TestExactPartitionSumsTheVisibleLayer(t *testing.T) {
	forEachKind(t, func(t *testing.T, spec Spec) {
		for seed := range uint64(3) {
			m := randomModel(spec, seed)
			_, masses := enumerate(m)
			require.InDelta(t, logSumExp(masses), logZ(t, m, tinyLength), 1e-4)
		}
	})
}

func TestAnnealingFindsTheExactPartition(t *testing.T) {
	test := func(t *testing.T, spec Spec) {
		m := randomModel(spec, 2)
		p := must(m.partition(t.Context(), m.blank(tinyLength), ScoreOptions{Inference: Annealed, Runs: 1000, Temperatures: 100}, 1))
		require.Less(t, p.StandardError, 0.03)
		require.InDelta(t, logZ(t, m, tinyLength), p.LogZ, 4*p.StandardError)
	}
	forEachKind(t, test)
	test(t, colourImage)
}

func TestSamplerHasTheModelsDistribution(t *testing.T) {
	const draws = 10_000
	forEachKind(t, func(t *testing.T, spec Spec) {
		m := randomModel(spec, 3)
		bin := func(v []float32) string {
			key := slices.Clone(v)
			for i, x := range key {
				key[i] = float32(math.Floor(float64(x)))
			}
			return fmt.Sprint(key)
		}
		want, got := map[string]float64{}, map[string]float64{}
		rows, masses := enumerate(m)
		total := logSumExp(masses)
		for i, v := range rows {
			want[bin(v)] += math.Exp(masses[i] - total)
		}
		for v := range slices.Chunk(must(m.Sample(t.Context(), draws, SampleOptions{Steps: 15, Length: tinyLength})).Values, m.spec.Visible) {
			require.Contains(t, want, bin(v))
			got[bin(v)] += 1.0 / draws
		}
		for key, p := range want {
			require.InDelta(t, p, got[key], 4.5*math.Sqrt(p/draws)+3.0/draws, key)
		}
	})
}

func TestConvolutionalSamplerHasTheModelsMean(t *testing.T) {
	const draws = 5000
	m := randomModel(colourImage, 4)
	want, got, total := make([]float64, 18), make([]float64, 18), logZ(t, m, 0)
	for _, h := range allRows(m.spec.Hidden, 2) {
		for i, x := range must(m.VisibleMeans(h)) {
			want[i] += float64(x) * math.Exp(m.family.logMass(h, nil)-total)
		}
	}
	for i, x := range must(m.Sample(t.Context(), draws, SampleOptions{Steps: 20})).Values {
		got[i%18] += float64(x) / draws
	}
	require.InDeltaSlice(t, want, got, 0.04)
}

// setGradient makes the tensors' gradients that of −Σ weight·F(row).
func setGradient(m *Model, rows [][]float32, weights []float32) {
	newOptimiser(m.family.tensors(), Options{})
	u := &update{batch: m.newBatch(len(rows)), weight: weights}
	for i, v := range rows {
		copy(u.v.Row(i), v)
	}
	m.infer(u.batch)
	for i, weight := range weights {
		for j := range u.q.Row(i) {
			u.q.Row(i)[j] *= weight
		}
	}
	m.family.gradient(u)
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	test := func(t *testing.T, spec Spec) {
		m, weights := randomModel(spec, 5), vector(1, -0.5, 0.25)
		rows := slices.Collect(slices.Chunk(must(m.Sample(t.Context(), 3, SampleOptions{Steps: 2, Length: tinyLength})).Values, m.spec.Visible))
		setGradient(m, rows, weights)
		move := func(x *float32, by float32) (objective float64) {
			*x += by
			m.family.settle(&update{})
			for i, v := range rows {
				objective -= float64(weights[i]) * must(m.FreeEnergy(v))
			}
			return objective
		}
		for _, tensor := range m.family.tensors() {
			for i := range tensor.Rows {
				for j := range tensor.cols {
					const step = 2e-3
					x := &tensor.Row(i)[j]
					slope := (move(x, step) - move(x, -2*step)) / (2 * step)
					move(x, step)
					require.InDelta(t, slope, tensor.gradient.Row(i)[j], 3e-3, "%s[%d][%d]", roleNames[tensor.role], i, j)
				}
			}
		}
	}
	forEachKind(t, test)
	test(t, colourImage)
}

func TestPseudoLikelihoodMatchesEnumeration(t *testing.T) {
	forEachKind(t, func(t *testing.T, spec Spec) {
		m := randomModel(spec, 6)
		rows, masses := enumerate(m)
		v := rows[slices.Index(masses, slices.Max(masses))]
		own, want := -must(m.FreeEnergy(v)), 0.0
		for unit := range v {
			sites, rivals := 1.0, []float64(nil)
			for _, other := range rows {
				gap := slices.Clone(other)
				for i := range gap {
					gap[i] -= v[i]
				}
				moved := m.spec.Kind == ReplicatedSoftmax && gap[unit] == -1 && dot(gap, gap) == 2
				if m.spec.Kind != ReplicatedSoftmax {
					gap[unit] = 0
				}
				if moved || dot(gap, gap) == 0 {
					rivals = append(rivals, -must(m.FreeEnergy(other)))
				}
			}
			if m.spec.Kind == ReplicatedSoftmax {
				sites = float64(v[unit])
			} else if m.spec.Kind.continuous() {
				want -= math.Log(cellSize)
			}
			want += sites * (own - logSumExp(rivals))
		}
		require.InDelta(t, want, must(m.PseudoLikelihood(t.Context(), &Matrix{Values: v, Columns: len(v)}, ScoreOptions{})), 1e-4)
	})
}

func TestPseudoLikelihoodOfLongRowsIsRightOnAverage(t *testing.T) {
	m := randomModel(Spec{Visible: 2 * allSites, Hidden: 3}, 7)
	v, want := must(m.Sample(t.Context(), 1, SampleOptions{Steps: 5})).Values, 0.0
	for i := range v {
		flipped := slices.Clone(v)
		flipped[i] = 1 - v[i]
		want -= math.Log1p(math.Exp(must(m.FreeEnergy(v)) - must(m.FreeEnergy(flipped))))
	}
	require.InEpsilon(t, want, must(m.PseudoLikelihood(t.Context(), &Matrix{Values: slices.Repeat(v, 20_000), Columns: len(v)}, ScoreOptions{})), 0.02)
}

func TestReconstructionErrorMatchesEnumeration(t *testing.T) {
	m, v, want := workedModel(Spec{}), vector(1, 0, 1), 0.0
	for _, h := range allRows(2, 2) {
		for i, mean := range must(m.VisibleMeans(h)) {
			want += math.Exp(must(m.FreeEnergy(v))-must(m.Energy(v, h, nil))) * math.Pow(float64(v[i]-mean), 2) / 3
		}
	}
	require.InEpsilon(t, want, must(m.reconstructionError(t.Context(), &Matrix{Values: slices.Repeat(v, 20_000), Columns: 3}, ScoreOptions{})), 0.01)
}

func TestDocumentsOfEachLengthHaveTheirOwnPartition(t *testing.T) {
	m, rows := randomModel(tiny["two bags"], 8), [][]float32{{1, 0, 2, 2}, {0, 3, 0, 0}, {0, 1, 1, 3}, {5, 1, 1, 0}}
	var want float64
	for _, v := range rows {
		want += logP(t, m, v...) / 4
	}
	require.InDelta(t, want, must(m.Score(t.Context(), &Matrix{Values: slices.Concat(rows...), Columns: 4}, ScoreOptions{})).LogLikelihood, 1e-6)
	require.InDelta(t, 0, logSumExp([]float64{logP(t, m, 0, 0, 1, 0), logP(t, m, 0, 0, 0, 1)}), 1e-6)
}
