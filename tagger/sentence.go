package tagger

import (
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
)

// A Sentence is tagged text. Here and in its parts, offsets count bytes from
// the start of the input, so Text == input[Start:End], even where the input is
// not valid UTF-8. (A [Document] may count another unit, and hide markup.)
//
// It is what tagging returns. A [corpus.Sentence] is the table of columns that
// files hold and training reads, and a tokenize.Sentence is words that have no
// labels yet.
//
// Its JSON has the members text, start, end, tokens and entities, which are as
// in a document.
type Sentence struct {
	Text         string
	Start, End   int
	Tokens       []Token
	Entities     []Entity
	NewParagraph bool

	spaceAfter bool
}

// A Token is a word with its labels. The words of a contraction that cannot be
// cut into them, such as French "du", all have the offsets of the whole.
type Token struct {
	Text       string
	Start, End int
	Labels     []string // one for each of Tagger.Layers
	// Joined reports that it is written in one with the token before, as "n't"
	// is in "don't".
	Joined bool

	layers *[]string
}

// Label returns the token's label in a layer, or "" if there is no such layer.
func (t Token) Label(layer string) string {
	if i := slices.Index(t.layerNames(), layer); i >= 0 {
		return t.Labels[i]
	}
	return ""
}

// String returns the text and the labels, with slashes between.
func (t Token) String() string { return strings.Join(append([]string{t.Text}, t.Labels...), "/") }

// An Entity is a span that the labels mark, such as a name or a phrase.
type Entity struct {
	Text, Type string
	Start, End int
	// Its tokens are Sentence.Tokens[FirstToken:EndToken].
	FirstToken, EndToken int
	Layer                string
	// Confidence is the model's probability of exactly this span and type.
	Confidence float64
	// Name is the fullest form of the name in the document, such as "Susan Miller" for
	// "Miller", or else the text with single spaces. [Tagger.Stream] and
	// [Tagger.TagWindow] know only the entity's own [Window].
	Name string
	// Value is what a date, a time, an amount, a percentage or a phone comes to: "2024-05-03",
	// "14:30", "2500000 USD", "12" or "+12025550143". It is empty unless the text settles it.
	Value string
}

// String returns the text and the type, with a slash between.
func (e Entity) String() string { return e.Text + "/" + e.Type }

// Corpus returns the sentence in the form that corpus writes and scores.
func (s Sentence) Corpus() *corpus.Sentence {
	words := make([]string, len(s.Tokens))
	var written []corpus.Token
	var layers []corpus.Layer
	start := 0
	for i, t := range s.Tokens {
		if i == 0 {
			for _, name := range t.layerNames() {
				layers = append(layers, corpus.Layer{Name: name, Labels: make([]string, len(words))})
			}
		}
		for l := range layers {
			layers[l].Labels[i] = t.Labels[l]
		}
		words[i] = t.Text
		spaceAfter := s.spaceAfter
		if i+1 < len(words) {
			if s.Tokens[i+1].Joined {
				continue
			}
			spaceAfter = s.Tokens[i+1].Start > t.End
		}
		form := t.Text
		if start < i {
			form = s.surfaceForm(s.Tokens[start : i+1])
		}
		written = append(written, corpus.Token{Form: form, SpaceAfter: spaceAfter, Start: start, End: i + 1})
		start = i + 1
	}
	sentence := corpus.NewSentence(words, written, layers...)
	sentence.NewParagraph = s.NewParagraph
	return sentence
}

// surfaceForm returns the text that several words are written as. It joins them if
// the offsets are not bytes of the text, as may be in a document.
func (s Sentence) surfaceForm(words []Token) string {
	start, end := words[0].Start-s.Start, words[len(words)-1].End-s.Start
	if len(s.Text) == s.End-s.Start && 0 <= start && start <= end && end <= len(s.Text) {
		return s.Text[start:end]
	}
	var form strings.Builder
	for i, word := range words {
		if i > 0 && words[i-1].End < word.Start {
			form.WriteByte(' ')
		}
		form.WriteString(word.Text)
	}
	return form.String()
}

// layerNames returns the layers of the token's labels, or nil if it was made by hand.
func (t Token) layerNames() []string {
	if t.layers == nil {
		return nil
	}
	return *t.layers
}
