package undirected

import (
	"cmp"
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

// A kind is one of the four queries.
type kind struct {
	name        string
	exact       []Method
	approximate []Method // the best first
}

var (
	partition    = &kind{"log Z", []Method{JunctionTree, Enumeration}, []Method{BeliefPropagation, MeanField}}
	marginals    = &kind{"marginals", []Method{JunctionTree, Enumeration}, []Method{BeliefPropagation, MeanField, Gibbs}}
	mostProbable = &kind{"the most probable state", []Method{JunctionTree, Enumeration, MinCut}, []Method{BeliefPropagation, Gibbs, ICM}}
	samples      = &kind{"samples", []Method{JunctionTree}, []Method{Gibbs}}
)

type query struct {
	kind    *kind
	samples int
	Options
}

type answer struct {
	approx.Estimate
	method Method
	graph  *factor.Reduced // whose numbering of states the estimate uses
}

func (a answer) status() Status {
	return Status{Method: a.method, Exact: a.Exact, Converged: a.Converged || a.Exact, Iterations: a.Iterations}
}

func (q query) check() error {
	if able := slices.Concat([]Method{Exact, Auto}, q.kind.exact, q.kind.approximate); !slices.Contains(able, q.Method) {
		return fmt.Errorf("method %v does not give %s; use %s", q.Method, q.kind.name, orList(able))
	}
	return q.Options.check()
}

// solve settles on a method and runs it.
func (q query) solve(ctx context.Context, g *factor.Reduced) (answer, error) {
	run := func(method Method) (answer, error) {
		q := q
		q.Method = method
		e, err := q.run(ctx, g.Graph)
		return answer{e, method, g}, err
	}
	if q.Method != Exact && q.Method != Auto {
		return run(q.Method)
	}
	if q.kind == mostProbable {
		if a, err := run(MinCut); !errors.Is(err, mincut.ErrNotAttractive) {
			return a, err
		}
	}
	a, err := run(JunctionTree)
	if _, tooLarge := errors.AsType[*MemoryError](err); tooLarge && q.Method == Auto {
		return run(q.kind.approximate[0])
	}
	return a, err
}

func (q query) run(ctx context.Context, g *factor.Graph) (e approx.Estimate, err error) {
	best := q.kind == mostProbable
	switch s := q.settings(); {
	case q.Method == BeliefPropagation && best:
		return approx.MaxProduct(ctx, g, s)
	case q.Method == BeliefPropagation:
		return approx.SumProduct(ctx, g, s)
	case q.Method == MeanField:
		return approx.MeanField(ctx, g, s)
	case q.Method == Gibbs && best:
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
		e, err = q.eliminate(ctx, g)
	}
	e.Exact = true
	return e, err
}

func (q query) eliminate(ctx context.Context, g *factor.Graph) (e approx.Estimate, err error) {
	tree, err := plan(ctx, g, q.MemoryLimit, "an approximate method: "+orList(q.kind.approximate))
	if err != nil {
		return e, err
	}
	switch q.kind {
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

// plan lays out a junction tree that fits the limit, or names the alternative.
func plan(ctx context.Context, g *factor.Graph, limit int64, alternative string) (*junction.Tree, error) {
	tree, err := junction.Plan(ctx, g)
	if err != nil {
		return nil, err
	}
	limit = cmp.Or(limit, DefaultMemoryLimit)
	if tree == nil {
		return nil, &MemoryError{Limit: limit, alternative: alternative}
	}
	if tree.Bytes() > limit {
		return nil, &MemoryError{Need: tree.Bytes(), Limit: limit, alternative: alternative}
	}
	return tree, nil
}

// A MemoryError reports, before any table is allocated, that a junction tree
// would pass the memory limit.
type MemoryError struct {
	Need        int64 // bytes; 0 if the search gave up, as it does at petabytes
	Limit       int64
	alternative string
}

func (e *MemoryError) Error() string {
	if e.Need == 0 {
		return "exact inference needs more memory than any machine has; use " + e.alternative
	}
	return fmt.Sprintf("exact inference needs %s of memory, over the limit of %s; raise the limit, or use %s",
		formatBytes(e.Need), formatBytes(e.Limit), e.alternative)
}

func formatBytes(n int64) string {
	size, units := float64(n), []string{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"}
	for size >= 1024 {
		size /= 1024
		units = units[1:]
	}
	return fmt.Sprintf("%.4g %s", size, units[0])
}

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
