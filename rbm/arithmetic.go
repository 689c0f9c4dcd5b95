package rbm

import (
	"math"
	"slices"

	"github.com/chaintag/chaintag/internal/parallel"
	"github.com/chaintag/chaintag/internal/vec"
)

// newSpacious returns a matrix with a spare row, so that its columns from any
// offset can be viewed as a matrix.
func newSpacious(rows, cols int) vec.Matrix {
	m := vec.NewMatrix(rows+1, cols)
	return m.Slice(0, rows)
}

// columnsFrom views the columns of a spacious matrix from the given one on.
func columnsFrom(m vec.Matrix, first int) vec.Matrix {
	return vec.Matrix{Data: m.Data[first : first+m.Rows*m.Stride], Rows: m.Rows, Stride: m.Stride}
}

// A multiplication adds a product of a and b to c.
type multiplication func(c, a, b vec.Matrix)

// product sets c to a·b.
func product(mulAdd multiplication, c, a, b vec.Matrix) {
	clear(c.Data)
	mulAdd(c, a, b)
}

// outerProducts sets c to aᵀ·b. The matrix a must be from newSpacious.
func outerProducts(mulAddT multiplication, c, a, b vec.Matrix, threads int) {
	inShares(threads, c.Rows, func(from, to int) {
		clear(c.Slice(from, to).Data)
		mulAddT(c.Slice(from, to), columnsFrom(a, from), b)
	})
}

// inShares gives each thread one run of the numbers below n.
func inShares(threads, n int, do func(from, to int)) {
	threads = parallel.Threads(threads)
	each := vec.Pad((n + threads - 1) / threads)
	parallel.For(threads, (n+each-1)/each, func(_, i int) { do(i*each, min(n, (i+1)*each)) })
}

func dot(x, y []float32) float64 {
	var sum float64
	for i := range min(len(x), len(y)) {
		sum += float64(x[i]) * float64(y[i])
	}
	return sum
}

func sum[T float32 | float64](x []T) float64 {
	var total float64
	for _, v := range x {
		total += float64(v)
	}
	return total
}

var ones = slices.Repeat([]float32{1}, 512)

// quickSum is sum in float32.
func quickSum(x []float32) (total float32) {
	for run := range slices.Chunk(x, len(ones)) {
		total += vec.Dot(run, ones)
	}
	return total
}

func abs(x float32) float32  { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// softplusSum returns Σ log(1+eˣ), and overwrites x. It takes one logarithm
// for many terms, by log(1+eˣ) = max(x,0) − log σ(|x|) with σ(|x|) ≥ ½.
func softplusSum(x []float32) float64 {
	var total float64
	for run := range slices.Chunk(x, 1000) {
		for i, v := range run {
			run[i] = abs(v)
			total += float64(v+run[i]) / 2
		}
		vec.Sigmoid(run)
		all := 1.0
		for _, v := range run {
			all *= float64(v)
		}
		total -= math.Log(all)
	}
	return total
}

// logSumExp returns log Σ eˣ.
func logSumExp[T float32 | float64](x []T) float64 {
	highest := math.Inf(-1)
	for _, v := range x {
		highest = max(highest, float64(v))
	}
	var total float64
	for _, v := range x {
		total += math.Exp(float64(v) - highest)
	}
	return highest + math.Log(total)
}
