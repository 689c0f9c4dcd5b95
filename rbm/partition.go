package rbm

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/chaintag/chaintag/internal/parallel"
	"github.com/chaintag/chaintag/internal/vec"
)

// An Inference is a way to find Z.
type Inference int

// The zero Inference is [Exact] where that takes seconds, and otherwise [Annealed].
const (
	// Exact sums over every state of the smaller layer, up to 2²⁴ of them.
	Exact Inference = iota + 1
	// Annealed importance sampling (Neal 2001) moves chains step by step from a
	// model with no weights to this one. It errs towards too small a Z, and so
	// too high a likelihood.
	Annealed
)

// ScoreOptions adjust the scores of data. The zero value gives the defaults.
type ScoreOptions struct {
	Inference    Inference
	Runs         int // of annealing; default 100
	Temperatures int // in a run; default 10,000

	Threads  int // 0 means all cores; results do not depend on it
	Seed     uint64
	Progress func(Progress) // called during annealing
}

// A Partition is the normalising constant Z, known or estimated.
type Partition struct {
	LogZ  float64 `json:"log_z"`
	Exact bool    `json:"exact"`

	// These say how far an estimate can be trusted. Spread is the standard
	// deviation of the runs' log weights, and should be about 1 or less.
	// EffectiveRuns is (Σw)²/Σw², and StandardError that of LogZ.
	Spread        float64 `json:"spread"`
	EffectiveRuns float64 `json:"effective_runs"`
	StandardError float64 `json:"standard_error"`
}

// Bounds on exact sums: the states, and the arithmetic that counts as quick.
const (
	maxStates = 1 << 24
	quickWork = 1e9
)

// partition returns Z for rows with the lengths of like, as one of so many calls.
func (m *Model) partition(ctx context.Context, like []float32, opts ScoreOptions, calls int) (p Partition, err error) {
	states, work, enumerate := m.enumeration(like)
	switch {
	case opts.Inference == Exact && states > maxStates:
		return p, errors.New("the model has too many states to sum exactly; use annealing")
	case opts.Inference == Exact, opts.Inference != Annealed && states <= maxStates && states*work*float64(calls) <= quickWork:
		p.Exact = true
		p.LogZ, err = sumStates(ctx, int(states), opts.Threads, enumerate)
	default:
		p, err = m.anneal(ctx, like, opts)
	}
	p.LogZ += m.logVolume()
	return p, err
}

// logVolume turns a density over standardised values into one over the data's.
func (m *Model) logVolume() (total float64) {
	for _, scale := range m.scale {
		total += math.Log(float64(scale))
	}
	return total
}

// enumeration picks the layer with fewer states. It returns their number, the
// rough cost of each, and a maker of functions that give one's log mass.
func (m *Model) enumeration(like []float32) (states, work float64, enumerate func() func(state int) float64) {
	s := m.spec
	states, work = math.Pow(2, float64(s.Hidden)), float64(s.Visible)*float64(s.Hidden/4+20+s.Vocabulary*(s.Embedding/4+20))
	if s.Kind.hasSlabs() {
		work *= float64(s.Visible) * float64(s.Visible)
		if s.Visible > maxCovariance {
			states = math.Inf(1)
		}
	}
	levels := max(1, s.Trials) + 1
	if visible := math.Pow(float64(levels), float64(s.Visible)); (s.Kind == Binary || s.Kind == Binomial) && visible < states {
		return visible, work, func() func(int) float64 {
			b := m.newBatch(1)
			return func(state int) float64 {
				setDigits(b.v.Data[:s.Visible], state, levels)
				m.family.up(b)
				return -m.freeEnergy(b, 0)
			}
		}
	}
	return states, work, func() func(int) float64 {
		h := make([]float32, s.Hidden)
		return func(state int) float64 {
			setDigits(h, state, 2)
			return m.family.logMass(h, like)
		}
	}
}

// setDigits writes n in the given base, lowest digit first.
func setDigits(digits []float32, n, base int) {
	for i := range digits {
		digits[i], n = float32(n%base), n/base
	}
}

func sumStates(ctx context.Context, states, threads int, enumerate func() func(int) float64) (float64, error) {
	const block = 256
	sums := make([]float64, (states+block-1)/block)
	parallel.For(threads, len(sums), func(_, k int) {
		logMass, masses := enumerate(), make([]float64, min(block, states-k*block))
		for i := 0; i < len(masses) && ctx.Err() == nil; i++ {
			masses[i] = logMass(k*block + i)
		}
		sums[k] = logSumExp(masses)
	})
	return logSumExp(sums), ctx.Err()
}

