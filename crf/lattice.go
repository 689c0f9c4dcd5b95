package crf

import (
	"errors"
	"math"

	"github.com/chaintag/chaintag/internal/vec"
)

// ErrNoPath means that the allowed labels and the constraint leave no way to
// label a sequence.
var ErrNoPath = errors.New("no label sequence obeys the constraints")

// A Lattice holds the scores of one sequence, and infers its labels and their
// probabilities. Call Reset, add the items' attributes, then query it. It reuses
// its memory from one sequence to the next, and is not safe for concurrent use.
//
// Probabilities are accurate to about 1e-6, whatever the length and weights.
type Lattice struct {
	model      *Model
	chains     chains
	best       vec.Matrix
	scaled     scaledPass
	exact      logPass
	posterior  posterior // nil until it is needed
	logZ       float64
	mass       [2][]float64 // for Probability
	unweighted *transitions // for Posterior: the constraint without weights
}

// A posterior is a finished forward-backward pass.
type posterior interface {
	marginal(t, label int) float64
	pairMarginal(t, previous, label int) float64
}

// NewLattice returns a lattice of no items.
func (m *Model) NewLattice() *Lattice {
	l := &Lattice{model: m, chains: chains{transitions: &m.transitions}}
	l.Reset(0)
	return l
}

// Reset starts a sequence of n items, as yet without attributes.
func (l *Lattice) Reset(n int) {
	l.chains.packing = pack(l.chains.packing, n)
	l.chains.reset(0)
	l.posterior = nil
}

// Len returns the number of items.
func (l *Lattice) Len() int { return l.chains.steps() }

// Add gives item t an attribute that scores its label.
func (l *Lattice) Add(t, attribute int, value float32) {
	l.model.tables[nodeKind].addTo(l.chains.nodes.Row(t), attribute, value)
	l.posterior = nil
}

// AddPair gives item t an attribute that scores its label together with the one before.
func (l *Lattice) AddPair(t, attribute int, value float32) {
	l.ensurePairs()
	l.model.tables[pairKind].addTo(l.chains.pairs.Row(t), attribute, value)
	l.posterior = nil
}

// Scores returns the lattice's own table, in which label y of item t has the
// score scores[t·stride + y]. The caller may add to those scores, such as a
// bias, until its next query.
func (l *Lattice) Scores() (scores []float32, stride int) {
	l.posterior = nil
	return l.chains.nodes.Data, l.chains.nodes.Stride
}

// PairScores is like [Lattice.Scores] for pairs of labels: moving into label y of
// item t from label i has the score scores[(t·labels + i)·stride + y].
// The scores include the transitions, and those of item 0 are not read. Like
// AddPair, it slows inference until the next Reset.
func (l *Lattice) PairScores() (scores []float32, stride int) {
	l.ensurePairs()
	l.posterior = nil
	return l.chains.pairs.Data, l.model.stride
}

// Allow limits item t to the given labels.
func (l *Lattice) Allow(t int, labels ...int) {
	restrict(l.chains.nodes.Row(t), labels)
	l.posterior = nil
}

// AllowPairs limits items t−1 and t to the pairs of labels that allowed accepts.
// Before item 0 stands [None].
func (l *Lattice) AllowPairs(t int, allowed Constraint) {
	l.posterior = nil
	if t == 0 {
		for y := range l.model.labels {
			if !allowed(None, y) {
				l.chains.nodes.Row(0)[y] = impossible
			}
		}
		return
	}
	l.ensurePairs()
	for y := range l.model.labels {
		for previous := range l.model.labels {
			if !allowed(previous, y) {
				l.chains.pair(t).Row(previous)[y] = impossible
			}
		}
	}
}

// ensurePairs gives each item its own copy of the transitions, if it has none yet.
func (l *Lattice) ensurePairs() {
	if l.chains.pairs.Rows == 0 {
		l.chains.resetPairs(l.Len())
	}
}

// Best returns the most probable labels, in the memory of path if it is large
// enough. Its only error is [ErrNoPath], after which no other result has meaning.
func (l *Lattice) Best(path []int) ([]int, error) {
	path = vec.Resize(path, l.Len())
	if !l.chains.viterbi(path, &l.best) {
		return path[:0], ErrNoPath
	}
	return path, nil
}

// Score returns the score of a path, or −∞ if it is not allowed. The path's
// probability is exp(Score − LogZ).
func (l *Lattice) Score(path []int) (score float64) {
	for t, y := range path {
		score += float64(l.chains.nodes.Row(t)[y])
		if t > 0 {
			score += float64(l.chains.pair(t).Row(path[t-1])[y])
		}
	}
	if !isPossible(score) {
		return math.Inf(-1)
	}
	return score
}

