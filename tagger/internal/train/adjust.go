package train

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/tagger/internal/stage"
)

// An adjustment is what the options change in a model once it is learnt.
type adjustment struct {
	scale      float32
	attributes int       // in all
	attribute  int       // of the template "bias"
	bias       []float32 // by label; nil for none
}

// newTypeBias makes up for the recall that a type with few examples lacks. Rehearsal takes some more.
const newTypeBias, rehearsedTypeBias = 0.5, 0.75

// newAdjustment checks the options, once the attributes are known.
func (tr *crfTrainer) newAdjustment() (adjustment, error) {
	o, dictionary := tr.options, tr.builder.Dictionary
	a := adjustment{scale: float32(1 / cmp.Or(o.Temperature, 1)), attributes: dictionary.Len(), attribute: dictionary.ID("bias")}
	bias := o.Bias
	if bias == nil && tr.base != nil && tr.base.Scored.Spans != nil && a.attribute >= 0 {
		bias = map[string]float64{}
		for _, typ := range tr.description.Adapted.Added {
			bias[typ] = newTypeBias
			if tr.unrehearsed.Len() > 0 {
				bias[typ] = rehearsedTypeBias
			}
		}
	}
	switch {
	case !(0.01 <= a.scale && a.scale <= 100):
		return a, fmt.Errorf("TrainOptions.Temperature is %g; give one from 0.01 to 100, such as 1.2", o.Temperature)
	case len(bias) == 0:
		return a, nil
	case a.attribute < 0:
		return a, errors.New(`TrainOptions.Bias needs the line "bias" in the templates`)
	}
	biases, err := stage.Biases(bias, tr.model.Labels)
	if err == nil {
		a.bias = biases[0]
	}
	return a, err
}

func (a adjustment) apply(m *crf.Model, labels *stage.LabelSet) (*crf.Model, error) {
	if a.scale == 1 && a.bias == nil {
		return m, nil
	}
	return crf.NewModel(len(labels.Inner), labels.Constraint(), func(yield func(crf.Weight) bool) {
		for attribute := crf.None; attribute < a.attributes; attribute++ {
			weights := m.WeightsOf(attribute)
			if a.bias != nil && attribute == a.attribute {
				weights = slices.Values(a.biased(m))
			}
			for w := range weights {
				w.Value *= a.scale
				if !yield(w) {
					return
				}
			}
		}
	})
}

// biased returns the new weights of the template "bias".
func (a adjustment) biased(m *crf.Model) (weights []crf.Weight) {
	for y, bias := range a.bias {
		weights = append(weights, crf.Weight{Attribute: a.attribute, Previous: crf.None, Label: y, Value: bias})
	}
	for w := range m.WeightsOf(a.attribute) {
		weights[w.Label].Value += w.Value
	}
	return weights
}
