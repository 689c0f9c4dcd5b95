package lbfgs

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func minimise(p Problem, start []float32) (m *Minimiser, steps int) {
	p.Diagonal = slices.Repeat([]float32{1}, len(start))
	for m = New(p, start); steps < 1000 && m.Step(); {
		steps++
	}
	return m, steps
}

// Σ a(w−b)²/2 + l1|w| + l2·w² is least at soft(a·b, l1)/(a + 2·l2).
func TestElasticNetReachesTheClosedForm(t *testing.T) {
	const n = 3*chunkSize + 5
	rng := rand.New(rand.NewPCG(1, 0))
	a, b := make([]float64, n), make([]float64, n)
	for i := range n {
		a[i], b[i] = 1+9*rng.Float64(), rng.NormFloat64()
	}
	loss := func(w, gradient []float32) (sum float64) {
		for i := range w {
			d := float64(w[i]) - b[i]
			sum += a[i] * d * d / 2
			gradient[i] += float32(a[i] * d)
		}
		return sum
	}
	for _, l1 := range []float64{0, 2} {
		m, _ := minimise(Problem{Loss: loss, L1: l1, L2: 0.5, Threads: 1}, make([]float32, n))
		for i, w := range m.Weights {
			pull := math.Abs(a[i]*b[i]) - l1
			require.InDelta(t, math.Copysign(max(pull, 0), b[i])/(a[i]+1), w, 1e-2)
			if pull < -0.1 {
				require.Zero(t, w)
			}
		}
		threaded, _ := minimise(Problem{Loss: loss, L1: l1, L2: 0.5, Threads: 3}, make([]float32, n))
		require.Equal(t, m.Weights, threaded.Weights)
	}
}

// Steepest descent takes thousands of steps down this valley.
func TestRosenbrock(t *testing.T) {
	m, steps := minimise(Problem{Loss: func(w, gradient []float32) float64 {
		x, y := float64(w[0]), float64(w[1])
		gradient[0], gradient[1] = float32(2*(x-1)-400*x*(y-x*x)), float32(200*(y-x*x))
		return (1-x)*(1-x) + 100*(y-x*x)*(y-x*x)
	}}, []float32{-1.2, 1})
	require.InDeltaSlice(t, []float32{1, 1}, m.Weights, 1e-3)
	require.Less(t, steps, 100)
}

func TestStepStaysAtTheOptimum(t *testing.T) {
	m, steps := minimise(Problem{Loss: func(_, _ []float32) float64 { return 3 }, L2: 1}, make([]float32, 4))
	require.Zero(t, steps)
	require.Equal(t, make([]float32, 4), m.Weights)
	require.Equal(t, 3.0, m.Value)
}

// Far from its minimum, log cosh is nearly straight, so the curvature seen in
// the first step suggests a second of hundreds of thousands.
func TestStepsGrowByDegrees(t *testing.T) {
	const minimum = 8
	farthest := 0.0
	m := New(Problem{Diagonal: []float32{1}, Loss: func(w, gradient []float32) float64 {
		x := float64(w[0]) - minimum
		gradient[0], farthest = float32(math.Tanh(x)), max(farthest, math.Abs(float64(w[0])))
		return math.Log(math.Cosh(x))
	}}, []float32{0})
	require.True(t, m.Step())
	require.True(t, m.Step())
	require.InDelta(t, 1+maxGrowth, farthest, 1e-3)
	for i := 0; i < 30 && m.Step(); i++ {
		require.GreaterOrEqual(t, m.Value, 0.0)
	}
	require.InDelta(t, minimum, m.Weights[0], 1e-2)
}
