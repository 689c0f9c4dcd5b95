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
	// Converged says that the method stopped changing or, for Gibbs, that the
	// marginals of each chain lie within 0.05 of their mean. It is always true
	// of an exact answer, and never of annealing.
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
	s, err := m.infer(ctx, e, query{task: partition, Options: opts})
	return Partition{LogZ: s.LogZ, Status: s.status()}, err
}

// Marginals returns the distribution of every variable, given the evidence.
func (m *Model) Marginals(ctx context.Context, e Evidence, opts Options) (Marginals, error) {
	s, err := m.infer(ctx, e, query{task: marginals, Options: opts})
	if err != nil {
		return Marginals{}, err
	}
	return Marginals{P: s.graph.FullMarginals(s.Marginals), LogZ: s.LogZ, Status: s.status()}, nil
}

// MostProbable returns a joint state of the highest probability among those
// that agree with the evidence. An approximate answer may not be the best, but
// its probability is positive.
func (m *Model) MostProbable(ctx context.Context, e Evidence, opts Options) (Assignment, error) {
	s, err := m.infer(ctx, e, query{task: mostProbable, Options: opts})
	if err != nil {
		return Assignment{}, err
	}
	return Assignment{States: s.graph.FullStates(s.Best), LogScore: s.graph.Score(s.Best), Status: s.status()}, nil
}

// Sample draws n joint states, given the evidence. Exact samples are
// independent; those of a Gibbs chain lie ten sweeps apart.
func (m *Model) Sample(ctx context.Context, n int, e Evidence, opts Options) (Samples, error) {
	if n < 0 {
		return Samples{}, fmt.Errorf("cannot draw %d samples; ask for 0 or more", n)
	}
	s, err := m.infer(ctx, e, query{task: samples, samples: n, Options: opts})
	if err != nil {
		return Samples{}, err
	}
	for i, states := range s.Samples {
		s.Samples[i] = s.graph.FullStates(states)
	}
	return Samples{States: s.Samples, Status: s.status()}, nil
}

// infer conditions the model on the evidence and solves the query.
func (m *Model) infer(ctx context.Context, e Evidence, q query) (solution, error) {
	if err := q.check(); err != nil {
		return solution{}, err
	}
	g, err := m.condition(e)
	var s solution
	if err == nil {
		s, err = q.solve(ctx, g)
	}
	switch {
	case errors.Is(err, ErrImpossible) && len(e) > 0:
		return solution{}, fmt.Errorf("the evidence is impossible: given it, %w; check the observed states, which count from 0", err)
	case errors.Is(err, ErrImpossible):
		return solution{}, fmt.Errorf("the model's zero potentials contradict each other: %w", err)
	case err != nil:
		return solution{}, err
	}
	return s, nil
}
