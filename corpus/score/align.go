package score

import (
	"fmt"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/corpus"
)

// An Alignment holds the scores of the CoNLL 2018 UD scorer.
type Alignment struct {
	Tokens    Counts       `json:"tokens"`
	Sentences Counts       `json:"sentences"`
	Words     Counts       `json:"words"`
	Layers    []LayerScore `json:"layers"`
}

// A LayerScore counts aligned words with the right label or, if the labels
// mark spans, spans of the right type over the right characters.
type LayerScore struct {
	Name string `json:"name"`
	Counts
	Accuracy float64 `json:"accuracy"` // on aligned words
}

// Align scores a system that made its own tokens and sentences of the gold
// text, aligning words as the CoNLL 2018 UD scorer does. Both sides must have
// the same characters, white space apart; see [corpus.NewSentence].
//
// The layers are named as for [corpus.Sentence.ColumnOrLast]. The report is on
// the first, and its Alignment covers all.
func Align(gold, system []*corpus.Sentence, layers []string, opts Options) (*Report, error) {
	if err := validate(slices.Concat(gold, system)); err != nil {
		return nil, err
	}
	g, s := newDocument(gold), newDocument(system)
	if !sameCharacters(g.text, s.text) {
		return nil, mismatchError(g, s)
	}
	pairs, err := alignWords(g.words, s.words)
	if err != nil {
		return nil, err
	}
	alignment := &Alignment{
		Tokens:    countMatches(g.tokens, s.tokens),
		Sentences: countMatches(g.sentenceSpans, s.sentenceSpans),
		Words:     newCounts(len(g.words), len(s.words), len(pairs)),
		Layers:    []LayerScore{},
	}
	first := newReport(rule{})
	for i, name := range layers {
		r, err := scoreLayer(g, s, pairs, name, opts)
		if err != nil {
			return nil, err
		}
		alignment.Layers = append(alignment.Layers, LayerScore{name, r.Counts, r.Accuracy})
		if i == 0 {
			first = r
		}
	}
	first.Sentences, first.Tokens, first.Alignment = len(gold), len(g.words), alignment
	return first, nil
}

// A document places sentences, tokens and words in their text without white space.
type document struct {
	text          string
	sentences     []*corpus.Sentence
	sentenceSpans []corpus.Span // of the sentences
	tokens        []corpus.Span
	words         []word
}

// A word is a form, and where it is in the text of a document.
type word struct {
	form             string
	start, end       int  // of its token
	ownStart, ownEnd int  // of its part of the token if the words join to that, and else of the token
	multi            bool // its token has several words
}

// comparableForm returns a form without white space, in Unicode NFD.
func comparableForm(form string) string {
	return norm.NFD.String(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return -1
		}
		return r
	}, form))
}

// sameCharacters compares texts that were normalised token by token, which leaves
// combining marks out of order where a token ends among them. Equal lengths keep
// the offsets of both sides in step.
func sameCharacters(a, b string) bool {
	return a == b || len(a) == len(b) && norm.NFD.String(a) == norm.NFD.String(b)
}

func newDocument(sentences []*corpus.Sentence) *document {
	d := &document{sentences: sentences}
	var text strings.Builder
	for _, s := range sentences {
		from, forms := text.Len(), s.Words()
		for _, token := range s.Tokens() {
			start, whole := text.Len(), comparableForm(token.Form)
			text.WriteString(whole)
			d.tokens = append(d.tokens, corpus.Span{Start: start, End: text.Len()})
			parts := forms[token.Start:token.End]
			multi := len(parts) > 1 && whole != ""
			partsJoin := multi && comparableForm(strings.Join(parts, "")) == whole
			at := start
			for _, form := range parts {
				w := word{form: form, start: start, end: text.Len(), ownStart: start, ownEnd: text.Len(), multi: multi}
				if partsJoin {
					w.ownStart = at
					at += len(comparableForm(form))
					w.ownEnd = at
				}
				d.words = append(d.words, w)
			}
		}
		d.sentenceSpans = append(d.sentenceSpans, corpus.Span{Start: from, End: text.Len()})
	}
	d.text = text.String()
	return d
}

// mismatchError says where two texts first differ.
func mismatchError(gold, system *document) error {
	at := 0
	for at < min(len(gold.text), len(system.text)) && gold.text[at] == system.text[at] {
		at++
	}
	for at > 0 && at < len(gold.text) && !utf8.RuneStart(gold.text[at]) {
		at--
	}
	describe := func(d *document) string {
		i := sort.Search(len(d.sentenceSpans), func(i int) bool { return d.sentenceSpans[i].End > at })
		if i == len(d.sentenceSpans) {
			return "has ended"
		}
		text := fmt.Sprintf("has %.20q", norm.NFC.String(d.text[at:d.sentenceSpans[i].End]))
		if s := d.sentences[i]; s.File != "" {
			text += fmt.Sprintf(" in the sentence at %s:%d", s.File, s.Line)
		}
		return text
	}
	return fmt.Errorf("the gold text %s where the predicted text %s; both must have the same characters", describe(gold), describe(system))
}
