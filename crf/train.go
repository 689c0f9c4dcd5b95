package crf

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
)

var errNoData = errors.New("there is nothing to train on: every sequence is empty or has weight 0")

// Train fits a model to the dataset. If the context ends first, it returns the
// model so far along with the context's error. That model is nil if the data
// were still being prepared.
//
// Train soon drops its reference to d, so a caller that keeps none saves memory.
func Train(ctx context.Context, d *Dataset, o Options) (*Model, Result, error) {
	if err := o.complete(d.labels); err != nil {
		return nil, Result{}, err
	}
	f, weights, counts, err := newObjective(ctx, d, &o)
	if err != nil {
		return nil, Result{}, err
	}
	debug.FreeOSMemory() // so that the trainer takes the dataset's memory, and not more
	var t trainer
	switch o.Algorithm {
	case LBFGS:
		t = newQuasiNewton(f, weights, counts, &o)
	case SGD:
		t = newSGD(f, f, weights, &o)
	default:
		t = newPerceptron(f, weights, &o)
	}

	weights, r := iterate(ctx, t, f, &o)
	if o.Algorithm == SGD { // its running sum is not the objective of any one model
		r.Objective = f.loss(weights, make([]float32, len(weights))) + o.penalty(weights)
	}
	if err := f.err(); err != nil {
		return nil, r, err
	}
	r.Weights = len(weights)
	for _, w := range weights {
		if w != 0 {
			r.NonZero++
		}
	}
	l := f.layout
	runtime.GC() // so that the model takes the trainer's memory, and not more
	m, err := l.model(weights)
	if err != nil {
		return nil, r, fmt.Errorf("training diverged; raise c2, or scale the attributes' values down: %w", err)
	}
	if r.Stop == Interrupted {
		err = ctx.Err()
	}
	return m, r, err
}

func (o *Options) penalty(weights []float32) (sum float64) {
	for _, w := range weights {
		sum += o.C1*math.Abs(float64(w)) + o.C2*float64(w)*float64(w)
	}
	return sum
}

// A trainer improves weights one pass over the data at a time.
type trainer interface {
	step() (moved bool)
	objective() float64
	weights() []float32 // valid until the next step
}

// iterate steps until there is a reason to stop, and returns the weights to keep.
func iterate(ctx context.Context, t trainer, f *objective, o *Options) (kept []float32, r Result) {
	model := func() (*Model, error) { return f.model(t.weights()) }
	trend := trend{tolerance: o.Tolerance}
	for r.Stop == "" {
		if ctx.Err() != nil {
			r.Stop = Interrupted
			break
		}
		if !t.step() || f.err() != nil {
			r.Stop = Converged
			break
		}
		r.Iterations++
		p := Progress{Iteration: r.Iterations, Objective: t.objective(), Model: model}
		if o.Validate != nil {
			if m, err := model(); err == nil {
				p.Score = o.Validate(m)
			}
			// A tie goes to the later model, which is nearer the optimum. NaN is the worst.
			if o.Patience == 0 || kept == nil || cmp.Compare(p.Score, r.Score) >= 0 {
				r.Objective, r.Score, r.BestIteration = p.Objective, p.Score, r.Iterations
				kept = append(kept[:0], t.weights()...)
			}
		}
		trend.add(p.Objective)
		switch {
		case trend.done == 1 && !o.Algorithm.countsMistakes():
			r.Stop = Converged
		case o.Validate != nil && o.Patience > 0 && r.Iterations-r.BestIteration >= o.Patience:
			r.Stop = OutOfPatience
		case r.Iterations == o.MaxIterations:
			r.Stop = IterationLimit
		}
		if o.Progress != nil {
			p.Done = max(trend.done, float64(r.Iterations)/float64(o.MaxIterations))
			o.Progress(p)
		}
	}
	if kept == nil {
		kept, r.Objective = t.weights(), t.objective()
	}
	return kept, r
}

// A trend follows the objective, to tell when it has stopped falling.
type trend struct {
	tolerance float64
	values    []float64
	done      float64 // 1 once converged
}

func (t *trend) add(value float64) {
	const window = 10
	t.values = append(t.values, value)
	if len(t.values) <= window {
		return
	}
	// The fall shrinks about geometrically, so its logarithm measures progress.
	fall := math.Abs(t.values[len(t.values)-1-window]-value) / max(value, 1)
	if fall < t.tolerance {
		t.done = 1
	} else {
		t.done = max(t.done, min(math.Log(fall)/math.Log(t.tolerance), 0.99))
	}
}
