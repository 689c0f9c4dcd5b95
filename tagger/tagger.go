// Package tagger trains, saves, loads and runs sequence labellers. Package
// english has ready ones for English.
//
// A [Tagger] gives each word a label in one or more layers, such as "upos" and
// "ner". It takes raw text ([Tagger.Tag], [Tagger.Stream]), words
// ([Tagger.TagWords]), or the sentences of a corpus ([Tagger.Label]).
// [Tagger.Analyse] gives probabilities, alternatives and explanations.
package tagger

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// A Tagger labels text. It is immutable and safe for concurrent use. Get one
// from [Load] or [Train]; the zero value is not usable.
//
// Its memory does not grow with the number of goroutines. Each model remembers
// up to 32,768 words for them all, in at most 44 MB for each column that it
// reads. One goroutine for each core tags at a time, with about 6 MB each.
type Tagger struct {
	tokenizer *tokenize.Tokenizer // nil for the rules alone
	stages    []*stage            // in order; a stage may read the layers of those before it
	layers    []string            // that callers see
	options   Options
	biases    [][]float32 // by stage and label; nil if there are none
	sessions  *pool
}

// Options adjust tagging. The zero value means the defaults.
type Options struct {
	// Layers names the layers to give, by default all. Others cost nothing.
	Layers []string
	// Posterior chooses the labels with the most right on average, and not the
	// single most probable sequence.
	Posterior bool
	// Bias is added to the score of a label, or of all labels of a type of
	// span. A negative bias on "O" finds more entities, with less precision.
	Bias map[string]float64
	// SkipConfidence saves the time that [Entity.Confidence] takes, and leaves it 0.
	SkipConfidence bool
}

func newTagger(tokenizer *tokenize.Tokenizer, stages ...*stage) *Tagger {
	return &Tagger{tokenizer: tokenizer, stages: stages, layers: layersOf(stages), sessions: newPool()}
}

// With returns a tagger that shares t's models and all its memory, and has these
// options in place of t's. Without Layers it keeps those of t. It is cheap
// enough to call for each text.
func (t *Tagger) With(o Options) (*Tagger, error) {
	derived := &Tagger{tokenizer: t.tokenizer, stages: t.stages, layers: t.layers, options: o, sessions: t.sessions}
	if len(o.Layers) > 0 {
		stages, err := neededFor(o.Layers, t.stages)
		if err != nil {
			return nil, err
		}
		derived.stages, derived.layers = stages, slices.Clone(o.Layers)
	}
	if len(o.Bias) > 0 {
		if err := derived.setBiases(o.Bias); err != nil {
			return nil, err
		}
	}
	return derived, nil
}

func layersOf(stages []*stage) (layers []string) {
	for _, s := range stages {
		layers = append(layers, s.Layers...)
	}
	return layers
}

// neededFor returns the stages that make the layers, and those that they read.
func neededFor(layers []string, stages []*stage) (needed []*stage, err error) {
	all := layersOf(stages)
	for i, layer := range layers {
		if !slices.Contains(all, layer) {
			return nil, fmt.Errorf("the model has no layer %q, only %s", layer, strings.Join(all, ", "))
		} else if slices.Contains(layers[:i], layer) {
			return nil, fmt.Errorf("the layer %q is named twice", layer)
		}
	}
	for _, s := range slices.Backward(stages) {
		if slices.ContainsFunc(s.Layers, func(layer string) bool { return slices.Contains(layers, layer) }) {
			needed, layers = append(needed, s), slices.Concat(layers, s.Inputs)
		}
	}
	slices.Reverse(needed)
	return needed, nil
}

func (t *Tagger) setBiases(bias map[string]float64) error {
	for _, s := range t.stages {
		t.biases = append(t.biases, make([]float32, len(s.labels.inner)))
	}
	for _, name := range slices.Sorted(maps.Keys(bias)) {
		if !(math.Abs(bias[name]) <= crf.MaxValue) {
			return fmt.Errorf("the bias for %q is %g; give a number such as -1.5", name, bias[name])
		}
		found := false
		for i, s := range t.stages {
			for y := range s.labels.inner {
				if s.labels.isNamed(y, name) {
					t.biases[i][y] += float32(bias[name])
					found = true
				}
			}
		}
		if !found {
			return fmt.Errorf("the model has no label or type %q to bias", name)
		}
	}
	return nil
}

// Combine returns one tagger that has the layers of all, with default options.
// A model that reads a column named like an earlier layer gets that layer's
// labels. Text is split by the first tokenizer that was learnt, if any was.
func Combine(taggers ...*Tagger) (*Tagger, error) {
	if len(taggers) == 0 {
		return nil, errors.New("there are no taggers to combine")
	}
	var tokenizer *tokenize.Tokenizer
	var stages []*stage
	var layers []string
	for _, t := range taggers {
		if t == nil {
			return nil, errors.New("a tagger to combine is nil")
		}
		tokenizer, stages, layers = cmp.Or(tokenizer, t.tokenizer), append(stages, t.stages...), append(layers, t.layers...)
	}
	t := newTagger(tokenizer, stages...)
	for i, layer := range t.layers {
		if slices.Contains(t.layers[:i], layer) {
			return nil, fmt.Errorf("two models have the layer %q; train one under another name", layer)
		}
	}
	t.layers = layers
	return t, nil
}

// Layers names the layers of labels that t gives, in order.
func (t *Tagger) Layers() []string { return slices.Clone(t.layers) }

// Tokenizer returns what splits raw text for t.
func (t *Tagger) Tokenizer() *tokenize.Tokenizer { return t.tokenizer }

// find returns the stage that makes a layer, and which of its layers that is.
func (t *Tagger) find(layer string) (stage, part int) {
	for i, s := range t.stages {
		if part := slices.Index(s.Layers, layer); part >= 0 {
			return i, part
		}
	}
	return -1, -1
}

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
		if from, _ := t.find(input); from < 0 || from >= i {
			return fmt.Errorf("the %s model reads column %s besides the words, so give it a file in columns like those it was trained on", s.Layers[0], input)
		}
	}
	return nil
}
