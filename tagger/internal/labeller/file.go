package labeller

import (
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/container"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/perfect"
)

// Encode writes the weights. The model's [Spec] is the caller's to store.
func (m *Model) Encode(w *container.Writer) {
	w.Float32s(m.transitions)
	m.index.Encode(w)
	w.Uint32s(m.postings)
	m.names.Encode(w)
}

// Decode reads a model of this spec, which keeps r's memory. It reports errors through r.
func Decode(r *container.Reader, spec Spec) *Model {
	decode := decodeInPlace
	if r.Version < 2 {
		decode, spec.Narrow = decodeVersion1, false
	}
	if spec.Fraction != 0 && (spec.Fraction < minFraction || spec.Fraction > maxFraction || !spec.canNarrow()) {
		r.Failf("its weights and its templates disagree")
		return nil
	}
	m, err := decode(r, spec)
	if err != nil {
		r.Failf("%v", err)
	}
	return m
}

func decodeInPlace(r *container.Reader, spec Spec) (*Model, error) {
	transitions := r.Float32List()
	if transitions.Len() != spec.Labels*spec.Labels {
		r.Failf("its labels and its transitions disagree")
		return nil, nil
	}
	chain, err := crf.NewModel(spec.Labels, spec.Allowed, func(yield func(crf.Weight) bool) {
		for cell := range transitions.Len() {
			if !yield(crf.Weight{Attribute: crf.None, Previous: cell / spec.Labels, Label: cell % spec.Labels, Value: transitions.Next()}) {
				return
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return newModel(chain, newLayout(spec), perfect.Decode(r), r.Uint32sInPlace(), extract.DecodeList(r)), nil
}

// decodeVersion1 reads the names, and all the weights. Then the transitions and
// each attribute have a count, and for each weight a cell: (previous + 1)·labels + label.
func decodeVersion1(r *container.Reader, spec Spec) (*Model, error) {
	var dictionary extract.Dictionary
	if err := dictionary.UnmarshalBinary(r.Bytes()); err != nil {
		return nil, err
	}
	values := r.Float32List()
	weights, err := crf.NewModel(spec.Labels, spec.Allowed, func(yield func(crf.Weight) bool) {
		for id := crf.None; id < dictionary.Len(); id++ {
			n := r.Count(1)
			if n > values.Len() {
				r.Failf("some weights are missing")
				return
			}
			for range n {
				cell := r.Int()
				if !yield(crf.Weight{Attribute: id, Previous: cell/spec.Labels - 1, Label: cell % spec.Labels, Value: values.Next()}) {
					return
				}
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return Compile(spec, &dictionary, weights)
}
