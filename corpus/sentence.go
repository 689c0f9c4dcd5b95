// Package corpus reads and writes labelled sentences, and turns labels into
// spans and back.
//
// A [Reader] finds a file's [Format], and unpacks gzip. Tokens and
// labels are kept as the file has them, without Unicode normalisation.
//
// A word is what gets a label. A [Token] is a unit of the written text, and
// holds one word or several. [Survey] says which columns of a file were taken
// for its words and labels, and [Reader.Check] lists the file's problems.
package corpus

import (
	"sort"

	"github.com/chaintag/chaintag/internal/advice"
)

// A Sentence is a table with one row for each word.
type Sentence struct {
	// Columns[c][t] is column c of word t, as it stands in the file. Ranges
	// and empty nodes of CoNLL-U are not words.
	Columns [][]string
	// Layout says what the columns hold. Nil means the word first and the
	// label last.
	Layout *Layout
	// Attributes[t] describes word t in the CRFsuite format.
	Attributes [][]Attribute
	// Weight scales the sentence in training; 0 means 1. Files give it as
	// "# weight = 2", or as "@weight:2" in the CRFsuite format.
	Weight float64
	// Comments are the lines before the sentence, each with its "#".
	Comments []string
	// NewDocument and NewParagraph report that the sentence opens one.
	// A new document is also a new paragraph.
	NewDocument, NewParagraph bool
	// File and Line locate the first word.
	File string
	Line int

	number     int        // position in the file, from 1
	text       string     // of a JSON record
	tokens     []Token    // if the columns do not show them
	markers    []string   // -DOCSTART- lines, and "" for an empty line after one
	nonWords   []verbatim // the rows of CoNLL-U's ranges and empty nodes
	padded     []verbatim // words that the file has with spaces around them
	extraLines []int      // for each line of CSV that starts no word, the word after it
}

// A verbatim is text of the file that is kept only to be written back.
type verbatim struct {
	word int // the word that it stands at, or just before
	text string
}

// An Attribute is a named real value that describes a word.
type Attribute struct {
	Name  string
	Value float64
}

// A Layer is one label for each word of a sentence.
type Layer struct {
	Name   string // such as "upos" or "ner"
	Labels []string
}

// A Layout says what the columns of a file hold. Sentences share it, so it
// must not be changed.
type Layout struct {
	Format Format
	Names  []string // of the columns; nil or "" where the file gives none
	Word   int      // column of the word, or -1 in the CRFsuite format
	Label  int      // column of the default label, or -1 if there is none

	separator   byte     // between columns; 0 means a tab
	layers      []string // by column, the name of its layer, or "" if it holds no labels
	kinds       []kind   // by column, as seen in the first sentences
	wordGuessed bool     // neither a heading nor an option gave Word
	isPlus      bool     // Names come from the "# global.columns" of CoNLL-U Plus
}

// NewSentence returns a sentence of words and their labels. The tokens say how
// the words are written; nil means one by one, with spaces between.
func NewSentence(words []string, tokens []Token, layers ...Layer) *Sentence {
	s := &Sentence{Columns: make([][]string, 1+len(layers)), tokens: tokens}
	s.Layout = &Layout{Format: CoNLL, Names: make([]string, 1+len(layers)), Label: -1}
	s.Layout.Names[0], s.Columns[0] = "word", words
	for i, layer := range layers {
		s.Layout.Names[1+i], s.Columns[1+i] = layer.Name, layer.Labels
		s.Layout.Label = 1 + i
	}
	return s
}

// newTable returns a sentence of n empty rows.
func newTable(n, width int) *Sentence {
	s := &Sentence{Columns: make([][]string, width)}
	cells := make([]string, n*width)
	for c := range s.Columns {
		s.Columns[c] = cells[c*n : (c+1)*n : (c+1)*n]
	}
	return s
}

func (s *Sentence) row(t int) []string {
	cells := make([]string, len(s.Columns))
	for c, column := range s.Columns {
		cells[c] = column[t]
	}
	return cells
}

func (s *Sentence) setRow(t int, cells []string) {
	for c, cell := range cells {
		s.Columns[c][t] = cell
	}
}

// Len returns the number of words.
func (s *Sentence) Len() int {
	if len(s.Columns) == 0 {
		return len(s.Attributes)
	}
	return len(s.Columns[0])
}

// Words returns the column of words. The CRFsuite format has none, so there
// each item's first attribute stands in.
func (s *Sentence) Words() []string {
	if c := s.layout().Word; c >= 0 && c < len(s.Columns) {
		return s.Columns[c]
	}
	words := make([]string, s.Len())
	for t, attributes := range s.Attributes {
		if len(attributes) > 0 {
			words[t] = attributes[0].Name
		}
	}
	return words
}

// WithLayers returns a copy of s that has only its words and the given layers.
// It keeps the text, the tokens, the comments and the weight.
func (s *Sentence) WithLayers(layers ...Layer) *Sentence {
	fresh := NewSentence(s.Words(), s.Tokens(), layers...)
	c := *s
	c.Columns, c.Layout, c.tokens = fresh.Columns, fresh.Layout, fresh.tokens
	c.Attributes, c.markers, c.nonWords = nil, nil, nil
	return &c
}

// LineOf returns the line of the file that holds word t.
func (s *Sentence) LineOf(t int) int {
	if f := s.layout().Format; f == Lines || f == JSONL || f == Brat || f == WordTag {
		return s.Line
	}
	line := s.Line + t + sort.SearchInts(s.extraLines, t+1)
	for _, row := range s.nonWords {
		if 0 < row.word && row.word <= t {
			line++
		}
	}
	return line
}

// layout returns the sentence's layout, or else one with the word first and the
// label, if there is room for one, last.
func (s *Sentence) layout() Layout {
	switch {
	case s.Layout != nil:
		return *s.Layout
	case len(s.Columns) < 2:
		return Layout{Format: CoNLL, Label: -1}
	}
	return Layout{Format: CoNLL, Label: len(s.Columns) - 1}
}

func (s *Sentence) errorf(format string, args ...any) error {
	return &ParseError{s.File, s.Line, advice.Errorf(format, args...)}
}
