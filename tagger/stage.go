package tagger

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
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

// A Description says what one model of a tagger does and how it was made.
type Description struct {
	Layers []string `json:"layers"`
	// Columns says where each layer was in the training files. It is a name for
	// [corpus.Sentence.Column].
	Columns []string `json:"columns"`
	// Inputs are the columns that it reads, "word" being the word.
	Inputs []string `json:"inputs"`
	// Attributes says whether it reads attributes that come with the input.
	Attributes bool `json:"attributes,omitzero"`
	// Documents says whether the sentences that it learnt from came in documents.
	Documents bool `json:"documents,omitzero"`
	// Ranks says that it has no fixed labels, but ranks a few candidates for
	// each word, as the models for feats and lemma do.
	Ranks bool `json:"ranks,omitzero"`
	// OnRequest, Avoids and Patterns are as in [TrainOptions].
	OnRequest bool     `json:"on_request,omitzero"`
	Avoids    string   `json:"avoids,omitzero"`
	Patterns  []string `json:"patterns,omitzero"`
	// Scheme is that of its labels, and InnerScheme how it encodes spans for
	// itself. If that is not None, it never gives an ill-formed sequence.
	Scheme      corpus.Scheme `json:"scheme"`
	InnerScheme corpus.Scheme `json:"inner_scheme"`
	// Spelling is how it writes the labels of Scheme.
	Spelling corpus.Spelling `json:"spelling,omitzero"`
	Preset   string          `json:"preset,omitzero"`
	// Origin names the tool that trained it, if that was not chaintag.
	Origin string `json:"origin,omitzero"`
	// Encoding is that of such a model's text, if it is not UTF-8: as given to
	// [Import], or else [UnknownEncoding].
	Encoding string `json:"encoding,omitzero"`
	// Note, Language and Licence are as in [TrainOptions].
	Note     string `json:"note,omitzero"`
	Language string `json:"language,omitzero"`
	Licence  string `json:"licence,omitzero"`
	// Adapted is set if it is a change to another model. The rest then
	// describes the training of that change, if one was made.
	Adapted *Adaptation `json:"adapted,omitzero"`

	Sentences  int           `json:"sentences"`
	Tokens     int           `json:"tokens"`
	Checksum   uint32        `json:"checksum,omitzero"` // of their words and labels
	Algorithm  crf.Algorithm `json:"algorithm,omitzero"`
	C1         float64       `json:"c1"`
	C2         float64       `json:"c2"`
	MinCount   int           `json:"min_count,omitzero"`
	DenseCount int           `json:"dense_count,omitzero"`
	Seed       uint64        `json:"seed,omitzero"`
	crf.Result
}

// SameData reports whether two models were trained on the same words and labels.
func (d Description) SameData(other Description) bool {
	unrecorded := d.Checksum == 0 || other.Checksum == 0
	return d.Sentences == other.Sentences && d.Tokens == other.Tokens && (unrecorded || d.Checksum == other.Checksum)
}

func newStage(d Description, labels *labelSet, plan *features.Plan, model *labeller.Model, packedWords []byte) *stage {
	s := &stage{Description: d, labels: labels, spans: newSpanLabels(labels), plan: plan, model: model, rules: builtInRules(d.Patterns), packedWords: packedWords}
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
