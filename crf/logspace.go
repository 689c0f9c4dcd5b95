package crf

import (
	"math"
	"slices"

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
		for y := range labels {
			for i := range labels {
				p.terms[i] = p.alpha[(t-1)*labels+i] + p.move(t, i, y)
			}
			p.alpha[t*labels+y] = logSumExp(p.terms)
		}
	}
	for t := length - 1; t > 0; t-- {
		for i := range labels {
			for y := range labels {
				p.terms[y] = p.move(t, i, y) + p.beta[t*labels+y]
			}
			p.beta[(t-1)*labels+i] = logSumExp(p.terms)
		}
	}
	p.logZ = logSumExp(p.alpha[(length-1)*labels:])
}

// move returns what label y at step t adds to a path that ends in previous.
func (p *logPass) move(t, previous, y int) float64 {
	row := p.row(p.sequence, t)
	return float64(p.pair(row).Row(previous)[y]) + float64(p.nodes.Row(row)[y])
}

func (p *logPass) marginal(t, y int) float64 {
	return math.Exp(p.alpha[t*p.labels+y] + p.beta[t*p.labels+y] - p.logZ)
}

func (p *logPass) pairMarginal(t, previous, y int) float64 {
	return math.Exp(p.alpha[(t-1)*p.labels+previous] + p.move(t, previous, y) + p.beta[t*p.labels+y] - p.logZ)
}

// addMarginals adds weight times the marginals of the sequence to r.
func (p *logPass) addMarginals(r *residuals, weight float32) {
	for t := range p.length(p.sequence) {
		row := p.row(p.sequence, t)
		for y := range p.labels {
			r.nodes.Row(row)[y] += weight * float32(p.marginal(t, y))
			for i := 0; t > 0 && i < p.labels; i++ {
				r.addPair(row, i*p.stride+y, weight*float32(p.pairMarginal(t, i, y)))
			}
		}
	}
}

func logSumExp(x []float64) float64 {
	shift, sum := slices.Max(x), 0.0
	for _, v := range x {
		sum += math.Exp(v - shift)
	}
	return shift + math.Log(sum)
}
