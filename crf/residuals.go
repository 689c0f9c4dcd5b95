package crf

import "github.com/chaintag/chaintag/internal/vec"

// residuals are the gradient of a loss with respect to the scores: the
// model's marginals, less 1 at the gold labels. To save memory, nodes and pairs
// first hold the scores X·w, which worker.eachBatch replaces.
type residuals struct {
	nodes, pairs, transitions vec.Matrix
	loss                      float64
}

// setScores starts on a block: it sets nodes and pairs to X·w, and the rest to zero.
func (r *residuals) setScores(b *block, f *objective, weights []float32) {
	r.nodes.Resize(b.rows[nodeKind], f.labels)
	r.pairs.Resize(b.rows[pairKind], f.width(pairKind))
	r.transitions.Resize(f.labels, f.labels)
	clear(r.nodes.Data)
	clear(r.pairs.Data)
	clear(r.transitions.Data)
	r.loss = 0
	for _, p := range f.projections {
		b.links[p.kind].addScores(r.of(p.kind), p.rows, weights)
	}
}

func (r *residuals) of(k kind) vec.Matrix { return [kinds]vec.Matrix{r.nodes, r.pairs}[k] }

// addPair adds to the residual of a pair of labels, both as a transition and in its context.
func (r *residuals) addPair(context, cell int, amount float32) {
	r.transitions.Data[cell] += amount
	if r.pairs.Rows > 0 {
		r.pairs.Data[context*r.pairs.Stride+cell] += amount
	}
}

// addPaths adds sign times the features and the score of the given labels, by row.
func (r *residuals) addPaths(c *chains, labels []int32, weights []float32, sign float32) {
	loss, stride := 0.0, c.stride
	before := 0 // the first row of step t−1
	for t := range c.steps() {
		first := c.row(0, t)
		for s, weight := range weights[:c.count(t)] {
			row := first + s
			y := int(labels[row])
			r.nodes.Data[row*stride+y] += sign * weight
			score := float64(c.nodes.Data[row*stride+y])
			if t > 0 {
				cell := int(labels[before+s])*stride + y
				r.addPair(c.context(row), cell, sign*weight)
				score += float64(c.pairScores(row)[cell])
			}
			loss += float64(weight) * score
		}
		before = first
	}
	r.loss += float64(sign) * loss
}
