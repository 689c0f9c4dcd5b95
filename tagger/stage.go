package tagger

import (
	"slices"
	"sync"

	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/tagger/internal/labeller"
	"github.com/chaintag/chaintag/tagger/internal/morph"
)

const wordColumn = "word"

// A stage is one model with all that it needs. It makes one layer, or several
// whose labels it chooses together.
type stage struct {
	Description
	labels *labelSet
	spans  *spanLabels    // nil if they mark none
	plan   *features.Plan // nil if all attributes come with the input
	model  *labeller.Model
	rules  []Rule // for its Patterns
	// A stage that Ranks has one of these. With a tag set, its labels are single
	// features. With a lemmatizer, it has no labels, plan or model.
	tagset     *morph.Tagset
	lemmatizer *morph.Lemmatizer
	// The training words are kept packed, as only scoring needs them.
	packedWords extract.Names
	words       func() *extract.Dictionary
}

func newStage(d Description, labels *labelSet, plan *features.Plan, model *labeller.Model, packedWords []byte) *stage {
	s := &stage{
		Description: d, labels: labels, spans: newSpanLabels(labels), plan: plan, model: model,
		rules: builtInRules(d.Patterns), packedWords: packedWords,
	}
	s.words = sync.OnceValue(func() *extract.Dictionary {
		words := new(extract.Dictionary)
		_ = words.UnmarshalBinary(packedWords) // a damaged list knows no words
		return words
	})
	return s
}

func newLemmaStage(d Description, lemmatizer *morph.Lemmatizer) *stage {
	s := newStage(d, &labelSet{outer: make([][]string, 1)}, nil, nil, nil)
	s.lemmatizer = lemmatizer
	return s
}

// asOnRequest returns copies of the stages that give their layers only on request.
func asOnRequest(stages []*stage) (copies []*stage) {
	for _, s := range stages {
		hidden := *s
		hidden.OnRequest = true
		copies = append(copies, &hidden)
	}
	return copies
}

// agreement is as in features.Settings, or 0 if the stage marks no spans.
func (s *stage) agreement() float32 {
	if s.plan == nil || s.spans == nil {
		return 0
	}
	return extract.ProgramOf(s.plan).Agreement
}

// types lists the types of entity that the stage finds by itself.
func (s *stage) types() []string {
	if s.spans == nil {
		return nil
	}
	return slices.Concat(s.spans.types, s.Patterns)
}

// mustNotOverlap reports whether a span of one stage may not overlap one of the other.
func (s *stage) mustNotOverlap(other *stage) bool {
	return s == other || slices.Contains(s.Layers, other.Avoids) || slices.Contains(other.Layers, s.Avoids)
}

func labellerSpec(d *Description, labels *labelSet, plan *features.Plan) labeller.Spec {
	spec := labeller.Spec{Given: d.Attributes, Labels: len(labels.inner), Allowed: labels.constraint()}
	if plan != nil {
		spec.Program = extract.ProgramOf(plan)
	}
	return spec
}

func (s *stage) needs() features.Needs {
	if s.plan == nil {
		return features.Needs{Words: s.wordTable()}
	}
	return s.plan.Needs()
}

func (s *stage) wordTable() *features.WordTable {
	if s.lemmatizer != nil {
		return s.lemmatizer.WordTable()
	}
	if s.plan == nil {
		return nil
	}
	return s.plan.Words()
}

// knownWords returns a new set of the words that s, which may be nil, learnt from.
func (s *stage) knownWords() map[string]bool {
	words := map[string]bool{}
	if s != nil {
		for word := range s.packedWords.All() {
			words[word] = true
		}
	}
	return words
}
