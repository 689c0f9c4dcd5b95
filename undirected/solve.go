package undirected

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/chaintag/chaintag/undirected/internal/approx"
	"github.com/chaintag/chaintag/undirected/internal/factor"
	"github.com/chaintag/chaintag/undirected/internal/junction"
	"github.com/chaintag/chaintag/undirected/internal/mincut"
)

// A task is what a query asks for, with the methods that can give it.
type task struct {
	name        string
	exact       []Method
	approximate []Method // the best first
}

var (
	partition    = &task{"log Z", []Method{JunctionTree, Enumeration}, []Method{BeliefPropagation, MeanField}}
	marginals    = &task{"marginals", []Method{JunctionTree, Enumeration}, []Method{BeliefPropagation, MeanField, Gibbs}}
	mostProbable = &task{"the most probable state", []Method{JunctionTree, Enumeration, MinCut}, []Method{BeliefPropagation, Gibbs, ICM}}
	samples      = &task{"samples", []Method{JunctionTree}, []Method{Gibbs}}
)

// A query is a task and how to do it.
type query struct {
	task    *task
	samples int // how many to draw
	Options
}

// A solution is what a method found for a query.
type solution struct {
	approx.Estimate
	method Method
	graph  *factor.Reduced // whose numbering of states the estimate uses
}

func (s solution) status() Status {
	return Status{Method: s.method, Exact: s.Exact, Converged: s.Converged || s.Exact, Iterations: s.Iterations}
}

func (q query) check() error {
	supported := slices.Concat([]Method{Exact, Auto}, q.task.exact, q.task.approximate)
	if !slices.Contains(supported, q.Method) {
		return fmt.Errorf("method %v does not give %s; use %s", q.Method, q.task.name, orList(supported))
	}
	return q.Options.check()
}

// solve runs the query's method, choosing one first for Exact and Auto.
func (q query) solve(ctx context.Context, g *factor.Reduced) (solution, error) {
	run := func(method Method) (solution, error) {
		q := q
		q.Method = method
		e, err := q.run(ctx, g.Graph)
		return solution{e, method, g}, err
	}
	if q.Method != Exact && q.Method != Auto {
		return run(q.Method)
	}
	if q.task == mostProbable {
		s, err := run(MinCut)
		if !errors.Is(err, mincut.ErrNotAttractive) {
			return s, err
		}
	}
	s, err := run(JunctionTree)
	if _, tooLarge := errors.AsType[*MemoryError](err); tooLarge && q.Method == Auto {
		return run(q.task.approximate[0])
	}
	return s, err
}

func (q query) run(ctx context.Context, g *factor.Graph) (e approx.Estimate, err error) {
	s := q.settings()
	maximise := q.task == mostProbable
	switch {
	case q.Method == BeliefPropagation && maximise:
		return approx.MaxProduct(ctx, g, s)
	case q.Method == BeliefPropagation:
		return approx.SumProduct(ctx, g, s)
	case q.Method == MeanField:
		return approx.MeanField(ctx, g, s)
	case q.Method == Gibbs && maximise:
		return approx.Anneal(ctx, g, s)
	case q.Method == Gibbs:
		return approx.Gibbs(ctx, g, s, q.samples)
	case q.Method == ICM:
		return approx.ConditionalModes(ctx, g, s)
	case q.Method == MinCut:
		e.Best, err = mincut.Best(ctx, g)
	case q.Method == Enumeration:
		e, err = enumerate(ctx, g)
	default:
		e, err = q.runJunctionTree(ctx, g)
	}
	e.Exact = true
	return e, err
}

func (q query) runJunctionTree(ctx context.Context, g *factor.Graph) (e approx.Estimate, err error) {
	tree, err := plan(ctx, g, q.MemoryLimit, "an approximate method: "+orList(q.task.approximate))
	if err != nil {
		return e, err
	}
	switch q.task {
	case partition:
		e.LogZ, err = tree.LogZ(ctx)
	case marginals:
		var p junction.Posterior
		p, err = tree.Posterior(ctx)
		e.LogZ, e.Marginals = p.LogZ, p.Vars
	case mostProbable:
		e.Best, err = tree.Best(ctx)
	case samples:
		e.Samples, err = tree.Sample(ctx, q.samples, rand.New(rand.NewPCG(q.Seed, 0)))
	}
	return e, err
}

// orList returns "a, b or c".
func orList(methods []Method) string {
	list := methods[0].String()
	for i, method := range methods[1:] {
		separator := ", "
		if i == len(methods)-2 {
			separator = " or "
		}
		list += separator + method.String()
	}
	return list
}