// infer runs forward-backward, unless it has run on these scores.
func (l *Lattice) infer() posterior {
	switch {
	case l.posterior != nil:
	case l.scaled.run(&l.chains):
		l.posterior, l.logZ = &l.scaled, l.scaled.logZ(0)
	default:
		l.exact.run(&l.chains, 0)
		l.posterior, l.logZ = &l.exact, l.exact.logZ
	}
	return l.posterior
}

// LogZ returns the logarithm of the sum of exp(score) over all paths.
func (l *Lattice) LogZ() float64 {
	l.infer()
	if !isPossible(l.logZ) {
		return math.Inf(-1)
	}
	return l.logZ
}

// Marginal returns the probability that item t has the label.
// That is exactly 0 for one that [Lattice.Allow] has ruled out.
func (l *Lattice) Marginal(t, label int) float64 {
	if !isPossible(float64(l.chains.nodes.Row(t)[label])) {
		return 0
	}
	return min(l.infer().marginal(t, label), 1)
}

// PairMarginal returns the probability that items t−1 and t have the labels.
func (l *Lattice) PairMarginal(t, previous, label int) float64 {
	return min(l.infer().pairMarginal(t, previous, label), 1)
}

// SpanProbability returns the probability that the items from first on have
// these labels, whatever the others have. It takes one step for each of them,
// where [Lattice.Probability] tries every pair of labels.
func (l *Lattice) SpanProbability(first int, labels []int) float64 {
	p, probability := l.infer(), 1.0
	for i, y := range labels {
		if i == 0 {
			probability = p.marginal(first, y)
		} else if probability > 0 { // the posterior is a Markov chain
			probability *= p.pairMarginal(first+i, labels[i-1], y) / p.marginal(first+i-1, labels[i-1])
		}
	}
	return min(probability, 1)
}

// Probability returns the probability that holds(t, y[t−1], y[t]) is true for
// every t from first to last, inclusive. Labels outside the sequence are
// [None], so last may be Len().
func (l *Lattice) Probability(first, last int, holds func(t, previous, label int) bool) float64 {
	const negligible = 1e-10
	if l.Len() == 0 {
		if holds(0, None, None) {
			return 1
		}
		return 0
	}
	p, labels := l.infer(), l.model.labels
	// mass[y] is the probability that item t has label y and all has held so far.
	mass, next := vec.Resize(l.mass[0], labels), vec.Resize(l.mass[1], labels)
	l.mass = [2][]float64{mass, next}
	start := max(first-1, 0)
	for y := range mass {
		mass[y] = p.marginal(start, y)
		if first == 0 && !holds(0, None, y) {
			mass[y] = 0
		}
	}
	for t := start + 1; t <= min(last, l.Len()-1); t++ {
		clear(next)
		for i, m := range mass {
			if m < negligible {
				continue
			}
			share := m / p.marginal(t-1, i) // the posterior is a Markov chain
			for y := range next {
				if joint := p.pairMarginal(t, i, y); joint >= negligible && holds(t, i, y) {
					next[y] += share * joint
				}
			}
		}
		mass, next = next, mass
	}
	total := 0.0
	for y, m := range mass {
		if m >= negligible && (last < l.Len() || holds(last, y, None)) {
			total += m
		}
	}
	return min(total, 1)
}

// Posterior is like Best, but returns the allowed path with the highest
// expected number of right labels.
func (l *Lattice) Posterior(path []int) ([]int, error) {
	if math.IsInf(l.LogZ(), -1) {
		return path[:0], ErrNoPath
	}
	ls := l.model.labelSet
	if l.unweighted == nil {
		l.unweighted = new(newTransitions(ls))
		l.unweighted.update()
	}
	// Viterbi finds it, with the marginals as scores and all else as a constraint.
	gains := chains{transitions: l.unweighted, packing: l.chains.packing}
	gains.reset(l.chains.pairs.Rows)
	for cell := range gains.pairs.Rows * gains.pairs.Stride {
		if !isPossible(float64(l.chains.pairs.Data[cell])) {
			gains.pairs.Data[cell] = impossible
		}
	}
	for t := range l.Len() {
		for y, score := range l.chains.nodes.Row(t)[:ls.labels] {
			if isPossible(float64(score)) {
				score = float32(l.Marginal(t, y))
			}
			gains.nodes.Row(t)[y] = score
		}
	}
	path = vec.Resize(path, l.Len())
	gains.viterbi(path, &l.best)
	return path, nil
}
