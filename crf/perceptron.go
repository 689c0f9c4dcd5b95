package crf

import (
	"slices"

	"github.com/chaintag/chaintag/internal/vec"
)

// A perceptron moves towards the right labels and away from its own guess
// (Collins 2002). The average of the weights after each of n sequences is
// current − lag/n, where lag sums each update times the sequences before it.
type perceptron struct {
	online
	lag          spread
	seen         int
	perfect      bool
	best         vec.Matrix
	average      []float32
	path         []int
	guess, right []int32
}

func newPerceptron(f *objective, weights []float32, o *Options) *perceptron {
	return &perceptron{online: newOnline(f, weights, o.Seed), lag: f.spread(make([]float32, len(weights)))}
}

func (p *perceptron) step() bool {
	if p.perfect {
		return false
	}
	p.shuffle()
	p.value = 0
	for _, i := range p.order {
		b := &p.f.blocks[i]
		if p.learn(b, 1, p.mistakes); !slices.Equal(p.guess, p.right) {
			p.add(&p.current, b, -1)
			p.add(&p.lag, b, float32(p.seen))
		}
		p.seen++
	}
	p.perfect = p.value == 0
	return true
}

// mistakes sets the residuals of one sequence to its guess less its right labels.
func (p *perceptron) mistakes(b *batch, r *residuals) {
	p.guess = p.decode(p.guess)
	if p.right = append(p.right[:0], b.gold...); b.gold == nil {
		p.restrictTo(b.allowed)
		p.right = p.decode(p.right)
	}
	for t, y := range p.guess {
		if y != p.right[t] {
			p.value += float64(b.weights[0])
		}
	}
	r.addPaths(&p.chains, p.guess, b.weights, 1)
	r.addPaths(&p.chains, p.right, b.weights, -1)
}

func (p *perceptron) decode(labels []int32) []int32 {
	p.path, labels = vec.Resize(p.path, p.steps()), labels[:0]
	p.viterbi(p.path, &p.best)
	for _, y := range p.path {
		labels = append(labels, int32(y))
	}
	return labels
}

func (p *perceptron) weights() []float32 {
	p.average = append(p.average[:0], p.flatten(&p.current)...)
	vec.Axpy(p.average, -1/float32(max(p.seen, 1)), p.flatten(&p.lag))
	return p.average
}
