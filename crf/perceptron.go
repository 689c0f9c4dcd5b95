package crf

import (
	"math"
	"slices"

	"github.com/chaintag/chaintag/internal/vec"
)

// A perceptron labels one sequence at a time. After a mistake it moves the
// weights along Δ: the features of the right labels, less those of its guess.
// With the margin m = score(guess) − score(right), and d wrong labels, it adds
//
//	Perceptron          Δ                            (Collins 2002)
//	PassiveAggressive   Δ·min(1, (m + √d)/‖Δ‖²)      (Crammer et al. 2006)
//	AROW                σ∘Δ·(m + d)/(1 + Σ σ∘Δ²)     (Mejer and Crammer 2010)
//
// AROW has a variance σ for each weight, which starts at 1 and becomes
// 1/(1/σ + Δ²). The model is the average of the weights after each of the n
// sequences so far: current − lag/n, where lag sums each update times the
// sequences before it.
type perceptron struct {
	online
	algorithm    Algorithm
	lag, delta   spread // delta is zero between updates
	variance     spread // for AROW
	seen         int
	perfect      bool
	best         vec.Matrix
	average      []float32
	path         []int
	guess, right []int32
	wrong        int // labels of the last sequence
}

func newPerceptron(f *objective, weights []float32, o *Options) *perceptron {
	p := &perceptron{online: newOnline(f, f, weights, o.Seed), algorithm: o.Algorithm}
	p.lag, p.delta = f.spread(make([]float32, len(weights))), f.spread(make([]float32, len(weights)))
	if o.Algorithm == AROW {
		p.variance = f.spread(slices.Repeat([]float32{1}, len(weights)))
	}
	return p
}

func (p *perceptron) step() bool {
	if p.perfect {
		return false
	}
	p.shuffle()
	p.value = 0
	p.blocks.each(p.order, &p.block, func() {
		p.wrong = 0
		p.learn(1, p.mistakes)
		if p.wrong > 0 {
			weight := p.block.batches[0].weights[0]
			p.value += float64(weight) * float64(p.wrong)
			p.add(&p.delta, -1)
			p.update(weight * p.stepSize())
		}
		p.seen++
	})
	p.perfect = p.value == 0
	return true
}

// mistakes sets the residuals of one sequence to −Δ, and their loss to the margin.
func (p *perceptron) mistakes(b *batch, r *residuals) {
	unweighted := []float32{1}
	p.guess = p.decode(p.guess)
	r.addPaths(&p.chains, p.guess, unweighted, 1)
	p.right = append(p.right[:0], b.gold...)
	if b.gold == nil {
		p.restrictTo(b.allowed)
		p.right = p.decode(p.right)
	}
	r.addPaths(&p.chains, p.right, unweighted, -1)
	for t, y := range p.guess {
		if y != p.right[t] {
			p.wrong++
		}
	}
}

func (p *perceptron) decode(labels []int32) []int32 {
	p.path, labels = vec.Resize(p.path, p.steps()), labels[:0]
	p.viterbi(p.path, &p.best)
	for _, y := range p.path {
		labels = append(labels, int32(y))
	}
	return labels
}

func (p *perceptron) stepSize() float32 {
	if p.algorithm == Perceptron {
		return 1
	}
	var norm float32 // ‖Δ‖², or Σ σ∘Δ²
	for at := range p.touched {
		delta := p.delta.at(at)
		if p.algorithm == PassiveAggressive {
			norm += vec.Dot(delta, delta)
			continue
		}
		for i, variance := range p.variance.at(at) {
			norm += variance * delta[i] * delta[i]
		}
	}
	margin, wrong := float32(p.residuals.loss), float32(p.wrong)
	if p.algorithm == AROW {
		return (margin + wrong) / (1 + norm)
	}
	return min(1, (margin+float32(math.Sqrt(float64(wrong))))/norm)
}

// update takes a step along delta, and clears it.
func (p *perceptron) update(size float32) {
	for at := range p.touched {
		delta := p.delta.at(at)
		if p.algorithm == AROW {
			applyVariance(delta, p.variance.at(at))
		}
		vec.Axpy(p.current.at(at), size, delta)
		vec.Axpy(p.lag.at(at), size*float32(p.seen), delta)
		clear(delta)
	}
}

// applyVariance turns Δ into σ∘Δ, and lowers σ.
func applyVariance(delta, variance []float32) {
	for i, d := range delta {
		if d != 0 {
			delta[i] = variance[i] * d
			variance[i] /= 1 + variance[i]*d*d
		}
	}
}

func (p *perceptron) weights() []float32 {
	p.average = append(p.average[:0], p.flatten(&p.current)...)
	vec.Axpy(p.average, -1/float32(max(p.seen, 1)), p.flatten(&p.lag))
	return p.average
}
