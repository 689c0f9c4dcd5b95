package crf

import (
	"math"
	"slices"

	"github.com/chaintag/chaintag/internal/vec"
)

// A perceptron labels one sequence at a time. After a mistake it moves the
// weights along Δ: the features of the gold labels, less those of the predicted.
// With the margin m = score(predicted) − score(gold), and d wrong labels, it adds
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
	algorithm       Algorithm
	lag, delta      hybridVector // delta is zero between updates
	variance        hybridVector // for AROW
	seen            int          // sequences
	converged       bool         // the last pass made no mistake
	best            vec.Matrix
	average         []float32
	path            []int
	predicted, gold []int32
	wrong           int // labels of the last sequence
}

func newPerceptron(f *objective, weights []float32, o *Options) *perceptron {
	p := &perceptron{online: newOnline(f, f, weights, o.Seed), algorithm: o.Algorithm}
	p.lag, p.delta = f.newHybrid(make([]float32, len(weights))), f.newHybrid(make([]float32, len(weights)))
	if o.Algorithm == AROW {
		p.variance = f.newHybrid(slices.Repeat([]float32{1}, len(weights)))
	}
	return p
}

func (p *perceptron) step() bool {
	if p.converged {
		return false
	}
	p.shuffle()
	p.value = 0
	p.blocks.each(p.order, &p.block, func() {
		p.wrong = 0
		p.evaluate(1, p.margin)
		if p.wrong > 0 {
			weight := p.block.batches[0].weights[0]
			p.value += float64(weight) * float64(p.wrong)
			p.addGradient(&p.delta, -1)
			p.update(weight * p.stepSize())
		}
		p.seen++
	})
	p.converged = p.value == 0
	return true
}

// margin sets the residuals of one sequence to −Δ, and their loss to the margin.
func (p *perceptron) margin(b *batch, r *residuals) {
	unweighted := []float32{1}
	p.predicted = p.decode(p.predicted)
	r.addPaths(&p.chains, p.predicted, unweighted, 1)
	p.gold = append(p.gold[:0], b.gold...)
	if b.gold == nil {
		p.restrictTo(b.allowed)
		p.gold = p.decode(p.gold)
	}
	r.addPaths(&p.chains, p.gold, unweighted, -1)
	for t, y := range p.predicted {
		if y != p.gold[t] {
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
	for seg := range p.touched {
		delta := p.delta.at(seg)
		if p.algorithm == PassiveAggressive {
			norm += vec.Dot(delta, delta)
			continue
		}
		for i, variance := range p.variance.at(seg) {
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
	for seg := range p.touched {
		delta := p.delta.at(seg)
		if p.algorithm == AROW {
			applyVariance(delta, p.variance.at(seg))
		}
		vec.Axpy(p.current.at(seg), size, delta)
		vec.Axpy(p.lag.at(seg), size*float32(p.seen), delta)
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
	p.average = append(p.average[:0], p.f.flatten(&p.current)...)
	vec.Axpy(p.average, -1/float32(max(p.seen, 1)), p.f.flatten(&p.lag))
	return p.average
}
