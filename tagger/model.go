package tagger

import (
	"iter"

	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/tagger/internal/stage"
)

// A Model is a view of one model in a tagger.
type Model struct{ stage *stage.Stage }

type (
	// A Description says what a model does and how it was made. [stage.Description]
	// has all its fields, and these are the main ones:
	//
	//	Layers, Inputs          []string // what it gives, and the columns that it reads
	//	Scheme                  corpus.Scheme
	//	Note, Language, Licence string
	//	Sentences, Tokens       int // that it was trained on
	//	C1, C2                  float64
	//	Adapted                 *Adaptation // or nil
	Description = stage.Description
	// An Adaptation says how a model was changed by TrainOptions.Adapt. Its fields are
	//
	//	Added, Unused []string // types that are new, and those that the sentences never marked
	//	HeldOut       int      // sentences
	//	Before, After float64  // scores on those
	//	Agreement     float64  // F1 against the old model's labels, on made-up sentences
	//	Unchanged     bool     // no change scored better
	Adaptation = stage.Adaptation
	// A Feature is one weight of a model. Its fields are
	//
	//	Attribute string // empty in a plain transition
	//	Previous  string // the label before, or empty for any
	//	Label     string
	//	Weight    float32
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
