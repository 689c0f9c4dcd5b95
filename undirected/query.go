package undirected

import (
	"context"
	"errors"
	"fmt"

	"github.com/chaintag/chaintag/undirected/internal/factor"
)

// ErrImpossible is wrapped by the error of a query whose evidence, or whose
// model, leaves no state with a positive probability.
var ErrImpossible = factor.ErrImpossible

// A Status says how far an answer can be trusted.
type Status struct {
	Method Method // the one that was used: never Exact or Auto
	Exact  bool   // right but for rounding
	// Converged says that the method came to rest or, for Gibbs, that the
	// marginals of each chain lie within 0.05 of their mean. Exact answers have;
	// annealing never does.
	Converged  bool
	Iterations int
}

// A Partition is the answer of [Model.LogZ].
type Partition struct {
	LogZ float64
	Status
}

// Marginals is the answer of [Model.Marginals].
type Marginals struct {
	P    [][]float64 // P[v][s] is the probability that v has state s
	LogZ float64     // as from [Model.LogZ]; Gibbs has no estimate, and gives NaN
	Status
}

// An Assignment is the answer of [Model.MostProbable].
type Assignment struct {
	States   []int   // one for each variable, the observed ones too
	LogScore float64 // as from [Model.LogScore]
	Status
}

// Samples is the answer of [Model.Sample].
type Samples struct {
	States [][]int // joint states
	Status
}

// LogZ returns the log of the product of all factors, summed over the states
// that agree with the evidence. Subtract LogZ without evidence to get the log
// probability of the evidence.
func (m *Model) LogZ(ctx context.Context, e Evidence, opts Options) (Partition, error) {
	a, err := m.ask(ctx, e, query{kind: partition, Options: opts})
	return Partition{LogZ: a.LogZ, Status: a.status()}, err
}

// Marginals returns the distribution of every variable, given the evidence.
func (m *Model) Marginals(ctx context.Context, e Evidence, opts Options) (Marginals, error) {
	a, err := m.ask(ctx, e, query{kind: marginals, Options: opts})
	if err != nil {
		return Marginals{}, err
	}
	return Marginals{P: a.graph.FullMarginals(a.Marginals), LogZ: a.LogZ, Status: a.status()}, nil
}

// MostProbable returns a joint state of the highest probability among those
// that agree with the evidence. An approximate answer is at least possible.
func (m *Model) MostProbable(ctx context.Context, e Evidence, opts Options) (Assignment, error) {
	a, err := m.ask(ctx, e, query{kind: mostProbable, Options: opts})
	if err != nil {
		return Assignment{}, err
	}
	return Assignment{States: a.graph.FullStates(a.Best), LogScore: a.graph.Score(a.Best), Status: a.status()}, nil
}

// Sample draws n joint states, given the evidence. Exact samples are
// independent; those of a Gibbs chain lie ten sweeps apart.
func (m *Model) Sample(ctx context.Context, n int, e Evidence, opts Options) (Samples, error) {
	if n < 0 {
		return Samples{}, fmt.Errorf("cannot draw %d samples; ask for 0 or more", n)
	}
	a, err := m.ask(ctx, e, query{kind: samples, samples: n, Options: opts})
	if err != nil {
		return Samples{}, err
	}
	for i, states := range a.Samples {
		a.Samples[i] = a.graph.FullStates(states)
	}
	return Samples{States: a.Samples, Status: a.status()}, nil
}

func (m *Model) ask(ctx context.Context, e Evidence, q query) (answer, error) {
	if err := q.check(); err != nil {
		return answer{}, err
	}
	g, err := m.condition(e)
	var a answer
	if err == nil {
		a, err = q.solve(ctx, g)
	}
	switch {
	case errors.Is(err, ErrImpossible) && len(e) > 0:
		return answer{}, fmt.Errorf("the evidence is impossible: given it, %w; check the observed states, which count from 0", err)
	case errors.Is(err, ErrImpossible):
		return answer{}, fmt.Errorf("the model's zero potentials contradict each other: %w", err)
	case err != nil:
		return answer{}, err
	}
	return a, nil
}
