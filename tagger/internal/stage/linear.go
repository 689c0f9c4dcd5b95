package stage

import (
	"strings"

	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/vec"
	"github.com/chaintag/chaintag/tagger/internal/doc"
	"github.com/chaintag/chaintag/tagger/internal/labeller"
	"github.com/chaintag/chaintag/tagger/internal/wording"
)

// A Linear scores labels by the weights of their tokens' attributes. A [CRF] and
// the ranker of features are each built on one.
type Linear struct {
	Labels     *LabelSet
	Plan       *features.Plan // nil if all attributes come with the input
	Weights    *labeller.Model
	Vocabulary Vocabulary
}

// Spec returns what the weights of a stage with this description must fit.
func (m *Linear) Spec(d *Description) labeller.Spec {
	spec := labeller.Spec{Given: d.Attributes, Labels: len(m.Labels.Inner), Allowed: m.Labels.Constraint(), Narrow: d.Origin == ""}
	if m.Plan != nil {
		spec.Program, spec.MinWeight = extract.ProgramOf(m.Plan), float32(m.Plan.Templates().Settings().MinWeight)
	}
	return spec
}

func (m *Linear) contents() Contents {
	c := Contents{Scored: m.Labels, Features: m.features, Plan: m.Plan, Vocabulary: m.Vocabulary}
	if m.Plan != nil {
		c.WordTable, c.glossary = m.Plan.Words(), wording.New(m.Plan)
	}
	return c
}

func (m *Linear) features(yield func(Feature) bool) {
	labels := []string{""}
	for _, label := range m.Labels.Inner {
		labels = append(labels, strings.ReplaceAll(label, LayerSeparator, "+"))
	}
	for attribute, w := range m.Weights.Weights() {
		if !yield(Feature{attribute, labels[w.Previous+1], labels[w.Label+1], w.Value}) {
			return
		}
	}
}

// A scorer fills lattices with what a Linear makes of a document's sentences.
type scorer struct {
	stage   *Stage
	model   *Linear
	weights *labeller.Scorer
	lattice *crf.Lattice

	doc     *doc.Doc
	options Options
	input   doc.Input
}

func (m *Linear) newScorer(s *Stage) scorer {
	return scorer{stage: s, model: m, weights: m.Weights.NewScorer(), lattice: m.Weights.Chain.NewLattice()}
}

func (s *scorer) begin(d *doc.Doc, o Options) error {
	s.doc, s.options = d, o
	if err := s.input.Gather(d, s.stage.Inputs, s.stage.Attributes); err != nil {
		return err
	}
	return d.ErrorAt(0, s.weights.Begin(s.input.Input))
}

func (s *scorer) score(lattice *crf.Lattice, start, end int) error {
	if err := s.weights.Fill(lattice, start, end); err != nil {
		return s.doc.ErrorAt(start, err)
	}
	if bias := s.options.Bias; bias != nil {
		scores, stride := lattice.Scores()
		for t := range end - start {
			vec.Axpy(scores[t*stride:][:len(bias)], 1, bias)
		}
	}
	return nil
}

// newWitness returns what explains the scores of the document, also once the scorer has moved on.
func (s *scorer) newWitness() *witness { return &witness{model: s.model, input: s.input.Clone()} }
