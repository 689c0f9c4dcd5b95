package crf

import (
	"math"

	"github.com/chaintag/chaintag/internal/vec"
)

// A logPass is forward-backward on one sequence, in float64 logarithms. It is
// slow but takes any scores, and stands in where a scaledPass gives up.
type logPass struct {
	*chains
	sequence    int
	alpha, beta []float64 // [t·labels + label]
	terms       []float64
	logZ        float64
}

func (p *logPass) run(c *chains, sequence int) {
	p.chains, p.sequence = c, sequence
	length, labels := c.length(sequence), c.labels
	p.alpha, p.beta = vec.Resize(p.alpha, length*labels), vec.Resize(p.beta, length*labels)
	p.terms = vec.Resize(p.terms, labels)
	for y := range labels {
		p.alpha[y] = float64(c.nodes.Row(sequence)[y])
		p.beta[(length-1)*labels+y] = 0
	}
	for t := 1; t < length; t++ {
		nodes, pairs := p.scores(t)
		for y := range labels {
			for i, alpha := range p.alpha[(t-1)*labels:][:labels] {
				p.terms[i] = alpha + float64(pairs.Data[i*pairs.Stride+y])
			}
			p.alpha[t*labels+y] = logSumExp(p.terms) + float64(nodes[y])
		}
	}
	for t := length - 1; t > 0; t-- {
		nodes, pairs := p.scores(t)
		for i := range labels {
			pairs := pairs.Row(i)
			for y, beta := range p.beta[t*labels:][:labels] {
				p.terms[y] = float64(pairs[y]) + float64(nodes[y]) + beta
			}
			p.beta[(t-1)*labels+i] = logSumExp(p.terms)
		}
	}
	p.logZ = logSumExp(p.alpha[(length-1)*labels:])
}

// scores returns those of the labels at step t, and of the moves into them.
func (p *logPass) scores(t int) (nodes []float32, pairs vec.Matrix) {
	row := p.row(p.sequence, t)
	return p.nodes.Row(row), p.pair(row)
}

func (p *logPass) marginal(t, y int) float64 {
	return math.Exp(p.alpha[t*p.labels+y] + p.beta[t*p.labels+y] - p.logZ)
}

func (p *logPass) pairMarginal(t, previous, y int) float64 {
	nodes, pairs := p.scores(t)
	move := float64(pairs.Row(previous)[y]) + float64(nodes[y])
	return math.Exp(p.alpha[(t-1)*p.labels+previous] + move + p.beta[t*p.labels+y] - p.logZ)
}

// logNegligible is the logarithm of a share that would be lost in rounding. Scores
// that need a logPass leave most terms below it.
const logNegligible = -40

// addMarginals adds weight times the marginals of the sequence to r.
func (p *logPass) addMarginals(r *residuals, weight float32) {
	negligible := math.Exp(logNegligible)
	for t := range p.length(p.sequence) {
		row := p.row(p.sequence, t)
		for y := range p.labels {
			marginal := p.marginal(t, y)
			if marginal < negligible {
				continue
			}
			r.nodes.Row(row)[y] += weight * float32(marginal)
			for i := 0; t > 0 && i < p.labels; i++ {
				r.addPair(p.context(row), i*p.stride+y, weight*float32(p.pairMarginal(t, i, y)))
			}
		}
	}
}

func logSumExp(x []float64) float64 {
	shift, sum := x[argmax(x)], 0.0
	for _, v := range x {
		if !(v-shift <= logNegligible) { // a NaN goes on
			sum += math.Exp(v - shift)
		}
	}
	return shift + math.Log(sum)
}
