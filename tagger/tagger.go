// Package tagger trains, saves, loads and runs sequence labellers. Package
// english has ready ones for English.
//
// A [Tagger] gives each word a label in one or more layers, such as "upos" and
// "ner". It takes raw text ([Tagger.Tag], [Tagger.Stream]), words
// ([Tagger.TagWords]), or the sentences of a corpus ([Tagger.Label]).
// [Tagger.Analyse] gives probabilities, alternatives and explanations.
package tagger

import (
	"fmt"
	"maps"
	"slices"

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
	tokenizer *tokenize.Tokenizer // nil for the rules alone
	stages    []*stage            // in order; a stage may read the layers of those before it
	available []*stage            // those, and any others whose layers may be asked for
	layers    []string            // that callers see
	options   Options
	biases    [][]float32 // by stage and label; nil if there are none
	rules     []boundRule
	sessions  *pool
}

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
	// Rules win over the models, which label the other words around what they
	// find. Their entities have the confidence 1, and are in the layer that has
	// their type, or else the first that marks entities. Of two that overlap
	// the longer wins, and then that of the earlier rule.
	Rules []Rule
}

// With returns a tagger that shares t's models and all its memory, and has these
// options in place of t's. Without Layers it keeps those of t. It is cheap
// enough to call for each text.
func (t *Tagger) With(o Options) (*Tagger, error) {
	derived := &Tagger{tokenizer: t.tokenizer, stages: t.stages, available: t.available, layers: t.layers, options: o.clone(), sessions: t.sessions}
	if len(o.Layers) > 0 {
		if err := derived.selectLayers(o.Layers); err != nil {
			return nil, err
		}
	}
	if err := derived.bindRules(o.Rules); err != nil {
		return nil, err
	}
	if len(o.Bias) == 0 {
		return derived, nil
	}
	var sets []*labelSet
	for _, s := range derived.stages {
		sets = append(sets, s.labels)
	}
	var err error
	derived.biases, err = biasesFor(o.Bias, sets...)
	if err != nil {
		return nil, err
	}
	return derived, nil
}

// Options returns those that t has, to be changed and given to [Tagger.With].
func (t *Tagger) Options() Options { return t.options.clone() }

func (o Options) clone() Options {
	o.Layers, o.Bias, o.Rules = slices.Clone(o.Layers), maps.Clone(o.Bias), slices.Clone(o.Rules)
	return o
}

// Tokenizer returns what splits raw text for t.
func (t *Tagger) Tokenizer() *tokenize.Tokenizer { return t.tokenizer }

// CheckText reports whether t can label bare words. A model that was trained
// on further columns, or on the caller's attributes, needs [Tagger.Label].
func (t *Tagger) CheckText() error {
	for i := range t.stages {
		if err := t.checkStage(i); err != nil {
			return err
		}
	}
	return nil
}

// checkStage is CheckText for stage i.
func (t *Tagger) checkStage(i int) error {
	s := t.stages[i]
	if s.Attributes {
		return fmt.Errorf("the %s model reads attributes that come with the input, so give it those, as in CRFsuite's format", s.Layers[0])
	}
	for _, input := range s.Inputs {
		if input == wordColumn {
			continue
		}
		if from, _ := t.findLayer(input); from < 0 || from >= i {
			return fmt.Errorf("the %s model reads column %s besides the words, so give it a file in columns like those it was trained on", s.Layers[0], input)
		}
	}
	return nil
}
