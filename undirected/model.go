// Package undirected builds, queries and fits discrete Markov random fields and
// conditional random fields on any graph.
//
// A [Model] is a product of factors ψ over named variables:
//
//	p(x) = Π ψ(x) / Z
//
// Ask it for [Model.LogZ], [Model.Marginals], [Model.MostProbable] or
// [Model.Sample], given any [Evidence]. Answers are exact unless [Options]
// names an approximate [Method]. [Fit] learns the weights of log-linear factors,
// and [Weights] saves and loads them.
//
// Logarithms are natural. Variables and states count from 0.
package undirected

import (
	"fmt"
	"strconv"
)

// The limits of a model.
const (
	// MaxStates is the most states that all variables may have together.
	MaxStates = 1 << 25
	// MaxCells is the most cells that one factor may have.
	MaxCells = 1 << 28
	// maxLog keeps every sum of log potentials finite.
	maxLog = 1e100
)

// A Var is a variable of a model. They are numbered from 0 as they are added,
// so a Var indexes joint states and marginals.
type Var int

// A Weight is a parameter of log-linear factors. Any number of factors, in any
// number of models, may share one.
type Weight struct {
	Value float64
}

// A Model is a factor graph. The zero value is an empty model, ready to use.
//
// A factor has one cell for each joint state of its variables, listed with the
// last variable changing fastest. Factors added over the same list of variables
// multiply into one.
//
// The first mistake in building a model is kept: [Model.Err] and every query
// return it. Queries may run concurrently, while nothing changes the model or
// its weights.
type Model struct {
	names   []string
	card    []int // the number of states of each variable
	states  int   // their sum
	named   map[string]bool
	factors []*clique
	byScope map[string]*clique
	err     error
}

// AddVariable adds a variable with the given number of states. Its name must be
// new; an empty one stands for its number.
func (m *Model) AddVariable(name string, states int) Var {
	v := Var(len(m.card))
	if name == "" {
		name = strconv.Itoa(int(v))
	}
	if m.named[name] {
		m.fail("there are two variables named %q; rename one", name)
	}
	if states < 1 || states > MaxStates-m.states {
		m.fail("variable %q has %d states; it needs at least 1, and a model may have %d in all", name, states, MaxStates)
		states = 1
	}
	if m.named == nil {
		m.named = map[string]bool{}
	}
	m.named[name] = true
	m.names = append(m.names, name)
	m.card = append(m.card, states)
	m.states += states
	return v
}

// Err returns the first mistake made in building the model, if any.
func (m *Model) Err() error { return m.err }

// Len returns the number of variables.
func (m *Model) Len() int { return len(m.card) }

// States returns how many states a variable of m has.
func (m *Model) States(v Var) int { return m.card[v] }

// LogScore returns the log of the product of all factors at a joint state: its
// negated energy, or its log probability plus log Z.
func (m *Model) LogScore(states []int) (float64, error) {
	g, err := m.compile()
	if err != nil {
		return 0, err
	}
	if err := m.checkStates(states, false); err != nil {
		return 0, err
	}
	return g.Score(states), nil
}

func (m *Model) fail(format string, args ...any) {
	if m.err == nil {
		m.err = fmt.Errorf(format, args...)
	}
}
