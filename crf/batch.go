package crf

import (
	"cmp"
	"slices"

	"github.com/chaintag/chaintag/internal/vec"
)

// A batch is some training sequences, packed and linked to the weights.
type batch struct {
	packing
	links   [kinds]links
	weights []float32 // by sequence
	gold    []int32   // by row, if every label is known
	allowed [][]int32 // by row, otherwise; an empty list allows all
}

// A batch has enough sequences for the matrix product to reach full speed,
// and few enough items to stay in the cache.
const (
	minSequences = 16
	minItems     = 384
	maxItems     = 4096
)

// groupSequences puts sequences of like length together, longest first.
func groupSequences(sequences []*sequence) (groups [][]*sequence) {
	slices.SortStableFunc(sequences, func(a, b *sequence) int {
		if a.gold == b.gold {
			return cmp.Compare(b.length, a.length)
		} else if a.gold {
			return -1
		}
		return 1
	})
	for len(sequences) > 0 {
		n, items := 0, 0
		for n < len(sequences) && sequences[n].gold == sequences[0].gold && items < maxItems &&
			(n < minSequences || items < minItems || n%4 != 0) {
			n, items = n+1, items+sequences[n].length
		}
		groups, sequences = append(groups, sequences[:n]), sequences[n:]
	}
	return groups
}

func newBatch(group []*sequence, projections []*projection, bundles [][]Attribute, k *linker) batch {
	b := batch{weights: make([]float32, len(group))}
	lengths := make([]int, len(group))
	for i, s := range group {
		lengths[i], b.weights[i] = s.length, s.weight
	}
	b.packing = pack(make(packing, 0, lengths[0]+1), lengths...)
	eachRow := func(do func(s *sequence, t int)) {
		for t := range b.steps() {
			for _, s := range group[:b.count(t)] {
				do(s, t)
			}
		}
	}
	for _, p := range projections {
		eachRow(func(s *sequence, t int) {
			k.addRefs(p, bundles, s.refs[p.kind].at(t))
			k.endRow(p)
		})
		b.links[p.kind] = k.finish()
	}
	if group[0].gold {
		b.gold = make([]int32, 0, b.rows())
		eachRow(func(s *sequence, t int) { b.gold = append(b.gold, s.labels.at(t)[0]) })
	} else {
		b.allowed = make([][]int32, 0, b.rows())
		eachRow(func(s *sequence, t int) { b.allowed = append(b.allowed, s.labels.at(t)) })
	}
	return b
}

// residuals are the gradient of a batch's loss with respect to its scores:
// what the model expects of each label, less what the data says.
type residuals struct {
	nodes, pairs, transitions vec.Matrix
	loss                      float64
}

func (r *residuals) reset(c *chains) {
	r.nodes.Resize(c.nodes.Rows, c.labels)
	r.pairs.Resize(c.pairs.Rows, c.width(pairKind))
	r.transitions.Resize(c.labels, c.labels)
	clear(r.nodes.Data)
	clear(r.pairs.Data)
	clear(r.transitions.Data)
	r.loss = 0
}

func (r *residuals) of(k kind) vec.Matrix { return [kinds]vec.Matrix{r.nodes, r.pairs}[k] }

func (r *residuals) addPair(row, previous, label int, amount float32) {
	cell := previous*r.transitions.Stride + label
	r.transitions.Data[cell] += amount
	if r.pairs.Rows > 0 {
		r.pairs.Row(row)[cell] += amount
	}
}

// addPaths adds sign times the features and the score of the given labels, by row.
func (r *residuals) addPaths(c *chains, labels []int32, weights []float32, sign float32) {
	loss := 0.0
	for t := range c.steps() {
		for s, weight := range weights[:c.count(t)] {
			row := c.row(s, t)
			y := int(labels[row])
			r.nodes.Data[row*c.stride+y] += sign * weight
			score := float64(c.nodes.Data[row*c.stride+y])
			if t > 0 {
				previous := int(labels[c.row(s, t-1)])
				r.addPair(row, previous, y, sign*weight)
				score += float64(c.pairScores(row)[previous*c.stride+y])
			}
			loss += float64(weight) * score
		}
	}
	r.loss += float64(sign) * loss
}

// A worker is one thread's memory for evaluating batches.
type worker struct {
	chains
	scaled  scaledPass
	exact   logPass
	sum     vec.Matrix
	weights []float32
}

func (w *worker) of(k kind) vec.Matrix { return [kinds]vec.Matrix{w.nodes, w.pairs}[k] }

// begin readies the scores of a batch for its attributes to be added.
func (w *worker) begin(b *batch, t *transitions) {
	w.transitions, w.packing = t, b.packing
	pairs := &b.links[pairKind]
	w.reset(len(pairs.rows.links)+len(pairs.cells.links) > 0)
}

// likelihood sets r for the negative log-likelihood of the batch just scored:
// log Z less the score of the right labels, or less log Z of the allowed ones.
func (w *worker) likelihood(b *batch, r *residuals) {
	r.reset(&w.chains)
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
