// Package tagger trains, saves, loads and runs sequence labellers. Package
// english has ready ones for English.
//
// A [Tagger] gives each word a label in one or more layers, such as "upos" and
// "ner". It takes raw text ([Tagger.Tag], [Tagger.Stream]), words
// ([Tagger.TagWords]), or the sentences of a corpus ([Tagger.Label]).
// [Tagger.Analyse] gives probabilities, alternatives and explanations, and a
// [Redactor] hides personal data.
//
// A few plain structs, such as [Description], are aliases. To see their fields,
// follow the alias:
//
//	go doc github.com/chaintag/chaintag/tagger/internal/stage.Description
package tagger

import (
	"errors"
	"slices"
	"sync/atomic"

	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/tagger/internal/pipeline"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// A Tagger labels text. It is immutable and safe for concurrent use. Get one
// from [Load] or [Train]; the zero value is not usable.
//
// Its memory does not grow with the number of goroutines. Each model remembers
// up to 65,536 words for them all, in at most 44 MB for each column that it
// reads. One goroutine for each core tags at a time, with about 6 MB each,
// and others wait their turn in the order of arrival.
type Tagger struct {
	pipeline   *pipeline.Pipeline
	languages  *languageSet             // nil unless it detects them
	byLanguage []atomic.Pointer[Tagger] // what For has returned
}

// wrapped returns the tagger of a pipeline, which may be nil, and passes an error on.
func wrapped(p *pipeline.Pipeline, err error) (*Tagger, error) {
	if p == nil {
		return nil, err
	}
	return &Tagger{pipeline: p}, err
}

func unwrap(t *Tagger) *pipeline.Pipeline {
	if t == nil {
		return nil
	}
	return t.pipeline
}

// AllLayers may be the only name in a list of layers. It stands for all that a
// model has, those that it gives only on request too.
const AllLayers = pipeline.AllLayers

// Options adjust tagging. The zero value means the defaults.
type Options struct {
	// Layers names the layers to give, or is [AllLayers]. The default is all but
	// those that a model gives only on request. Others cost nothing.
	Layers []string
	// Posterior chooses the labels with the most right on average, and not the
	// single most probable sequence.
	Posterior bool
	// Bias is added to the score of a label, or of all labels of a type of
	// span. A negative bias on "O" finds more entities, with less precision.
	Bias map[string]float64
	// SkipConfidence saves the time that [Entity.Confidence] takes, and leaves it 0.
	SkipConfidence bool
	// SkipNames does the same for [Entity.Name] and [Entity.Value], and leaves them empty.
	SkipNames bool
	// Rules win over the models, which label the other words around what they
	// find. Their entities have the confidence 1, and are in the layer that has
	// their type, or else the first that marks entities. Of two that overlap
	// the longer wins, and then that of the earlier rule.
	Rules []Rule
}

// With returns a tagger that shares t's models and all its memory, and has these
// options in place of t's. Without Layers it keeps those of t; with them, it may
// choose any that were loaded. It is cheap enough to call for each text.
func (t *Tagger) With(o Options) (*Tagger, error) {
	p, err := t.pipeline.With(pipeline.Options(o))
	if err != nil {
		return nil, err
	}
	return t.derive(p), nil
}

// WithMorphology returns a tagger that also gives feats and lemma, as CoNLL-U
// has fields for them, if t has those on request.
func (t *Tagger) WithMorphology() *Tagger { return t.derive(t.pipeline.WithMorphology()) }

// Combine returns one tagger that has the layers of all, with default options and
// without language detection. A model that reads a column named like an earlier
// layer gets that layer's labels. Text is split by the first learnt tokenizer, if
// there is one. A layer that is only given on request gives way to another of its name.
func Combine(taggers ...*Tagger) (*Tagger, error) {
	if len(taggers) == 0 {
		return nil, errors.New("there are no taggers to combine")
	}
	var parts []*pipeline.Pipeline
	for _, t := range taggers {
		if t == nil {
			return nil, errors.New("a tagger to combine is nil")
		}
		parts = append(parts, t.pipeline)
	}
	return wrapped(pipeline.Combine(parts))
}

// Options returns those that t has, to be changed and given to [Tagger.With].
func (t *Tagger) Options() Options { return Options(t.pipeline.Options.Clone()) }

// Layers names the layers of labels that t gives, in order.
func (t *Tagger) Layers() []string { return slices.Clone(t.pipeline.Layers) }

// Types lists the types of entity that t can find in its layers, in alphabetical order.
func (t *Tagger) Types() []string { return t.pipeline.Types() }

// Tokenizer returns what splits raw text for t.
func (t *Tagger) Tokenizer() *tokenize.Tokenizer { return t.pipeline.Tokenizer }

// WordTable returns the first word table that t's models have, or nil.
func (t *Tagger) WordTable() *features.WordTable { return t.pipeline.WordTable() }

// CheckText reports whether t can label bare words. A model that was trained
// on further columns, or on the caller's attributes, needs [Tagger.Label].
func (t *Tagger) CheckText() error { return t.pipeline.CheckText() }
