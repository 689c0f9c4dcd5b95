// Package labeller joins a template plan to a CRF. It works with labels as
// numbers, and serves both the tagger and the learnt tokenizer.
package labeller

import (
	"slices"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/container"
)

// An Input is a sequence to label or to learn from.
type Input struct {
	Len        int
	Columns    [][]string           // as the plan's Columns names them
	Attributes [][]corpus.Attribute // that the caller computed, by token; may be nil
}

// A Model is immutable. Its attributes are numbered in the order of their names.
type Model struct {
	Plan       *features.Plan // nil if all attributes come from the caller
	Dictionary *features.Dictionary
	CRF        *crf.Model
}

// New returns the model that has the weights of m, whose attributes the
// dictionary names. It keeps only the names that have weights.
func New(plan *features.Plan, d *features.Dictionary, m *crf.Model, allowed crf.Constraint) (*Model, error) {
	sorted, kept := d.Sorted(func(id int) bool {
		for range m.WeightsOf(id) {
			return true
		}
		return false
	})
	renumbered, err := crf.NewModel(m.Labels(), allowed, func(yield func(crf.Weight) bool) {
		for id := crf.None; id < len(kept); id++ {
			old := crf.None
			if id != crf.None {
				old = int(kept[id])
			}
			for w := range m.WeightsOf(old) {
				if w.Attribute = id; !yield(w) {
					return
				}
			}
		}
	})
	return &Model{plan, sorted, renumbered}, err
}

// Encode writes the names and the weights; the plan and the constraint are the
// caller's to store. The transitions and then each attribute have a count of
// weights, and for each a cell: (previous + 1)·labels + label.
func (m *Model) Encode(w *container.Writer) {
	names, _ := m.Dictionary.MarshalBinary()
	w.Bytes(names)
	labels := m.CRF.Labels()
	var values []float32
	for weight := range m.CRF.Weights() {
		values = append(values, weight.Value)
	}
	w.Float32s(values)
	var weights []crf.Weight
	for id := crf.None; id < m.Dictionary.Len(); id++ {
		weights = slices.AppendSeq(weights[:0], m.CRF.WeightsOf(id))
		w.Int(len(weights))
		for _, weight := range weights {
			w.Int((weight.Previous+1)*labels + weight.Label)
		}
	}
}

// Decode reads what Encode wrote. On a fault it fails r and returns nil.
func Decode(r *container.Reader, plan *features.Plan, labels int, allowed crf.Constraint) *Model {
	m := &Model{Plan: plan, Dictionary: features.NewDictionary()}
	if err := m.Dictionary.UnmarshalBinary(r.Bytes()); err != nil {
		r.Failf("%v", err)
	}
	values := r.Float32List()
	var err error
	m.CRF, err = crf.NewModel(labels, allowed, func(yield func(crf.Weight) bool) {
		for id := crf.None; id < m.Dictionary.Len(); id++ {
			n := r.Count(1)
			if n > values.Len() {
				r.Failf("some weights are missing")
				return
			}
			for range n {
				w := crf.Weight{Attribute: id, Previous: crf.None, Label: r.Int(), Value: values.Next()}
				if w.Label >= labels {
					w.Previous, w.Label = w.Label/labels-1, w.Label%labels
				}
				if !yield(w) {
					return
				}
			}
		}
	})
	if err != nil {
		r.Failf("%v", err)
	}
	if r.Err() != nil {
		return nil
	}
	return m
}
