// Package boltzmann holds Boltzmann machines: binary units, some visible and
// some hidden, of which any two may be connected.
//
// A state s of zeros and ones, the visible units first, has the energy
//
//	E(s) = −½ sᵀMs − bᵀs
//
// and the probability exp(−E(s))/Z. A machine is a Markov random field, and its
// inference and learning are those of package undirected. For large machines
// with two layers, package rbm is much faster.
package boltzmann

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/chaintag/chaintag/undirected"
)

// A Machine is a Boltzmann machine. Fill one in, or start from [New] or [Load].
type Machine struct {
	Visible int       // how many of the units are visible
	Bias    []float64 // b, one for each unit
	// Weights is M, with a zero diagonal. A weight of zero is no connection, and
	// training makes none there.
	Weights *mat.SymDense
}

// Options shape a new machine.
type Options struct {
	Restricted bool // connect only visible units to hidden ones
	Seed       uint64
}

// New returns a machine with zero biases and random weights, ready to train.
func New(visible, hidden int, opts Options) (*Machine, error) {
	const maxUnits = 1 << 12
	if visible < 1 || hidden < 0 || visible > maxUnits-hidden {
		return nil, fmt.Errorf("cannot make %d visible and %d hidden units; give at least one visible, and at most %d in all", visible, hidden, maxUnits)
	}
	n := visible + hidden
	m := &Machine{Visible: visible, Bias: make([]float64, n), Weights: mat.NewSymDense(n, nil)}
	rng := rand.New(rand.NewPCG(opts.Seed, 0))
	for j := range n {
		for i := range j {
			if !opts.Restricted || i < visible && j >= visible {
				// Much smaller weights lie on a plateau where hidden units learn nothing.
				m.Weights.SetSym(i, j, 2*rng.NormFloat64()/math.Sqrt(float64(n)))
			}
		}
	}
	return m, nil
}

// Model returns a copy of the machine as a Markov random field, in which unit i
// is variable i. Ask that for marginals, for the most probable state, or for
// samples with some units clamped.
func (m *Machine) Model() (*undirected.Model, error) {
	model, _, err := m.randomField()
	return model, err
}

// Energy returns the energy of a state of all units.
func (m *Machine) Energy(state []int) (float64, error) {
	model, err := m.Model()
	if err != nil {
		return 0, err
	}
	score, err := model.LogScore(state)
	return -score, err
}

// LogZ returns the exact log partition function. A fully connected machine may
// have some 25 units; past that the error is an [*undirected.MemoryError].
func (m *Machine) LogZ(ctx context.Context) (float64, error) { return m.logZ(ctx, nil) }

// LogProbability returns the exact log probability of a state of the visible
// units, with the hidden ones summed out.
func (m *Machine) LogProbability(ctx context.Context, visible []int) (float64, error) {
	if err := m.checkVisible(visible); err != nil {
		return 0, err
	}
	clamp := undirected.Evidence{}
	for i, s := range visible {
		clamp[undirected.Var(i)] = s
	}
	clamped, err := m.logZ(ctx, clamp)
	if err != nil {
		return 0, err
	}
	free, err := m.logZ(ctx, nil)
	return clamped - free, err
}

// Sample draws n states of all units: exactly by default, or by Gibbs sampling
// if opts names that method.
func (m *Machine) Sample(ctx context.Context, n int, opts undirected.Options) (undirected.Samples, error) {
	model, err := m.Model()
	if err != nil {
		return undirected.Samples{}, err
	}
	return model.Sample(ctx, n, nil, opts)
}

// Train fits the weights and biases to states of the visible units. The
// gradient for a weight is E[sᵢsⱼ] with the data clamped, less the same with all
// units free. Both phases are exact by default, and come from Gibbs chains
// under [undirected.StochasticLikelihood].
func (m *Machine) Train(ctx context.Context, data [][]int, opts undirected.FitOptions) (undirected.FitResult, error) {
	model, parameters, err := m.randomField()
	if err != nil {
		return undirected.FitResult{}, err
	}
	hidden := slices.Repeat([]int{undirected.Hidden}, len(m.Bias)-m.Visible)
	examples := make([]undirected.Example, len(data))
	for i, visible := range data {
		if err := m.checkVisible(visible); err != nil {
			return undirected.FitResult{}, fmt.Errorf("example %d: %w", i, err)
		}
		examples[i] = undirected.Example{Model: model, States: slices.Concat(visible, hidden)}
	}
	result, err := undirected.Fit(ctx, examples, opts)
	for _, p := range parameters {
		m.setParameter(p.i, p.j, p.Value)
	}
	return result, err
}

// A parameter is the weight between two units, or the bias of one.
type parameter struct {
	i, j int
	undirected.Weight
}

// parameterValue returns the weight between units i and j or, if i = j, the bias.
func (m *Machine) parameterValue(i, j int) float64 {
	if i == j {
		return m.Bias[i]
	}
	return m.Weights.At(i, j)
}

func (m *Machine) setParameter(i, j int, value float64) {
	if i == j {
		m.Bias[i] = value
	} else {
		m.Weights.SetSym(i, j, value)
	}
}

func (m *Machine) check() error {
	n := len(m.Bias)
	if m.Weights == nil || m.Weights.SymmetricDim() != n || m.Visible < 0 || m.Visible > n {
		return errors.New("a machine needs one bias and one row of weights for each unit, and no more visible units than that")
	}
	for i := range n {
		if m.Weights.At(i, i) != 0 {
			return fmt.Errorf("unit %d has a weight to itself; move half of it to the bias", i)
		}
	}
	return nil
}

func (m *Machine) randomField() (*undirected.Model, []*parameter, error) {
	if err := m.check(); err != nil {
		return nil, nil, err
	}
	model := new(undirected.Model)
	var parameters []*parameter
	add := func(i, j int, value float64) {
		p := &parameter{i, j, undirected.Weight{Value: value}}
		parameters = append(parameters, p)
		model.AddIndicator(&p.Weight, 1, map[undirected.Var]int{undirected.Var(i): 1, undirected.Var(j): 1})
	}
	for j, bias := range m.Bias {
		model.AddVariable(m.name(j), 2)
		add(j, j, bias)
		for i := range j {
			if w := m.Weights.At(i, j); w != 0 {
				add(i, j, w)
			}
		}
	}
	return model, parameters, model.Err()
}

// Units are named v0, v1, … and h0, h1, …, in models and in files.
const (
	visiblePrefix = "v"
	hiddenPrefix  = "h"
)

func unitName(prefix string, i int) string { return prefix + strconv.Itoa(i) }

func (m *Machine) name(unit int) string {
	if unit < m.Visible {
		return unitName(visiblePrefix, unit)
	}
	return unitName(hiddenPrefix, unit-m.Visible)
}

func (m *Machine) logZ(ctx context.Context, clamp undirected.Evidence) (float64, error) {
	model, err := m.Model()
	if err != nil {
		return 0, err
	}
	p, err := model.LogZ(ctx, clamp, undirected.Options{})
	return p.LogZ, err
}

func (m *Machine) checkVisible(visible []int) error {
	if len(visible) != m.Visible {
		return fmt.Errorf("got %d states; give %d, one for each visible unit", len(visible), m.Visible)
	}
	return nil
}
