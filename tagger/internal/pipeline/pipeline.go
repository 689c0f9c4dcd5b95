// Package pipeline puts stages in order and runs them. It is all of a tagger but
// the form of its results.
package pipeline

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/tagger/internal/doc"
	"github.com/chaintag/chaintag/tagger/internal/stage"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// Options are those of package tagger, which describes them.
type Options struct {
	Layers         []string
	Posterior      bool
	Bias           map[string]float64
	SkipConfidence bool
	SkipNames      bool
	Rules          []stage.Rule
}

// Clone returns options that share no memory with o.
func (o Options) Clone() Options {
	o.Layers, o.Bias, o.Rules = slices.Clone(o.Layers), maps.Clone(o.Bias), slices.Clone(o.Rules)
	return o
}

// A Pipeline is immutable, and safe for concurrent use. In each of its lists, a
// stage may read the layers of those before it.
type Pipeline struct {
	Tokenizer *tokenize.Tokenizer // nil for the rules alone
	Layers    []string            // that callers see
	Options   Options
	Running   []*stage.Stage // those that the layers need
	// Stages are the ones that it is saved with. Unless its layers were chosen, they
	// include those that it gives on request.
	Stages []*stage.Stage

	loaded   []*stage.Stage // all that With can choose from
	matcher  stage.Matcher
	biases   [][]float32 // by running stage and label; nil if there are none
	sessions *pool
}

// New returns a pipeline of the stages' default layers.
func New(tokenizer *tokenize.Tokenizer, stages ...*stage.Stage) *Pipeline {
	layers := defaultLayers(stages)
	p := &Pipeline{Tokenizer: tokenizer, Layers: layers, Running: neededFor(layers, stages), Stages: stages, loaded: stages, sessions: newPool()}
	p, _ = p.With(Options{}) // which cannot be wrong
	return p
}

// With returns a pipeline that shares p's stages and sessions, and has these options.
func (p *Pipeline) With(o Options) (_ *Pipeline, err error) {
	derived := *p
	derived.Options, derived.biases = o.Clone(), nil
	if len(o.Layers) > 0 {
		derived.Layers, err = chooseLayers(derived.Options.Layers, p.loaded)
		if err != nil {
			return nil, err
		}
		derived.Running = neededFor(derived.Layers, p.loaded)
		derived.Stages = derived.Running
	}
	derived.matcher, err = stage.NewMatcher(o.Rules, derived.Running, derived.Layers)
	if err == nil && len(o.Bias) > 0 {
		var sets []*stage.LabelSet
		for _, s := range derived.Running {
			sets = append(sets, s.Scored)
		}
		derived.biases, err = stage.Biases(o.Bias, sets...)
	}
	if err != nil {
		return nil, err
	}
	return &derived, nil
}

// WithLayers returns p, or a pipeline with its options that also gives these layers.
func (p *Pipeline) WithLayers(layers ...string) (*Pipeline, error) {
	o := p.Options
	o.Layers = slices.Clone(p.Layers)
	for _, layer := range layers {
		extract.Keep(&o.Layers, layer)
	}
	if len(o.Layers) == len(p.Layers) {
		return p, nil
	}
	return p.With(o)
}

// WithMorphology returns a pipeline that also gives feats and lemma, if p has those on request.
func (p *Pipeline) WithMorphology() *Pipeline {
	rankers := slices.DeleteFunc(slices.Clone(p.Stages), func(s *stage.Stage) bool { return !s.Ranks })
	wider, _ := p.WithLayers(stage.Layers(rankers)...) // they are its own
	return cmp.Or(wider, p)
}

// TypesOf lists the types of span that a stage and the rules for it can find.
func (p *Pipeline) TypesOf(s *stage.Stage) []string {
	return slices.Concat(s.Types, p.matcher.Types(s))
}

// Types lists the types of span in p's layers, in the order of the alphabet.
func (p *Pipeline) Types() (types []string) {
	for _, s := range p.Running {
		if s.GivesAny(p.Layers...) {
			types = append(types, p.TypesOf(s)...)
		}
	}
	slices.Sort(types)
	return slices.Compact(types)
}

// CheckText says why p cannot label bare words, if it cannot.
func (p *Pipeline) CheckText() error {
	for i, s := range p.Running {
		if s.Attributes {
			return fmt.Errorf("the %s model reads attributes that come with the input, so give it those, as in CRFsuite's format", s.Layers[0])
		}
		for _, input := range s.Inputs {
			if input != doc.WordColumn && stage.Giving(input, p.Running[:i]) == nil {
				return fmt.Errorf("the %s model reads column %s besides the words, so give it a file in columns like those it was trained on", s.Layers[0], input)
			}
		}
	}
	return nil
}

// UsesDocument reports whether the labels of a sentence may depend on other sentences.
func (p *Pipeline) UsesDocument() bool {
	return len(p.Options.Rules) > 0 || slices.ContainsFunc(p.Running, func(s *stage.Stage) bool {
		if _, isCRF := s.Model.(*stage.CRF); !isCRF || len(s.Patterns) > 0 {
			return true
		}
		return s.Plan != nil && extract.ProgramOf(s.Plan).UsesDocument()
	})
}

// WordTable returns the first that p's stages have, or nil.
func (p *Pipeline) WordTable() *features.WordTable {
	for _, s := range p.Stages {
		if s.WordTable != nil {
			return s.WordTable
		}
	}
	return nil
}
