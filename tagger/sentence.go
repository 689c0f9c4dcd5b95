package tagger

import (
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
)

// A Sentence is tagged text. Here and in its parts, offsets count bytes from
// the start of the input, so Text == input[Start:End], even where the input is
// not valid UTF-8.
type Sentence struct {
	Text         string
	Start, End   int
	Tokens       []Token
	Entities     []Entity
	NewParagraph bool

	spaceAfter bool
}

// A Token is a word with its labels. The words of a contraction that does not
// spell them, such as French "du", all have the offsets of the whole.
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
	if t.layers != nil {
		if i := slices.Index(*t.layers, layer); i >= 0 {
			return t.Labels[i]
		}
	}
	return ""
}

// String returns the text and the labels, with slashes between.
func (t Token) String() string { return strings.Join(append([]string{t.Text}, t.Labels...), "/") }

// An Entity is a span that the labels mark, such as a name or a phrase.
type Entity struct {
	Text       string
	Type       string
	Start, End int
	// Its tokens are Sentence.Tokens[FirstToken:EndToken].
	FirstToken, EndToken int
	Layer                string
	// Confidence is the model's probability of exactly this span and type.
	Confidence float64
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
		if i == 0 && t.layers != nil {
			for _, name := range *t.layers {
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
		form := s.Text[s.Tokens[start].Start-s.Start : t.End-s.Start]
		written, start = append(written, corpus.Token{Form: form, SpaceAfter: spaceAfter, Start: start, End: i + 1}), i+1
	}
	sentence := corpus.NewSentence(words, written, layers...)
	sentence.NewParagraph = s.NewParagraph
	return sentence
}
