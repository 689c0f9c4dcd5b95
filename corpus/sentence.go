// Package corpus reads and writes labelled sentences, and turns labels into
// spans and back.
//
// A [Reader] detects a file's [Format], its encoding and gzip. Tokens and
// labels are kept as the file spells them, without Unicode normalisation.
package corpus

import (
	"fmt"
	"sort"
	"strings"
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

	number  int      // position in the file, from 1
	text    string   // of a JSON record
	tokens  []Token  // if the columns do not show them
	markers []string // -DOCSTART- lines, and "" for an empty line after one
	asides  []aside  // ranges and empty nodes of CoNLL-U
	skipped []int    // for each further line of CSV, the word that it comes before
	padded  []aside  // words as spelt with spaces around them
}

// An aside is text kept for writing back, at or just before a word.
type aside struct {
	word int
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

	separator byte     // between columns; 0 means a tab
	layers    []string // for each column of labels, its name in other formats
	kinds     []kind   // of the columns, in the sentences that settled the layout
	guessed   bool     // neither a heading nor an option gave Word
	header    bool     // Names come from the first row of a CoNLL file
	declared  bool     // Names come from the "# global.columns" of CoNLL-U Plus
}

// NewSentence returns a sentence of words and their labels. The tokens say how
// the words are written; nil means one by one, with spaces between.
func NewSentence(words []string, tokens []Token, layers ...Layer) *Sentence {
	s := newSentence(1 + len(layers))
	s.Layout = &Layout{Format: CoNLL, Names: make([]string, 1+len(layers)), Label: -1}
	s.Columns[0], s.Layout.Names[0], s.tokens = words, "word", tokens
	for i, layer := range layers {
		s.Columns[1+i], s.Layout.Names[1+i], s.Layout.Label = layer.Labels, layer.Name, 1+i
	}
	return s
}

// newSentence allocates a narrow sentence in one piece with its list of columns.
func newSentence(width int) *Sentence {
	const narrow = 3
	if width > narrow {
		return &Sentence{Columns: make([][]string, width)}
	}
	both := new(struct {
		Sentence
		columns [narrow][]string
	})
	both.Columns = both.columns[:width:width]
	return &both.Sentence
}

// newTable returns a sentence of n empty rows.
func newTable(n, width int) *Sentence {
	s, cells := newSentence(width), make([]string, n*width)
	for c := range s.Columns {
		s.Columns[c] = cells[c*n : (c+1)*n : (c+1)*n]
	}
	return s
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
	fresh, c := NewSentence(s.Words(), s.Tokens(), layers...), *s
	c.Columns, c.Layout, c.tokens = fresh.Columns, fresh.Layout, fresh.tokens
	c.Attributes, c.markers, c.asides = nil, nil, nil
	return &c
}

// LineOf returns the line of the file that holds word t.
func (s *Sentence) LineOf(t int) int {
	if f := s.layout().Format; f == Lines || f == JSONL || f == Brat || f == WordTag {
		return s.Line
	}
	line := s.Line + t + sort.SearchInts(s.skipped, t+1)
	for _, a := range s.asides {
		if 0 < a.word && a.word <= t {
			line++
		}
	}
	return line
}

func isEmpty(s string) bool { return s == "" }

// layout returns the sentence's layout or the plain one.
func (s *Sentence) layout() Layout {
	if s.Layout != nil {
		return *s.Layout
	}
	return plainLayout(len(s.Columns))
}

func plainLayout(width int) Layout {
	if width < 2 {
		return Layout{Format: CoNLL, Label: -1}
	}
	return Layout{Format: CoNLL, Label: width - 1}
}

// comment returns the value in the comment "# key = value".
func (s *Sentence) comment(key string) (value string, ok bool) {
	for _, line := range s.Comments {
		if k, v := splitComment(line); k == key {
			return v, true
		}
	}
	return "", false
}

// splitComment parses "# key = value". The key of "# newdoc id = 1" is "newdoc",
// and that of free text is "".
func splitComment(line string) (key, value string) {
	key, value, ok := strings.Cut(strings.TrimPrefix(line, "#"), "=")
	key = strings.TrimSuffix(trim(key), " id")
	if !ok && key != "newdoc" && key != "newpar" || strings.ContainsAny(key, " \t") {
		return "", ""
	}
	return key, trim(value)
}

func (s *Sentence) errorf(format string, args ...any) error {
	return &ParseError{s.File, s.Line, fmt.Errorf(format, args...)}
}
