package undirected

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"github.com/chaintag/chaintag/undirected/internal/factor"
)

// Hidden stands in an Example for a state that was not observed.
const Hidden = factor.Free

// An Example is an observed joint state of a model. For a Markov random field
// all examples name one model. For a conditional random field each input has a
// model of its own, and the models share their weights.
type Example struct {
	Model  *Model
	States []int // one for each variable, or Hidden
}

// An Estimator is a way to fit weights.
type Estimator int

const (
	// Likelihood maximises the likelihood, by L-BFGS with a junction tree.
	Likelihood Estimator = iota
	// PseudoLikelihood maximises Σ log p(variable | all others), by L-BFGS. It
	// suits any graph, but allows no hidden states.
	PseudoLikelihood
	// StochasticLikelihood follows the likelihood's gradient as estimated by
	// persistent Gibbs chains. It suits any graph on which those mix.
	StochasticLikelihood
)

// FitOptions steer [Fit]. The zero value asks for exact maximum likelihood.
type FitOptions struct {
	Estimator Estimator
	// C2 adds C2·Σw² to the summed negative log-likelihood, as a Gaussian prior
	// of variance 1/(2·C2) does. 0 means no penalty.
	C2 float64
	// MaxIterations is the most updates. 0 means 1,000.
	MaxIterations int
	// Tolerance is the largest gradient for each example that counts as converged.
	// 0 means 1e-6, or 0.02 for StochasticLikelihood.
	Tolerance float64
	// Rate is the first step size of StochasticLikelihood. 0 means 0.1.
	Rate float64
	// Chains is how many Gibbs chains StochasticLikelihood shares among the
	// models, each getting at least one. 0 means 100.
	Chains int
	// MemoryLimit is as in [Options], for each thread.
	MemoryLimit int64
	// Threads is how many models are worked on at once. 0 means all cores.
	// The result does not depend on it.
	Threads  int
	Seed     uint64
	Progress func(Progress)
}

// A FitResult says how fitting ended.
type FitResult struct {
	// Objective is the summed negative log-likelihood or pseudo-likelihood, plus
	// the penalty. StochasticLikelihood does not know it, and gives NaN.
	Objective  float64
	Iterations int
	Converged  bool
}

// Fit sets every [Weight] in the examples' models to the value that best
// explains the examples, starting from the value that it has. Without hidden
// states the optimum is global. With them, start from small random weights, as
// zero is often a saddle point. After an error the weights are as they were.
func Fit(ctx context.Context, examples []Example, opts FitOptions) (FitResult, error) {
	if err := opts.check(); err != nil {
		return FitResult{}, err
	}
	o, err := newObjective(ctx, examples, opts)
	if err != nil {
		return FitResult{}, err
	}
	minimise := o.lbfgs
	if opts.Estimator == StochasticLikelihood {
		minimise = o.rmsProp
	}
	start := o.values()
	best, result, err := minimise(ctx, o.values())
	if err != nil {
		o.set(start)
		return FitResult{}, err
	}
	o.set(best)
	return result, nil
}

func (o FitOptions) check() error {
	if o.Estimator < Likelihood || o.Estimator > StochasticLikelihood {
		return fmt.Errorf("there is no estimator %d; use one of the package's constants", o.Estimator)
	}
	for _, x := range []float64{o.C2, o.Tolerance, o.Rate, float64(o.MaxIterations), float64(o.Chains), float64(o.MemoryLimit), float64(o.Threads)} {
		if x < 0 || !inRange(x) {
			return fmt.Errorf("an option of Fit is %v; each must be finite and not negative", x)
		}
	}
	return nil
}

func (o FitOptions) iterations() int { return cmp.Or(o.MaxIterations, 1000) }

func (o FitOptions) report(iteration int, gradient []float64) {
	if o.Progress != nil {
		o.Progress(Progress{Iteration: iteration, MaxIterations: o.iterations(), Residual: maxNorm(gradient)})
	}
}

func maxNorm(x []float64) float64 { return floats.Norm(x, math.Inf(1)) }

// lbfgs minimises a deterministic objective by L-BFGS.
func (o *objective) lbfgs(ctx context.Context, start []float64) ([]float64, FitResult, error) {
	// gonum asks for the value and the gradient in two calls; one pass gives both.
	var at []float64
	var value float64
	var failure error
	gradient := make([]float64, len(start))
	visit := func(x []float64) {
		if failure == nil && !floats.Same(x, at) {
			at = append(at[:0], x...)
			value, failure = o.evaluate(ctx, x, gradient)
		}
	}
	tolerance := cmp.Or(o.Tolerance, 1e-6)
	result, err := optimize.Minimize(optimize.Problem{
		Func:   func(x []float64) float64 { visit(x); return value },
		Grad:   func(dst, x []float64) { visit(x); copy(dst, gradient) },
		Status: func() (optimize.Status, error) { return optimize.NotTerminated, failure },
	}, start, &optimize.Settings{
		GradientThreshold: tolerance,
		MajorIterations:   o.iterations() + 1, // gonum counts the start as one
		Converger:         optimize.NeverTerminate{},
		Recorder:          recorder{o.FitOptions},
	}, &optimize.LBFGS{})
	// A line search that finds no lower point has reached the limit of rounding.
	stalled := errors.Is(err, optimize.ErrLinesearcherFailure) || errors.Is(err, optimize.ErrNoProgress) ||
		errors.Is(err, optimize.ErrNonDescentDirection)
	if failure != nil || err != nil && !stalled {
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
	const decay = 0.99 // of the mean squared gradient
	steps := o.iterations()
	tail := (steps + 3) / 4
	gradient, square := make([]float64, len(x)), make([]float64, len(x))
	meanX, meanGradient := make([]float64, len(x)), make([]float64, len(x))
	for step := 1; step <= steps; step++ {
		if _, err := o.evaluate(ctx, x, gradient); err != nil {
			return nil, FitResult{}, err
		}
		rate := cmp.Or(o.Rate, 0.1) * (1 - float64(step-1)/float64(steps))
		biasCorrection := 1 - math.Pow(decay, float64(step))
		for k, g := range gradient {
			square[k] = decay*square[k] + (1-decay)*g*g
			x[k] -= rate * g / (math.Sqrt(square[k]/biasCorrection) + 1e-8)
		}
		if step > steps-tail {
			floats.AddScaled(meanX, 1/float64(tail), x)
			floats.AddScaled(meanGradient, 1/float64(tail), gradient)
		}
		o.report(step, gradient)
	}
	converged := maxNorm(meanGradient) <= cmp.Or(o.Tolerance, 0.02)
	return meanX, FitResult{Objective: math.NaN(), Iterations: steps, Converged: converged}, nil
}
