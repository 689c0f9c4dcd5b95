package stage

import (
	"slices"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
)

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
	// Ranks says that it is a model of feats or lemma. Those have too many values
	// for a CRF's fixed labels, so it ranks a few candidates for each word.
	Ranks bool `json:"ranks,omitzero"`
	// OnRequest, Avoids and Patterns are as in tagger.TrainOptions.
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
	// tagger.Import, or else [UnknownEncoding].
	Encoding string `json:"encoding,omitzero"`
	// Note, Language and Licence are as in tagger.TrainOptions.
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

// Clone returns a description that shares no memory with d.
func (d Description) Clone() Description {
	d.Layers, d.Columns, d.Inputs = slices.Clone(d.Layers), slices.Clone(d.Columns), slices.Clone(d.Inputs)
	d.Patterns = slices.Clone(d.Patterns)
	if d.Adapted != nil {
		a := *d.Adapted
		a.Added, a.Unused = slices.Clone(a.Added), slices.Clone(a.Unused)
		d.Adapted = &a
	}
	return d
}

// MarksSpans reports whether the labels mark spans, and not single words.
func (d Description) MarksSpans() bool { return d.Scheme != corpus.None }

// SameData reports whether two models were trained on the same words and labels.
func (d Description) SameData(other Description) bool {
	unrecorded := d.Checksum == 0 || other.Checksum == 0
	return d.Sentences == other.Sentences && d.Tokens == other.Tokens && (unrecorded || d.Checksum == other.Checksum)
}

// An Adaptation says how a model was changed by tagger.TrainOptions.Adapt.
type Adaptation struct {
	// Added are the types of span, or the plain labels, that the model lacked.
	Added []string `json:"added,omitempty"`
	// Unused are its types that the sentences never marked, and so did not deny.
	Unused []string `json:"unused,omitempty"`
	// Before and After are scores on HeldOut sentences, each from a model that
	// did not learn from it: F1 without the unused types, or else accuracy.
	HeldOut int     `json:"held_out"`
	Before  float64 `json:"before"`
	After   float64 `json:"after"`
	// Agreement is its F1 against the old model's labels, on made-up sentences of
	// ordinary words that it did not rehearse; or 0 if none could be made.
	Agreement float64 `json:"agreement,omitzero"`
	// Unchanged says that no change scored better, so none was made.
	Unchanged bool `json:"unchanged,omitzero"`
}
