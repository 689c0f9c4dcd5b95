// Package labeller joins compiled templates to the weights of a CRF. It works
// with labels as numbers, and serves both the tagger and the learnt tokenizer.
//
// A [Builder] turns labelled sentences into a dataset. [Compile] turns the
// weights learnt from that into a [Model], which is stored as it is used:
//
//   - Templates that differ only in their offset form a family. For each value
//     that the family can read there is one posting, with the weights of all
//     those templates, laid out as the scores of neighbouring tokens are.
//   - A perfect hash table finds a posting by the hash of its value.
//   - Weights have 16 bits, two to a cell, or else are float32. All that tells
//     those apart is how cells are added, and how they become scores.
//
// A [Scorer] fills a lattice by adding postings. Those of the families that read
// just one token are summed once for each word, into a row that a cache shares
// among all goroutines. The sums are the same whether or not the cache had
// them, and on every processor.
package labeller

import (
	"iter"
	"strings"

	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/perfect"
	"github.com/chaintag/chaintag/internal/polyhash"
	"github.com/chaintag/chaintag/internal/vec"
)

// A Spec is what a model is, apart from its weights.
type Spec struct {
	Program *extract.Program // nil if there are no templates
	Given   bool             // whether attributes come with the input
	Labels  int
	Allowed crf.Constraint

	// Candidates are for training and compiling, if the program has a rule for them.
	Candidates Candidates
	// MinWeight has Compile leave out the attributes that have no weight so large.
	MinWeight float32
	// Narrow has Compile round the weights to 16 bits, if the program allows that.
	Narrow bool
	// Fraction is for Decode: what [Model.Fraction] was.
	Fraction int
}

// A Model is safe for concurrent use.
type Model struct {
	// Chain has the transitions alone, and makes the model's lattices.
	Chain *crf.Model

	*layout
	transitions []float32      // those of Chain: [previous·labels + label]
	index       *perfect.Table // from a family and a value to a place in postings
	postings    vec.Postings
	names       extract.List // of the attributes that have weights, sorted; tagging never reads them
}

func newModel(chain *crf.Model, l *layout, index *perfect.Table, postings vec.Postings, names extract.List) *Model {
	m := &Model{chain, l, make([]float32, l.labels*l.labels), index, postings, names}
	for t := range chain.WeightsOf(crf.None) {
		m.transitions[t.Previous*m.labels+t.Label] = t.Value
	}
	return m
}

// Fraction returns how many of a weight's 16 bits come after the point, or 0 if weights are float32.
func (m *Model) Fraction() int { return m.fraction }

// Transition returns the weight of a pair of labels, or 0 if previous is [crf.None].
func (m *Model) Transition(previous, y int) float32 {
	if previous == crf.None {
		return 0
	}
	return m.transitions[previous*m.labels+y]
}

// Names yields the names of the attributes that have weights, in sorted order.
func (m *Model) Names() iter.Seq[string] { return m.names.All() }

// WeightsOf yields the weights of the named attribute, with Attribute left 0.
func (m *Model) WeightsOf(name string) iter.Seq[crf.Weight] {
	return func(yield func(crf.Weight) bool) {
		for _, pair := range []bool{false, true} {
			member := m.memberFor(name, pair)
			f := member.family
			posting := m.index.Get(polyhash.Of(name[len(member.prefix):]).After(f.salt))
			for half := range m.halves() { // so that the labels are in order
				for cell, bits := range m.postings.All(posting) {
					cell -= f.cellOf(member.offset)
					if cell < 0 || cell >= f.width {
						continue
					}
					w := crf.Weight{Previous: crf.None, Label: cell%m.stride + half*m.stride, Value: m.value(bits, half)}
					if pair {
						w.Previous = cell / m.stride
					}
					if w.Label < m.labels && w.Value != 0 && !yield(w) {
						return
					}
				}
			}
		}
	}
}

// memberFor returns a member of a family that holds the attribute's weights of one kind.
func (l *layout) memberFor(name string, pair bool) member {
	for _, m := range l.members {
		if m.family.pair == pair && strings.HasPrefix(name, m.prefix) && m.makes(name) {
			return m
		}
	}
	return l.catchAll(pair)
}

// Weights yields all weights with their attributes' names: first the
// transitions, which have none, and then the attributes in order, from 0.
func (m *Model) Weights() iter.Seq2[string, crf.Weight] {
	return func(yield func(string, crf.Weight) bool) {
		for w := range m.Chain.WeightsOf(crf.None) {
			if !yield("", w) {
				return
			}
		}
		id := 0
		for name := range m.Names() {
			for w := range m.WeightsOf(name) {
				w.Attribute = id
				if !yield(name, w) {
					return
				}
			}
			id++
		}
	}
}

// CRF returns the model in the form that training takes, with its attributes
// numbered as Names yields them.
func (m *Model) CRF() (*crf.Model, error) {
	return crf.NewModel(m.labels, m.allowed, func(yield func(crf.Weight) bool) {
		for _, w := range m.Weights() {
			if !yield(w) {
				return
			}
		}
	})
}