// withBaseBias returns a copy of m whose visible bias is the one it began with.
func (m *Model) withBaseBias() (*Model, error) {
	p := m.Parameters()
	p.VisibleBias = m.baseBias
	return New(m.spec, p)
}

// anneal passes through the models, for β from 0 to 1,
//
//	log p*(v) = −(1−β)·base₀(v) − β·base(v) + Σⱼ softplus(β·zⱼ(v))
//
// where base₀ has the base bias. At β = 0 the units are independent.
func (m *Model) anneal(ctx context.Context, like []float32, opts ScoreOptions) (Partition, error) {
	runs, steps := cmp.Or(opts.Runs, 100), cmp.Or(opts.Temperatures, 10_000)
	start, err := m.withBaseBias()
	err = cmp.Or(err, within("the number of runs", runs, max(1, maxFloats/m.floatsPerRow())), within("the number of temperatures", steps, math.MaxInt32))
	if err != nil {
		return Partition{}, err
	}
	current, _ := m.withBaseBias() // as above
	b, logWeights := m.newBatch(runs), make([]float64, runs)
	b.seed(opts.Seed, 0)
	start.drawUnconnected(b, like)
	for k := 1; k <= steps; k++ {
		if err := ctx.Err(); err != nil {
			return Partition{}, err
		}
		before, beta := float32(k-1)/float32(steps), float32(k)/float32(steps)
		current.blendBias(start, m, beta)
		inShares(opts.Threads, runs, func(from, to int) {
			part := b.slice(from, to)
			m.family.up(part)
			for i := range part.rows {
				v := part.v.Row(i)[:m.spec.Visible]
				logWeights[from+i] += float64(beta-before)*(start.family.base(v)-m.family.base(v)) +
					m.temperedMass(part, i, beta) - m.temperedMass(part, i, before)
			}
			current.temperedStep(part, beta)
		})
		if opts.Progress != nil && (k%max(1, steps/10) == 0 || k == steps) {
			opts.Progress(Progress{Done: k, Total: steps})
		}
	}
	return estimate(start.family.logMass(make([]float32, m.spec.Hidden), like)+float64(m.spec.Hidden)*math.Ln2, logWeights), nil
}

// drawUnconnected draws b.v, with the lengths of like, given that no hidden unit is on.
func (m *Model) drawUnconnected(b batch, like []float32) {
	for i := range b.rows {
		copy(b.v.Row(i), like)
	}
	m.family.up(b)
	clear(b.h.Data)
	m.family.down(b, false)
}

// blendBias sets m's visible bias to the part β of the way from one model's to another's.
func (m *Model) blendBias(from, to *Model, beta float32) {
	for i, t := range m.family.tensors() {
		if t.role == visibleBias {
			clear(t.Data)
			vec.Axpy(t.Data, 1-beta, from.family.tensors()[i].Data)
			vec.Axpy(t.Data, beta, to.family.tensors()[i].Data)
		}
	}
}

// temperedMass returns Σⱼ softplus(β·zⱼ) for a row, and overwrites its q.
func (m *Model) temperedMass(b batch, row int, beta float32) float64 {
	x := b.q.Row(row)[:m.spec.Hidden]
	copy(x, b.z.Row(row))
	vec.Scale(x, beta)
	return softplusSum(x)
}

// temperedStep is a Gibbs step, from a known z, in the model with z scaled by β.
func (m *Model) temperedStep(b batch, beta float32) {
	copy(b.q.Data, b.z.Data)
	vec.Scale(b.q.Data, beta)
	vec.Sigmoid(b.q.Data)
	m.drawHidden(b)
	vec.Scale(b.h.Data, beta)
	m.family.down(b, false)
}

func estimate(logZ0 float64, logWeights []float64) Partition {
	runs, total, doubled := float64(len(logWeights)), logSumExp(logWeights), slices.Clone(logWeights)
	for i := range doubled {
		doubled[i] *= 2
	}
	effective := math.Exp(2*total - logSumExp(doubled))
	return Partition{
		LogZ: logZ0 + total - math.Log(runs), Spread: stat.PopStdDev(logWeights, nil),
		EffectiveRuns: effective, StandardError: math.Sqrt(max(0, 1/effective-1/runs)),
	}
}
