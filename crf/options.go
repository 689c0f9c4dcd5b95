package crf

import (
	"cmp"
	"errors"
	"fmt"
)

// An Algorithm is a way to train.
type Algorithm string

const (
	// LBFGS finds the optimum of the objective on all cores, by OWL-QN if C1 > 0.
	LBFGS Algorithm = "lbfgs"
	// SGD comes near the same optimum on one core, with a rate that it chooses.
	SGD Algorithm = "sgd"
	// Perceptron is the averaged perceptron. It ignores C1 and C2, and its
	// models' probabilities are far too sure.
	Perceptron Algorithm = "perceptron"
	// PassiveAggressive is the perceptron with steps just long enough to mend
	// each mistake by a margin. Its probabilities are not calibrated either.
	PassiveAggressive Algorithm = "pa"
	// AROW is like PassiveAggressive, with shorter steps for the weights that
	// have been changed most.
	AROW Algorithm = "arow"
)

// countsMistakes reports whether the algorithm runs on the perceptron's loop.
func (a Algorithm) countsMistakes() bool { return a != LBFGS && a != SGD }

// Options say how to train. The objective is the summed negative
// log-likelihood + C1·Σ|w| + C2·Σw².
type Options struct {
	Algorithm Algorithm // default LBFGS
	C1, C2    float64

	// An attribute has a weight for each label, or pair of labels, that it
	// was seen with; so have the transitions.
	MinCount      int  // attributes seen fewer times have none
	DenseCount    int  // if set, the transitions and attributes seen this often have all
	NoTransitions bool // the transitions have none

	// Start, if set, gives the first weights. It may have fewer labels and
	// attributes than the dataset, and all its weights exist.
	Start *Model
	// Anchor, if set, makes the penalties pull towards the weights of Start, and
	// not towards zero. It needs LBFGS.
	Anchor *Anchor

	// Training stops when ten iterations have lowered the objective by less
	// than the fraction Tolerance (default 1e-4), or after MaxIterations
	// (default 2000 for LBFGS, 50 for SGD and 20 for the others).
	Tolerance     float64
	MaxIterations int

	// Validate, if set, scores the model after each iteration; higher is
	// better. With a Patience, the best model is kept, and training stops once
	// that many iterations in a row have scored below it.
	Validate func(*Model) float64
	Patience int

	// MemoryLimit, if set, is the bytes past which the compiled sequences wait
	// in a temporary file. The model does not depend on it. If the weights alone
	// need more, Train returns a [*MemoryError]. See also [Dataset.LimitMemory].
	MemoryLimit int64

	Threads  int    // default all cores; the model does not depend on it
	Seed     uint64 // of the order in which all but LBFGS take sequences
	Progress func(Progress)

	toConvergence bool
}

// complete checks the options and fills in the defaults.
func (o *Options) complete(labels int) error {
	o.Algorithm = cmp.Or(o.Algorithm, LBFGS)
	iterations, known := map[Algorithm]int{LBFGS: 2000, SGD: 50, Perceptron: 20, PassiveAggressive: 20, AROW: 20}[o.Algorithm]
	switch {
	case !known:
		return fmt.Errorf("unknown algorithm %q; choose %s, %s, %s, %s or %s", o.Algorithm, LBFGS, SGD, Perceptron, PassiveAggressive, AROW)
	case !inRange(o.C1) || !inRange(o.C2) || min(o.C1, o.C2) < 0:
		return fmt.Errorf("c1 is %g and c2 is %g; each must be from 0 to %g", o.C1, o.C2, MaxValue)
	case !(o.Tolerance >= 0) || min(o.MinCount, o.DenseCount, o.MaxIterations, o.Patience) < 0:
		return errors.New("the tolerance, counts, iterations and patience must not be negative")
	case o.Anchor != nil && o.Algorithm != LBFGS:
		return fmt.Errorf("only %s can pull the weights towards those of a model", LBFGS)
	case o.Start != nil && o.Start.labels > labels:
		return fmt.Errorf("the model to start from has %d labels, more than the dataset's %d", o.Start.labels, labels)
	}
	o.toConvergence = o.MaxIterations == 0
	o.Tolerance, o.MaxIterations = cmp.Or(o.Tolerance, 1e-4), cmp.Or(o.MaxIterations, iterations)
	if o.Anchor != nil {
		return o.Anchor.check(labels)
	}
	return nil
}

// Progress describes training after an iteration.
type Progress struct {
	Iteration int
	// Objective is a running sum over the pass for SGD, and the weighted
	// number of wrong labels for the perceptron and its kin.
	Objective float64
	Score     float64 // from Options.Validate
	Done      float64 // a rough guess at the fraction of the work
	// Model returns the model so far. It may be called only during the report.
	Model func() (*Model, error)
}

// A Stop is the reason that training ended.
type Stop string

// The reasons that training ends.
const (
	Converged      Stop = "converged"
	IterationLimit Stop = "iteration limit"
	OutOfPatience  Stop = "no better score"
	Interrupted    Stop = "interrupted"
)

// A Result describes finished training.
type Result struct {
	Objective  float64 `json:"objective"` // of the model returned
	Weights    int     `json:"weights"`   // how many were trained
	NonZero    int     `json:"nonzero"`   // how many the model keeps
	Iterations int     `json:"iterations"`
	Stop       Stop    `json:"stop"`
	// With Options.Validate, the score of the model returned and its iteration.
	Score         float64 `json:"score,omitzero"`
	BestIteration int     `json:"best_iteration,omitzero"`
}
