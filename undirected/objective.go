package undirected

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/chaintag/chaintag/internal/parallel"
	"github.com/chaintag/chaintag/undirected/internal/factor"
)

// An objective is the penalised loss of a set of examples, divided by their number.
type objective struct {
	FitOptions
	weights  []*Weight
	index    map[*Weight]int // into weights
	groups   []*group
	examples float64 // how many
}

// A group is the examples of one model.
type group struct {
	model        *Model
	graph        *factor.Graph
	observations []*observation
	losses       []loss
	value        float64
	cellGradient [][]float64 // of value, by the log potential of each cell
}

// An observation is an example, with the number of times that it occurs.
type observation struct {
	states []int
	count  float64
	first  int // the number of the example, for messages
}

func newObjective(ctx context.Context, examples []Example, opts FitOptions) (*objective, error) {
	groups, err := groupExamples(examples)
	if err != nil {
		return nil, err
	}
	o := &objective{FitOptions: opts, index: map[*Weight]int{}, groups: groups, examples: float64(len(examples))}
	for i, g := range groups {
		for _, c := range g.model.factors {
			for _, t := range c.terms {
				if _, ok := o.index[t.weight]; !ok {
					o.index[t.weight] = len(o.weights)
					o.weights = append(o.weights, t.weight)
				}
			}
		}
		g.losses, err = o.lossesOf(ctx, g, rand.New(rand.NewPCG(opts.Seed, uint64(i))))
		if err != nil {
			return nil, err
		}
	}
	if len(o.weights) == 0 {
		return nil, errors.New("there is nothing to fit; give examples whose models have factors from AddFeature or AddIndicator")
	}
	return o, nil
}

// groupExamples checks the examples, and counts the equal ones of each model.
func groupExamples(examples []Example) ([]*group, error) {
	type key struct {
		model  *Model
		states string
	}
	var groups []*group
	byModel, byKey := map[*Model]*group{}, map[key]*observation{}
	for i, e := range examples {
		if e.Model == nil {
			return nil, fmt.Errorf("example %d has no model; set its Model", i)
		}
		g := byModel[e.Model]
		if g == nil {
			graph, err := e.Model.compile()
			if err != nil {
				return nil, fmt.Errorf("example %d: %w", i, err)
			}
			g = &group{model: e.Model, graph: graph, cellGradient: graph.PerCell()}
			groups = append(groups, g)
			byModel[e.Model] = g
		}
		if err := e.Model.checkStates(e.States, true); err != nil {
			return nil, fmt.Errorf("example %d: %w", i, err)
		}
		k := key{e.Model, fmt.Sprint(e.States)}
		if byKey[k] == nil {
			byKey[k] = &observation{states: e.States, first: i}
			g.observations = append(g.observations, byKey[k])
		}
		byKey[k].count++
	}
	return groups, nil
}

func (o *objective) values() []float64 {
	x := make([]float64, len(o.weights))
	for k, w := range o.weights {
		x[k] = w.Value
	}
	return x
}

func (o *objective) set(x []float64) {
	for k, w := range o.weights {
		w.Value = x[k]
	}
}

// evaluate returns the objective at the weights x, and sets its gradient.
func (o *objective) evaluate(ctx context.Context, x, gradient []float64) (float64, error) {
	o.set(x)
	errs := make([]error, len(o.groups))
	parallel.For(o.Threads, len(o.groups), func(_, i int) { errs[i] = o.groups[i].evaluate(ctx) })
	value := 0.0
	for k, w := range x {
		value += o.C2 * w * w
		gradient[k] = 2 * o.C2 * w / o.examples
	}
	for _, g := range o.groups {
		value += g.value
		for t, c := range g.model.factors {
			for _, term := range c.terms {
				gradient[o.index[term.weight]] += term.value * g.cellGradient[t][term.cell] / o.examples
			}
		}
	}
	return value / o.examples, cmp.Or(errs...)
}

func (g *group) evaluate(ctx context.Context) error {
	g.model.applyWeights(g.graph)
	g.value = 0
	for _, row := range g.cellGradient {
		clear(row)
	}
	for _, loss := range g.losses {
		value, err := loss(ctx, g.cellGradient)
		if err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		g.value += value
	}
	return nil
}
