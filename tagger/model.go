package tagger

import (
	"iter"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/features"
)

// A Model is a view of one model in a tagger.
type Model struct{ stage *stage }

// Models returns the models that t runs, in order.
func (t *Tagger) Models() (models []Model) {
	for _, s := range t.stages {
		models = append(models, Model{s})
	}
	return models
}

// Description says what the model does and how it was made.
func (m Model) Description() Description {
	d := m.stage.Description
	d.Layers, d.Columns, d.Inputs = slices.Clone(d.Layers), slices.Clone(d.Columns), slices.Clone(d.Inputs)
	d.Patterns = slices.Clone(d.Patterns)
	if d.Adapted != nil {
		a := *d.Adapted
		a.Added, a.Unused = slices.Clone(a.Added), slices.Clone(a.Unused)
		d.Adapted = &a
	}
	return d
}

// Labels lists the labels that the model can give in one of its layers. Lemmas
// are an open set, so it lists none.
func (m Model) Labels(layer string) []string {
	layerIndex := slices.Index(m.stage.Layers, layer)
	if layerIndex < 0 {
		return nil
	}
	if m.stage.tagset != nil {
		return m.stage.tagset.Bundles()
	}
	return m.stage.labels.withTypes(m.stage.labels.distinct(layerIndex), m.stage.Patterns)
}

// Plan returns the model's compiled templates, or nil if it has none.
func (m Model) Plan() *features.Plan { return m.stage.plan }

// Knows reports whether a word was in the training data. The second result is
// false if the model does not record that.
func (m Model) Knows(word string) (known, recorded bool) {
	return m.stage.words().ID(norm.NFC.String(word)) >= 0, len(m.stage.packedWords) > 0
}

// A Feature is one weight of a model. It counts where the attribute is present
// and the labels match. Previous is empty if it speaks of one label only, and
// Attribute is empty in a plain transition. The labels are those of the inner
// scheme, with "+" between layers that are chosen together.
type Feature struct {
	Attribute string  `json:"attribute,omitzero"`
	Previous  string  `json:"previous,omitzero"`
	Label     string  `json:"label"`
	Weight    float32 `json:"weight"`
}

// Features yields the transitions, and then the other weights by attribute. A
// model of feats yields those of single features, and one of lemmas none.
func (m Model) Features() iter.Seq[Feature] {
	return func(yield func(Feature) bool) {
		if m.stage.model == nil {
			return
		}
		labels := []string{""}
		for _, label := range m.stage.labels.inner {
			labels = append(labels, strings.ReplaceAll(label, layerSeparator, "+"))
		}
		for attribute, w := range m.stage.model.Weights() {
			if !yield(Feature{attribute, labels[w.Previous+1], labels[w.Label+1], w.Value}) {
				return
			}
		}
	}
}
