// Package doc has the document that stages read and add to.
package doc

import (
	"errors"
	"iter"
	"sort"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/vec"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// WordColumn is the name by which stages read the words.
const WordColumn = "word"

// A Doc is the sentences that are labelled together: a document, or a window of a
// long one. Its tokens are numbered from 0 all through. It reuses its memory, so
// what it holds is valid until it is set again.
type Doc struct {
	Words   extract.Column
	Ends    []int              // of the sentences
	Sources []*corpus.Sentence // by sentence; nil for raw text
	Matches []Match            // in order, without overlaps

	layers    []*Layer
	added     int // how many of those are this document's
	text      string
	tokenized []tokenize.Sentence // of that text; nil for a corpus until it is written
}

// A Layer is what a stage says of each token.
type Layer struct {
	Name   string
	Labels []string
	Spans  []Span // that the labels mark, in order
}

// A Span counts the tokens of its document.
type Span struct {
	corpus.Span
	Confidence float64
}

// A Match is a span that a rule has settled, before any model has run.
type Match struct {
	Span
	Layer  string // that it belongs to
	Avoids string // the layer that this one never overlaps
}

// First returns the span's first token.
func (s Span) First() int { return s.Start }

// Within returns those of some items, which are in order, that start in a range of tokens.
func Within[T interface{ First() int }](items []T, start, end int) []T {
	place := func(token int) int {
		return sort.Search(len(items), func(i int) bool { return items[i].First() >= token })
	}
	return items[place(start):place(end)]
}

// SetText starts on raw text that has been split.
func (d *Doc) SetText(text string, tokenized []tokenize.Sentence) {
	d.reset()
	d.text, d.tokenized = text, tokenized
	for i := range tokenized {
		d.Ends = append(d.Ends, d.Len()+len(tokenized[i].Words))
	}
	d.Words.Reset(d.Len())
	for i := range tokenized {
		words := tokenized[i].Words
		for t := range words {
			d.Words.Add(words[t].Text)
		}
	}
}

// SetCorpus starts on sentences that have their own words, and perhaps other columns.
func (d *Doc) SetCorpus(sentences []*corpus.Sentence) error {
	d.reset()
	d.Sources = sentences
	for _, s := range sentences {
		if err := s.Validate(); err != nil {
			return err
		}
		d.Ends = append(d.Ends, d.Len()+s.Len())
	}
	return d.readColumn(&d.Words, WordColumn)
}

func (d *Doc) reset() {
	*d = Doc{Words: d.Words, Ends: d.Ends[:0], Matches: d.Matches[:0], layers: d.layers}
}

// readColumn sets a column to the cells that the corpus has under a name.
func (d *Doc) readColumn(column *extract.Column, name string) error {
	column.Reset(d.Len())
	for _, s := range d.Sources {
		cells, err := s.Column(name)
		if err != nil {
			return ErrorAt(s, err)
		}
		for _, cell := range cells {
			column.Add(cell)
		}
	}
	return nil
}

// Len returns the number of tokens.
func (d *Doc) Len() int { return extract.Window{Ends: d.Ends}.Len() }

// Sentences yields where each starts and ends.
func (d *Doc) Sentences() iter.Seq2[int, int] { return extract.Sentences(d.Ends) }

// SentenceOf returns the number of the sentence that has a token.
func (d *Doc) SentenceOf(token int) int { return sort.SearchInts(d.Ends, token+1) }

// Text returns the document as text, and where its words are. That of a corpus
// has a line for each sentence.
func (d *Doc) Text() (string, []tokenize.Sentence) {
	if d.tokenized == nil && d.Sources != nil {
		d.text, d.tokenized = detokenize(d.Sources)
	}
	return d.text, d.tokenized
}

// Word returns where a token is in the text.
func (d *Doc) Word(token int) *tokenize.Word {
	_, tokenized := d.Text()
	i := d.SentenceOf(token)
	words := tokenized[i].Words
	return &words[token-d.Ends[i]+len(words)]
}

// AddLayer returns a new layer, with room for a label for each token.
func (d *Doc) AddLayer(name string) *Layer {
	if d.added == len(d.layers) {
		d.layers = append(d.layers, new(Layer))
	}
	l := d.layers[d.added]
	*l = Layer{Name: name, Labels: vec.Resize(l.Labels, d.Len()), Spans: l.Spans[:0]}
	d.added++
	return l
}

// Layer returns the one of that name, or nil if no stage has added it yet.
func (d *Doc) Layer(name string) *Layer {
	for _, l := range d.layers[:d.added] {
		if l.Name == name {
			return l
		}
	}
	return nil
}

// ErrorAt adds to an error, which may be nil, the place of the token that it
// names, or else of the sentence that has the given one.
func (d *Doc) ErrorAt(token int, err error) error {
	if err == nil {
		return nil
	}
	value, isValue := errors.AsType[*extract.ValueError](err)
	if isValue {
		token = value.Token
	}
	i := d.SentenceOf(token)
	if isValue {
		if i > 0 {
			token -= d.Ends[i-1]
		}
		err = &extract.ValueError{Token: token, Err: value.Err}
	}
	if i >= len(d.Sources) {
		return err
	}
	return ErrorAt(d.Sources[i], err)
}

// ErrorAt adds to an error the place of a sentence, or of the token at fault.
func ErrorAt(s *corpus.Sentence, err error) error {
	if _, located := errors.AsType[*corpus.ParseError](err); located || s == nil || s.File == "" {
		return err
	}
	if value, ok := errors.AsType[*extract.ValueError](err); ok {
		return &corpus.ParseError{File: s.File, Line: s.LineOf(value.Token), Err: value.Err}
	}
	return &corpus.ParseError{File: s.File, Line: s.Line, Err: err}
}
