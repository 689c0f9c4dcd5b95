package undirected

import (
	"cmp"
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
)

func maxNorm(x []float64) float64 { return floats.Norm(x, math.Inf(1)) }

// lbfgs minimises a deterministic objective by L-BFGS.
func (o *objective) lbfgs(ctx context.Context, start []float64) ([]float64, FitResult, error) {
	// gonum asks for the value and the gradient in two calls; one pass gives both.
	var lastX []float64
	var value float64
	var failure error
	gradient := make([]float64, len(start))
	evaluateOnce := func(x []float64) {
		if failure == nil && !floats.Same(x, lastX) {
			lastX = append(lastX[:0], x...)
			value, failure = o.evaluate(ctx, x, gradient)
		}
	}
	tolerance := cmp.Or(o.Tolerance, 1e-6)
	problem := optimize.Problem{
		Func: func(x []float64) float64 {
			evaluateOnce(x)
			return value
		},
		Grad: func(dst, x []float64) {
			evaluateOnce(x)
			copy(dst, gradient)
		},
		Status: func() (optimize.Status, error) { return optimize.NotTerminated, failure },
	}
	settings := &optimize.Settings{
		GradientThreshold: tolerance,
		MajorIterations:   o.iterations() + 1, // gonum counts the start as one
		Converger:         optimize.NeverTerminate{},
		Recorder:          recorder{o.FitOptions},
	}
	result, err := optimize.Minimize(problem, start, settings, &optimize.LBFGS{})
	// A line search that finds no lower point has reached the limit of rounding.
	stalled := errors.Is(err, optimize.ErrLinesearcherFailure) || errors.Is(err, optimize.ErrNoProgress) ||
		errors.Is(err, optimize.ErrNonDescentDirection)
	if failure != nil || (err != nil && !stalled) {
		return nil, FitResult{}, cmp.Or(failure, err)
	}
	return result.X, FitResult{
		Objective:  result.F * o.examples,
		Iterations: max(result.MajorIterations-1, 0),
		Converged:  maxNorm(result.Gradient) <= tolerance,
	}, nil
}

// A recorder passes gonum's iterations on as progress.
type recorder struct{ options FitOptions }

func (recorder) Init() error { return nil }

func (r recorder) Record(at *optimize.Location, op optimize.Operation, stats *optimize.Stats) error {
	if op == optimize.MajorIteration && stats.MajorIterations > 1 {
		r.options.report(stats.MajorIterations-1, at.Gradient)
	}
	return nil
}

// rmsProp follows noisy gradients by RMSProp with a falling rate. It returns
// the mean weights of the last quarter of the run, and counts as converged if
// the mean gradient there is small.
func (o *objective) rmsProp(ctx context.Context, x []float64) ([]float64, FitResult, error) {
	const firstRate = 0.1
	const decay = 0.99 // of the mean squared gradient
	steps := o.iterations()
	averaged := (steps + 3) / 4
	gradient, meanSquare := make([]float64, len(x)), make([]float64, len(x))
	meanX, meanGradient := make([]float64, len(x)), make([]float64, len(x))
	for step := 1; step <= steps; step++ {
		if _, err := o.evaluate(ctx, x, gradient); err != nil {
			return nil, FitResult{}, err
		}
		rate := firstRate * (1 - float64(step-1)/float64(steps))
		biasCorrection := 1 - math.Pow(decay, float64(step))
		for k, g := range gradient {
			meanSquare[k] = decay*meanSquare[k] + (1-decay)*g*g
			x[k] -= rate * g / (math.Sqrt(meanSquare[k]/biasCorrection) + 1e-8)
		}
		if step > steps-averaged {
			floats.AddScaled(meanX, 1/float64(averaged), x)
			floats.AddScaled(meanGradient, 1/float64(averaged), gradient)
		}
		o.report(step, gradient)
	}
	converged := maxNorm(meanGradient) <= cmp.Or(o.Tolerance, 0.02)
	return meanX, FitResult{Objective: math.NaN(), Iterations: steps, Converged: converged}, nil
}
