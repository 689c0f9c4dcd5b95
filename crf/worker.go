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
	r.nodes.Resize(b.rows[nodeKind], f.labels)
	r.pairs.Resize(b.rows[pairKind], f.width(pairKind))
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

func (r *residuals) addPair(context, cell int, amount float32) {
	r.transitions.Data[cell] += amount
	if r.pairs.Rows > 0 {
		r.pairs.Data[context*r.pairs.Stride+cell] += amount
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
				r.addPair(c.context(row), cell, sign*weight)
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
	weights []float32
}

// each turns the scores of a block into its residuals. For each batch it moves
// scale times the scores into the chains, and has learn fill their place.
func (w *worker) each(b *block, t *transitions, r *residuals, scale float32, learn func(*batch, *residuals)) {
	var from [kinds]int
	for i := range b.batches {
		batch := &b.batches[i]
		to := [kinds]int{from[nodeKind] + batch.rows(), from[pairKind] + batch.contextCount()}
		w.transitions, w.packing, w.contexts = t, batch.packing, batch.contexts
		w.reset(0)
		w.part = residuals{
			nodes: r.nodes.Slice(from[nodeKind], to[nodeKind]), pairs: r.pairs.Slice(from[pairKind], to[pairKind]),
			transitions: r.transitions,
		}
		vec.Axpy(w.nodes.Data, scale, w.part.nodes.Data)
		clear(w.part.nodes.Data)
		w.takePairs(scale)
		learn(batch, &w.part)
		r.loss += w.part.loss
		from = to
	}
}

// takePairs moves the scores of pairs a row at a time, as they are too many for the cache.
func (w *worker) takePairs(scale float32) {
	w.pairs.Resize(w.part.pairs.Rows, len(w.scores.Data))
	for context := range w.pairs.Rows {
		to, from := w.pairs.Row(context), w.part.pairs.Row(context)
		copy(to, w.scores.Data)
		vec.Axpy(to, scale, from)
		clear(from)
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

func (w *worker) restrictTo(allowed lists[int32]) {
	for row := range w.rows() {
		if labels := allowed.at(row); len(labels) > 0 {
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
		w.scaled.addMarginals(r, w.weights)
		return
	}
	for s, weight := range w.weights {
		w.exact.run(&w.chains, s)
		r.loss += float64(weight) * w.exact.logZ
		w.exact.addMarginals(r, weight)
	}
}
