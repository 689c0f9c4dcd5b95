package rbm

import (
	"math"
	"slices"
	"sync"

	"github.com/chaintag/chaintag/internal/vec"
)

// visibleUnits is the distribution of a linear model's visible layer:
// p(v|h) ∝ exp(xᵀv − cost(v)) for the input x = a + Wh.
type visibleUnits interface {
	cost(v []float32) float64
	// draw replaces v by a draw, or by the mean. It may overwrite x.
	draw(v, x []float32, row *rowState, means bool)
	// logMass returns log Σ exp(xᵀv − cost(v)). It may overwrite x.
	logMass(x, like []float32) float64
	// bias returns the input that gives a unit the mean seen in so many rows, smoothed.
	bias(mean float64, rows int) float64
}

// binomialUnits with one trial are binary.
type binomialUnits struct{ trials int }

func (u binomialUnits) cost(v []float32) float64 {
	if u.trials == 1 {
		return 0
	}
	n := float64(u.trials)
	total := -float64(len(v)) * logFactorial(n)
	for _, k := range v {
		total += logFactorial(float64(k)) + logFactorial(n-float64(k))
	}
	return total
}

var logFactorials = sync.OnceValue(func() []float64 {
	table := make([]float64, maxTrials+1)
	for n := range table {
		table[n], _ = math.Lgamma(float64(n + 1))
	}
	return table
})

func logFactorial(n float64) float64 {
	if whole := int(n); float64(whole) == n {
		return logFactorials()[whole]
	}
	log, _ := math.Lgamma(n + 1)
	return log
}

func (u binomialUnits) draw(v, x []float32, row *rowState, means bool) {
	vec.Sigmoid(x)
	copy(v, x)
	if means {
		vec.Scale(v, float32(u.trials))
		return
	}
	bernoulli(v, &row.source)
	var buffer [64]float32
	for range u.trials - 1 {
		for i := 0; i < len(x); i += len(buffer) {
			trial := buffer[:copy(buffer[:], x[i:])]
			bernoulli(trial, &row.source)
			vec.Axpy(v[i:][:len(trial)], 1, trial)
		}
	}
}

func (u binomialUnits) logMass(x, _ []float32) float64 { return float64(u.trials) * softplusSum(x) }

func (u binomialUnits) bias(mean float64, rows int) float64 {
	return math.Log((mean*float64(rows) + 1) / ((float64(u.trials)-mean)*float64(rows) + 1))
}

// gaussianUnits have unit variance.
type gaussianUnits struct{}

func (gaussianUnits) cost(v []float32) float64 { return dot(v, v) / 2 }

func (gaussianUnits) draw(v, x []float32, row *rowState, means bool) {
	copy(v, x)
	if !means {
		for i := range v {
			v[i] += float32(row.rng.NormFloat64())
		}
	}
}

func (gaussianUnits) logMass(x, _ []float32) float64 {
	return (float64(len(x))*math.Log(2*math.Pi) + dot(x, x)) / 2
}

func (gaussianUnits) bias(mean float64, _ int) float64 { return mean }

// softmaxUnits are bags of word counts, each over so many words. A draw keeps
// the length of each bag. The energy is that of one ordering of the words.
type softmaxUnits struct{ words int }

func (softmaxUnits) cost([]float32) float64 { return 0 }

func (u softmaxUnits) draw(v, x []float32, row *rowState, means bool) {
	for start := 0; start < len(v); start += u.words {
		bag, odds := v[start:][:u.words], x[start:][:u.words]
		length := quickSum(bag)
		if length == 0 {
			continue
		}
		exponentiate(odds)
		if means {
			copy(bag, odds)
			vec.Scale(bag, length/quickSum(odds))
		} else {
			multinomial(bag, odds, length, row)
		}
	}
}

// exponentiate sets x to exp(x − max x).
func exponentiate(x []float32) {
	row := vec.Matrix{Data: x, Rows: 1, Stride: vec.Pad(len(x))}
	if row.Stride > len(x) {
		row.Data = append(slices.Clip(x), slices.Repeat(x[:1], row.Stride-len(x))...)
	}
	var highest [1]float32
	vec.ExpRows(row, row, highest[:])
	copy(x, row.Data)
}

// multinomial sets counts to words drawn with the given odds, which it
// overwrites. A length that is not whole is shared between round(length) draws.
func multinomial(counts, odds []float32, length float32, row *rowState) {
	var total float64
	for k, odd := range odds {
		total += float64(odd)
		odds[k] = float32(total)
	}
	clear(counts)
	draws := max(1, int(length+0.5))
	for range draws {
		k, _ := slices.BinarySearch(odds, float32((1-row.rng.Float64())*total))
		counts[min(k, len(counts)-1)] += length / float32(draws)
	}
}

func (u softmaxUnits) logMass(x, like []float32) float64 {
	var total float64
	for start := 0; start < len(x); start += u.words {
		total += sum(like[start:][:u.words]) * logSumExp(x[start:][:u.words])
	}
	return total
}

func (softmaxUnits) bias(mean float64, rows int) float64 { return math.Log(mean + 1/float64(rows)) }
