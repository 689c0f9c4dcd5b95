package tagger

import (
	"iter"

	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/tagger/internal/stage"
)

// A Model is a view of one model in a tagger.
type Model struct{ stage *stage.Stage }

type (
	// A Description says what a model does and how it was made: its Layers, Inputs,
	// Scheme, Note, Language and Licence, and the data and settings of its training.
	Description = stage.Description
	// An Adaptation says how a model was changed by TrainOptions.Adapt: the types that
	// were Added or Unused, and the scores Before and After on sentences that were HeldOut.
	Adaptation = stage.Adaptation
	// A Feature is one Weight of a model, for an Attribute, a Label and perhaps the Previous one.
	Feature = stage.Feature
)

// Models returns the models that t runs, in order.
func (t *Tagger) Models() (models []Model) {
	for _, s := range t.pipeline.Running {
		models = append(models, Model{s})
	}
	return models
}

// Description says what the model does and how it was made.
func (m Model) Description() Description { return m.stage.Clone() }

// Labels lists the labels that the model can give in one of its layers. Lemmas
// are an open set, so it lists none.
func (m Model) Labels(layer string) []string { return m.stage.LabelsIn(layer) }

// Plan returns the model's compiled templates, or nil if it has none.
func (m Model) Plan() *features.Plan { return m.stage.Plan }

// Features yields the transitions, and then the other weights by attribute. A
// model of feats yields those of single features, and one of lemmas none.
func (m Model) Features() iter.Seq[Feature] { return m.stage.Features }
