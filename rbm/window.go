package rbm

import (
	"math"
	"slices"

	"github.com/chaintag/chaintag/internal/vec"
)

// window is the word-observation RBM of Dahl, Adams and Larochelle (2012):
//
//	base(w) = −Σₜ a[wₜ]        z(w) = b + Σₜ Uₜ e[wₜ]
//
// An update reads and writes only the words in its batch and its proposals, so
// it costs the same for any vocabulary.
type window struct {
	u          *tensor // the Uₜᵀ, one below another
	e, a       *tensor // a row for each word
	b          *tensor
	transposed vec.Matrix
	places     int

	proposal    aliasTable
	logProposal []float32
}

// proposals is the number of Metropolis–Hastings steps for each word drawn.
const proposals = 16

// The matrices of a window in a batch.
const (
	joined  = iota // the embeddings of a row's words
	targets        // Uₜᵀh for each place
)

func newWindow(s Spec) *window {
	w := &window{
		u: newTensor(weights, s.Visible*s.Embedding, s.Hidden), b: newTensor(hiddenBias, 1, s.Hidden),
		e: newTensor(embeddings, s.Vocabulary, s.Embedding), a: newTensor(visibleBias, s.Vocabulary, 1),
		transposed: vec.NewMatrix(s.Hidden, s.Visible*s.Embedding), places: s.Visible,
	}
	w.e.sparse, w.a.sparse = true, true
	return w
}

func (w *window) tensors() []*tensor { return []*tensor{w.u, w.e, w.a, w.b} }
func (w *window) workspace() []shape {
	return []shape{joined: {1, w.u.Rows}, targets: {1, w.u.Rows}}
}

func (w *window) initialise(data *summary) {
	for k, count := range data.words {
		w.a.Row(k)[0] = float32(math.Log((count + 1) / float64(data.rows*w.places+w.a.Rows)))
	}
	// U and e multiply, so they cannot both start tiny: give U a spread of 1/√r.
	spread := 1 / sqrt(float32(w.e.cols))
	vec.Scale(w.u.Data, spread/initialSpread)
	w.u.pace = 1.5 * spread
}

func (w *window) prepare() error {
	vec.Transpose(w.transposed, w.u.Matrix)
	w.propose(w.scores(make([]float32, w.e.cols)))
	return nil
}

// propose makes words be proposed with probability ∝ exp(logOdds).
func (w *window) propose(logOdds []float32) {
	// Flooring the odds keeps every word within reach.
	w.logProposal = make([]float32, len(logOdds))
	odds, highest := make([]float64, len(logOdds)), slices.Max(logOdds)
	for k, x := range logOdds {
		w.logProposal[k] = max(x-highest, -20)
		odds[k] = math.Exp(float64(w.logProposal[k]))
	}
	w.proposal = newAliasTable(odds)
}

func (w *window) base(v []float32) float64 {
	var total float64
	for _, word := range v {
		total -= float64(w.a.Row(int(word))[0])
	}
	return total
}

// place returns the part of a joined row that belongs to place t.
func (w *window) place(row []float32, t int) []float32 { return row[t*w.e.cols:][:w.e.cols] }

func (w *window) up(b batch) {
	for i := range b.rows {
		for t, word := range b.v.Row(i)[:w.places] {
			copy(w.place(b.work[joined].Row(i), t), w.e.row(int(word)))
		}
		copy(b.z.Row(i), w.b.Row(0))
	}
	vec.MulAdd(b.z, b.work[joined], w.u.Matrix)
}

// score is log p(word | h) up to a constant, for the target Uₜᵀh.
func (w *window) score(word int, target []float32) float32 {
	return w.a.Row(word)[0] + vec.Dot(w.e.row(word), target)
}

// merit is score less the log odds of being proposed. A proposal is accepted
// with probability exp(its merit − the current word's).
func (w *window) merit(word int, target []float32) float32 {
	return w.score(word, target) - w.logProposal[word]
}

// down leaves p(v|h) invariant rather than drawing from it afresh. Words have
// no mean, so it always draws.
func (w *window) down(b batch, _ bool) {
	product(vec.MulAddSparse, b.work[targets], b.h, w.transposed)
	for i := range b.rows {
		v, rng := b.v.Row(i), b.rows[i].rng
		for t := range w.places {
			target := w.place(b.work[targets].Row(i), t)
			current := w.merit(int(v[t]), target)
			for range proposals {
				word := w.proposal.draw(rng)
				if merit := w.merit(word, target); float64(current-merit) <= rng.ExpFloat64() {
					v[t], current = float32(word), merit
				}
			}
		}
	}
}

func (w *window) scores(target []float32) []float32 {
	scores := make([]float32, w.e.Rows)
	for word := range scores {
		scores[word] = w.score(word, target)
	}
	return scores
}

func (w *window) target(h []float32, t int) []float32 {
	target := make([]float32, w.e.cols)
	for j, on := range h {
		vec.Axpy(target, on, w.place(w.transposed.Row(j), t))
	}
	return target
}

func (w *window) logMass(h, _ []float32) float64 {
	total := dot(w.b.row(0), h)
	for t := range w.places {
		total += logSumExp(w.scores(w.target(h, t)))
	}
	return total
}

// means returns the probability of each word at each place.
func (w *window) means(h, _ []float32) []float32 {
	var all []float32
	for t := range w.places {
		odds := w.scores(w.target(h, t))
		exponentiate(odds)
		vec.Scale(odds, float32(1/sum(odds)))
		all = append(all, odds...)
	}
	return all
}

func (w *window) gradient(u *update) {
	outerProducts(vec.MulAddT, w.u.gradient, u.work[joined], u.q, u.threads)
	inShares(u.threads, len(u.rows), func(from, to int) {
		product(vec.MulAdd, u.work[targets].Slice(from, to), u.q.Slice(from, to), w.transposed)
	})
	words := w.e.touched[:0]
	for i := range u.rows {
		for _, word := range u.v.Row(i)[:w.places] {
			words = append(words, int(word))
		}
	}
	slices.Sort(words)
	w.e.touched = slices.Compact(words)
	w.a.touched = w.e.touched
	for _, word := range w.e.touched {
		clear(w.e.gradient.Row(word))
		clear(w.a.gradient.Row(word))
	}
	clear(w.b.gradient.Row(0))
	for i, weight := range u.weight {
		vec.Axpy(w.b.gradient.Row(0), 1, u.q.Row(i))
		for t, word := range u.v.Row(i)[:w.places] {
			vec.Axpy(w.e.gradient.Row(int(word))[:w.e.cols], 1, w.place(u.work[targets].Row(i), t))
			w.a.gradient.Row(int(word))[0] += weight
		}
	}
}

func (w *window) settle(*update) { vec.Transpose(w.transposed, w.u.Matrix) }
