package crf

import (
	"math"
	"slices"

	"github.com/chaintag/chaintag/internal/vec"
)

// sgd is stochastic gradient descent, in which each of the N batches carries
// 1/N of the penalties. Both are lazy, so a step costs only what it touches.
// For L2, the weights are scale·current, and only the scale shrinks (Bottou
// 2012). For L1, a weight pays what it owes when next touched (Tsuruoka, Tsujii
// and Ananiadou 2009).
type sgd struct {
	online
	options   *Options
	firstRate float64
	lastStep  int // if set, the rate falls in a straight line to 0 there
	updates   int
	scale     float64
	owed      float32      // the L1 shrinkage that every weight is due, in units of current
	paid      hybridVector // the signed shrinkage that each has had
}

// sgdBatch returns how many sequences make one step. A few together keep the
// kernels busy, but a small dataset needs all the steps that it can get.
func sgdBatch(sequences int) int { return min(max(sequences/1000, 1), 8) }

func newSGD(f *objective, blocks blockSource, weights []float32, o *Options) *sgd {
	s := &sgd{online: newOnline(f, blocks, weights, o.Seed), options: o, scale: 1}
	if o.C1 > 0 {
		s.paid = f.newHybrid(make([]float32, len(weights)))
	}
	s.calibrate()
	return s
}

// calibrate chooses the first rate: from a small one it doubles, or failing
// that halves, for as long as a pass over a sample ends with a lower objective.
// The passes start from zero weights: from good ones, standing still does best.
func (s *sgd) calibrate() {
	const sampleSize, maxTrials = 200, 30
	sample := s.order[:min(sampleSize, len(s.order))]
	start := s.f.newHybrid(slices.Clone(s.current.flat))
	try := func(rate float64) float64 {
		s.firstRate = rate
		for _, part := range s.current.parts() {
			clear(part)
		}
		value := s.pass(sample)
		for i, part := range s.current.parts() {
			copy(part, start.parts()[i])
			clear(s.paid.parts()[i])
		}
		s.updates, s.owed = 0, 0
		if math.IsNaN(value) {
			return math.Inf(1)
		}
		return value
	}
	rate := 0.05
	best := try(rate)
	for _, factor := range []float64{2, 0.5} {
		for range maxTrials {
			value := try(rate * factor)
			isBetter := value < best || math.IsInf(best, 1) // while every rate diverges, go on
			if !isBetter {
				break
			}
			rate, best = rate*factor, value
		}
	}
	s.firstRate = rate
}

func (s *sgd) step() bool {
	s.shuffle()
	s.value = s.pass(s.order)
	return true
}

// pass learns from the given blocks, and returns the sum of their losses
// and their share of the penalties.
func (s *sgd) pass(order []int) (loss float64) {
	n := float64(len(s.order))
	lambda := 2 * s.options.C2 / n
	// The rate falls as 1/(λt), which is best for L2, but never so slowly that
	// a weak penalty leaves it noisy.
	decay := max(lambda*s.firstRate, 0.5/n)
	s.blocks.each(order, &s.block, func() {
		rate := s.firstRate / (1 + decay*float64(s.updates))
		if s.lastStep > 0 {
			rate = s.firstRate * (1 - float64(s.updates)/float64(s.lastStep))
		}
		s.evaluate(float32(s.scale), s.likelihood)
		loss += s.residuals.loss
		s.addGradient(&s.current, float32(-rate/s.scale))
		if s.options.C1 > 0 {
			s.owed += float32(rate * s.options.C1 / n / s.scale)
			for seg := range s.touched {
				s.shrink(s.current.at(seg), s.paid.at(seg))
			}
		}
		s.updates++
		s.scale /= 1 + rate*lambda
		if s.scale < 1e-6 {
			s.applyPenalties()
		}
	})
	s.applyPenalties()
	return loss + s.options.penalty(s.weights())*float64(len(order))/n
}

// applyPenalties brings every weight up to date with both lazy penalties.
func (s *sgd) applyPenalties() {
	for i, part := range s.current.parts() {
		paid := s.paid.parts()[i]
		s.shrink(part[:len(paid)], paid)
		vec.Scale(part, float32(s.scale))
		vec.Scale(paid, float32(s.scale))
	}
	s.owed, s.scale = s.owed*float32(s.scale), 1
}

// shrink moves weights towards zero by what they owe, but not past it.
func (s *sgd) shrink(weights, paid []float32) {
	for i, w := range weights {
		if w > 0 {
			weights[i] = max(0, w-(s.owed+paid[i]))
		} else if w < 0 {
			weights[i] = min(0, w+(s.owed-paid[i]))
		}
		paid[i] += weights[i] - w
	}
}

func (s *sgd) weights() []float32 { return s.f.flatten(&s.current) }
