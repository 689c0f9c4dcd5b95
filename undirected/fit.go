package undirected

import (
	"cmp"
	"context"
	"fmt"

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
	for _, x := range []float64{o.C2, o.Tolerance, float64(o.MaxIterations), float64(o.MemoryLimit), float64(o.Threads)} {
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
