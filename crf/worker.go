package crf

import "github.com/chaintag/chaintag/internal/vec"

// A worker is one thread's memory for evaluating batches.
type worker struct {
	chains
	scaled  scaledPass
	exact   logPass
	part    residuals // a view of the current batch's rows
	weights []float32 // by sequence, with a sign
}

// eachBatch turns the scores of a block into its residuals. For each batch it moves
// scale times the scores into the chains, and loss puts the residuals in their place.
func (w *worker) eachBatch(b *block, t *transitions, r *residuals, scale float32, loss func(*batch, *residuals)) {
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
		for row := 0; len(batch.candidates.all) > 0 && row < batch.rows(); row++ {
			favour(w.nodes.Row(row), batch.candidates.at(row))
		}
		w.takePairs(scale)
		loss(batch, &w.part)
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
// score of the gold labels, or less log Z of the allowed ones.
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
