package crf

import "github.com/chaintag/chaintag/internal/vec"

// residuals are the gradient of a loss with respect to the scores: what the
// model expects of each label, less what the data says. Before that, nodes and
// pairs hold what the attributes add to the scores.
type residuals struct {
	nodes, pairs, transitions vec.Matrix
	loss                      float64
}

// score starts on a block, with the attributes' weights.
func (r *residuals) score(b *block, f *objective, weights []float32) {
	pairs := &b.links[pairKind]
	r.nodes.Resize(b.rows, f.labels)
	r.pairs.Resize(b.rows*min(len(pairs.rows.links)+len(pairs.cells.links), 1), f.width(pairKind))
	r.transitions.Resize(f.labels, f.labels)
	clear(r.nodes.Data)
	clear(r.pairs.Data)
	clear(r.transitions.Data)
	r.loss = 0
	for _, p := range f.projections {
		b.links[p.kind].forward(r.of(p.kind), p.rows, weights)
	}
}

func (r *residuals) of(k kind) vec.Matrix { return [kinds]vec.Matrix{r.nodes, r.pairs}[k] }

func (r *residuals) addPair(row, cell int, amount float32) {
	r.transitions.Data[cell] += amount
	if r.pairs.Rows > 0 {
		r.pairs.Data[row*r.pairs.Stride+cell] += amount
	}
}

// addPaths adds sign times the features and the score of the given labels, by row.
func (r *residuals) addPaths(c *chains, labels []int32, weights []float32, sign float32) {
	loss, stride, before := 0.0, c.stride, 0
	for t := range c.steps() {
		first := c.row(0, t)
		for s, weight := range weights[:c.count(t)] {
			row := first + s
			y := int(labels[row])
			r.nodes.Data[row*stride+y] += sign * weight
			score := float64(c.nodes.Data[row*stride+y])
			if t > 0 {
				cell := int(labels[before+s])*stride + y
				r.addPair(row, cell, sign*weight)
				score += float64(c.pairScores(row)[cell])
			}
			loss += float64(weight) * score
		}
		before = first
	}
	r.loss += float64(sign) * loss
}

// A worker is one thread's memory for evaluating batches.
type worker struct {
	chains
	scaled  scaledPass
	exact   logPass
	part    residuals
	sum     vec.Matrix
	weights []float32
}

// each turns the scores of a block into its residuals. For each batch it moves
// scale times the scores into the chains, and has learn fill their place.
func (w *worker) each(b *block, t *transitions, r *residuals, scale float32, learn func(*batch, *residuals)) {
	from := 0
	for i := range b.batches {
		w.transitions, w.packing = t, b.batches[i].packing
		w.reset(r.pairs.Rows > 0)
		w.part = residuals{nodes: r.nodes.Slice(from, from+w.rows()), transitions: r.transitions}
		if r.pairs.Rows > 0 {
			w.part.pairs = r.pairs.Slice(from, from+w.rows())
			vec.Axpy(w.pairs.Data, scale, w.part.pairs.Data)
		}
		vec.Axpy(w.nodes.Data, scale, w.part.nodes.Data)
		clear(w.part.nodes.Data)
		clear(w.part.pairs.Data)
		learn(&b.batches[i], &w.part)
		r.loss, from = r.loss+w.part.loss, from+w.rows()
	}
}

// likelihood adds to r the negative log-likelihood of a batch: log Z less the
// score of the right labels, or less log Z of the allowed ones.
func (w *worker) likelihood(b *batch, r *residuals) {
	w.addLogZ(r, b.weights, 1)
	if b.gold != nil {
		r.addPaths(&w.chains, b.gold, b.weights, -1)
		return
	}
	w.restrictTo(b.allowed)
	w.addLogZ(r, b.weights, -1)
}

func (w *worker) restrictTo(allowed [][]int32) {
	for row, labels := range allowed {
		if len(labels) > 0 {
			restrict(w.nodes.Row(row), labels)
		}
	}
}

// addLogZ adds sign times log Z of each sequence, and its gradient.
func (w *worker) addLogZ(r *residuals, weights []float32, sign float32) {
	w.weights = append(w.weights[:0], weights...)
	vec.Scale(w.weights, sign)
	if w.scaled.run(&w.chains) {
		for s, weight := range w.weights {
			r.loss += float64(weight) * w.scaled.logZ(s)
		}
		w.sum.Resize(w.labels, w.labels)
		w.scaled.addMarginals(r, w.weights, w.sum)
		return
	}
	for s, weight := range w.weights {
		w.exact.run(&w.chains, s)
		r.loss += float64(weight) * w.exact.logZ
		w.exact.addMarginals(r, weight)
	}
}
