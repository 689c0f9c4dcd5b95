// Package crf is the linear-chain conditional random field, over integer
// attributes and labels. To label text, use package tagger, which builds on it.
//
// A model gives the labels y of a sequence the probability exp(score(y))/Z, where
//
//	score(y) = Σ_t Σ_a value(a,t)·(w[a, y_t] + w[a, y_t−1, y_t]) + Σ_t w[y_t−1, y_t]
//
// Collect examples in a [Dataset], call [Train], and query the
// resulting [Model] through a [Lattice].
package crf

import (
	"fmt"
	"iter"
	"math"

	"github.com/chaintag/chaintag/internal/vec"
)

const (
	// None stands where there is no attribute or label.
	None = -1
	// MaxLabels is the most labels that a model may have.
	MaxLabels = vec.MaxLabels
	// MaxValue is the greatest magnitude of a weight, an attribute's value or
	// a sequence's weight. It keeps every score within float32.
	MaxValue = 1e9
)

// A Weight is one parameter of a model. It counts where the attribute is
// present and the labels match. Previous is [None] in a weight for one label,
// and Attribute is [None] in a plain transition.
type Weight struct {
	Attribute, Previous, Label int
	Value                      float32
}

// A Constraint says whether one label may follow another. It is passed [None]
// for the places before and after a sequence. A nil Constraint allows all.
type Constraint func(previous, label int) bool

// A Model is immutable, and safe for concurrent use.
type Model struct {
	transitions
	tables [kinds]weightTable
}

// NewModel returns the model with the given weights, which must come in order
// of attribute. Those that are zero are dropped.
func NewModel(labels int, allowed Constraint, weights iter.Seq[Weight]) (*Model, error) {
	ls, err := newLabelSet(labels, allowed)
	if err != nil {
		return nil, err
	}
	return newModel(ls, weights)
}

func newModel(ls *labelSet, weights iter.Seq[Weight]) (*Model, error) {
	m := &Model{newTransitions(ls), [kinds]weightTable{{width: ls.width(nodeKind)}, {width: ls.width(pairKind)}}}
	last := None
	for w := range weights {
		switch {
		case w.Label < 0 || w.Label >= ls.labels || w.Previous < None || w.Previous >= ls.labels,
			w.Attribute == None && w.Previous == None:
			return nil, fmt.Errorf("crf: weight %v does not name labels from 0 to %d", w, ls.labels-1)
		case w.Attribute < last || w.Attribute >= math.MaxInt32:
			return nil, fmt.Errorf("crf: weight %v follows attribute %d; sort the weights by attribute", w, last)
		case !inRange(float64(w.Value)):
			return nil, fmt.Errorf("crf: weight %v is not a number within ±%g", w, MaxValue)
		case w.Value == 0:
		case w.Attribute == None:
			m.weights.Row(w.Previous)[w.Label] = w.Value
		default:
			k, cell := ls.cell(w)
			m.tables[k].append(w.Attribute, entry{cell, w.Value})
		}
		last = w.Attribute
	}
	m.update()
	vec.Slack(m.slack, m.scores)
	return m, nil
}

func inRange(x float64) bool { return math.Abs(x) <= MaxValue }

func (m *Model) attributes() int {
	return max(len(m.tables[nodeKind].extents), len(m.tables[pairKind].extents))
}

// Weights yields all weights that are not zero, in order of attribute.
func (m *Model) Weights() iter.Seq[Weight] {
	return func(yield func(Weight) bool) {
		for attribute := None; attribute < m.attributes(); attribute++ {
			for w := range m.WeightsOf(attribute) {
				if !yield(w) {
					return
				}
			}
		}
	}
}

// WeightsOf yields the weights of one attribute, or the transitions for [None].
func (m *Model) WeightsOf(attribute int) iter.Seq[Weight] {
	return func(yield func(Weight) bool) {
		if attribute == None {
			for cell, w := range m.weights.Data {
				if w != 0 && !yield(m.weight(pairKind, None, cell, w)) {
					return
				}
			}
		}
		for k := range kinds {
			for cell, w := range m.tables[k].of(attribute) {
				if !yield(m.weight(k, attribute, cell, w)) {
					return
				}
			}
		}
	}
}
