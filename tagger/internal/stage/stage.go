// Package stage has the steps that label a document: a CRF, the rankers of
// features and of lemmas, and rules. Each reads some of a [doc.Doc] and adds to it.
//
// A new kind of stage is a file with a [Model] and its [Worker], and a case in [Decode].
package stage

import (
	"iter"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/container"
	"github.com/chaintag/chaintag/tagger/internal/doc"
	"github.com/chaintag/chaintag/tagger/internal/wording"
)

// The layers of a treebank that have models of their own kind, and those that they read.
const (
	UPOS  = "upos"
	XPOS  = "xpos"
	Feats = "feats"
	Lemma = "lemma"
)

// IsRanked reports whether a column, in either case, is one of feats and lemma.
func IsRanked(column string) bool {
	return strings.EqualFold(column, Feats) || strings.EqualFold(column, Lemma)
}

// A Stage makes one layer, or several whose labels it chooses together. It is immutable.
type Stage struct {
	Description
	Contents
	Model Model
}

// A Model is the part of a stage that differs from kind to kind.
type Model interface {
	// NewWorker returns working memory for one document at a time.
	NewWorker(s *Stage) Worker
	// Encode writes the stage's section of a model file.
	Encode(w *container.Writer, archive *container.ArchiveWriter)
}

// A Worker runs a stage, once those before it have run.
type Worker interface {
	// Run adds the stage's layers.
	Run(d *doc.Doc, o Options) error
	// Analyse adds nothing, and returns what the stage believes of each sentence in one of its layers.
	Analyse(d *doc.Doc, o Options, layer int) ([]*Analysis, error)
}

// Options steer one run of a stage.
type Options struct {
	Posterior, Confidence bool
	Bias                  []float32 // by label of [Contents.Scored]; nil for none
	RuleTypes             []string  // that rules add to those of the stage
	Recall                *Recall   // nil for the best path alone
}

// Contents are what any kind of stage has to show and to lend.
type Contents struct {
	Labels     [][]string // that it can give, by layer; nil where they are an open set
	Types      []string   // of the spans that it finds
	TakesRules bool       // it can label around their matches
	Scored     *LabelSet  // the labels that have scores, which a bias may change
	Features   iter.Seq[Feature]
	Plan       *features.Plan // nil if it has no templates
	WordTable  *features.WordTable
	Vocabulary Vocabulary
	glossary   *wording.Glossary // of the Plan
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

// Needs returns what a model file must hold for the stage.
func (s *Stage) Needs() features.Needs {
	if s.Plan == nil {
		return features.Needs{Words: s.WordTable}
	}
	return s.Plan.Needs()
}

// LabelsIn lists the labels that the stage can give in a layer.
func (s *Stage) LabelsIn(layer string) []string {
	if i := slices.Index(s.Layers, layer); i >= 0 {
		return slices.Clone(s.Labels[i])
	}
	return nil
}

// GivesAny reports whether the stage makes one of these layers.
func (s *Stage) GivesAny(layers ...string) bool {
	return slices.ContainsFunc(s.Layers, func(layer string) bool { return slices.Contains(layers, layer) })
}

// Layers returns those that the stages make.
func Layers(stages []*Stage) (layers []string) {
	for _, s := range stages {
		layers = append(layers, s.Layers...)
	}
	return layers
}

// Giving returns the stage that makes a layer, or nil.
func Giving(layer string, stages []*Stage) *Stage {
	if i := slices.IndexFunc(stages, func(s *Stage) bool { return s.GivesAny(layer) }); i >= 0 {
		return stages[i]
	}
	return nil
}
