// Package parts cuts JSON, tables and corpora into the parts that are redacted
// as one document each. The parts together are the file, byte for byte, and
// only the places that the redactor edits change.
package parts

import (
	"context"
	"errors"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/internal/chars"
	"github.com/chaintag/chaintag/tagger/internal/redact"
)

// Options say what to cover.
type Options struct {
	// Options has the encoding that the text was decoded from, and the columns of a corpus.
	corpus.Options
	File string
	// Fields, if any, narrow records and tables to these.
	Fields   []string
	NoHeader bool
	// Markup is that of every value.
	Markup tagger.Markup
	// Tagger tells the keys and headings that are names of people.
	Tagger *tagger.Tagger
}

// A Part is a record, a row or a run of sentences, with what stands around it.
type Part struct {
	Source string
	// Instead is what keeps the file valid if the part is bad.
	Instead string

	line    int
	options *Options
	cut     func(*cutter) error // nil if it holds no data
}

// Parts yields those of a file. An error beside one ends it.
type Parts = iter.Seq2[Part, error]

// Find does the slow work, and may run beside other calls. It returns a function
// that appends the redacted part; call those in the order of the file. The error
// of a bad record is a [*corpus.ParseError].
func (p Part) Find(ctx context.Context, r *tagger.Redactor) (func(dst []byte) ([]byte, error), error) {
	c := &cutter{Options: p.options, source: p.Source}
	if p.cut != nil {
		if err := p.cut(c); err != nil {
			return nil, &corpus.ParseError{File: c.File, Line: p.line, Err: err}
		}
	}
	found, err := r.Find(ctx, c.fields)
	if errors.Is(err, tagger.ErrLanguage) {
		err = &corpus.ParseError{File: c.File, Line: p.line, Err: err}
	}
	if err != nil {
		return nil, err
	}
	return func(dst []byte) ([]byte, error) {
		edits, err := found.EditsIn(c.source, c.place)
		if err != nil {
			return dst, err
		}
		return tagger.AppendEdited(dst, c.source, edits), nil
	}, nil
}

// A span is a range of bytes in a part.
type span struct{ start, end int }

// A cutter gathers the fields of a part.
type cutter struct {
	*Options
	source string
	fields []tagger.Field
	places []place // by field
}

// A place is where a field stands: at an offset or, if it is a sentence, word by word.
type place struct {
	start int
	words []word
}

// A word is hidden whole, wherever the part spells it.
type word struct {
	span   // in its field
	copies []span
}

func (c *cutter) text(s span) string { return c.source[s.start:s.end] }

func (c *cutter) addValue(name string, s span, syntax tagger.Syntax) {
	if strings.Trim(c.text(s), ` "`) != "" {
		c.fields = append(c.fields, tagger.Field{Name: name, Text: c.text(s), Syntax: syntax, Markup: c.Markup})
		c.places = append(c.places, place{start: s.start})
	}
}

// A sentence is the field that some words make.
type sentence struct {
	text  []byte
	words []word
}

func (s *sentence) add(form string, spaceAfter bool, copies ...span) {
	// Punctuation within a name tells nothing, and may be what holds the file together.
	if strings.ContainsFunc(form, func(r rune) bool { return !unicode.IsPunct(r) }) {
		s.words = append(s.words, word{span{len(s.text), len(s.text) + len(form)}, copies})
	}
	s.text = append(s.text, form...)
	if spaceAfter {
		s.text = append(s.text, ' ')
	}
}

func (c *cutter) addSentence(s sentence) {
	if len(s.words) > 0 {
		c.fields = append(c.fields, tagger.Field{Text: string(s.text)})
		c.places = append(c.places, place{words: s.words})
	}
}

// place turns the edits of each field into those of the part.
func (c *cutter) place(byField [][]tagger.Edit) []tagger.Edit {
	var all []tagger.Edit
	for i, edits := range byField {
		all = c.places[i].appendEdits(all, edits)
	}
	slices.SortStableFunc(all, func(a, b tagger.Edit) int { return a.Start - b.Start })
	// The words of a contraction share a place, and a word's MISC may be hidden by itself too.
	apart := all[:0]
	for _, e := range all {
		if last := len(apart) - 1; last >= 0 && e.Start < apart[last].End {
			apart[last].End = max(apart[last].End, e.End)
		} else {
			apart = append(apart, e)
		}
	}
	return apart
}

// appendEdits turns those of a field into those of its part.
func (p place) appendEdits(dst, edits []tagger.Edit) []tagger.Edit {
	for i := 0; i < len(edits) && p.words == nil; i++ {
		dst = append(dst, tagger.Edit{Start: p.start + edits[i].Start, End: p.start + edits[i].End, Text: edits[i].Text})
	}
	for _, w := range p.words {
		for len(edits) > 0 && (edits[0].End <= w.start || edits[0].Text == "") {
			edits = edits[1:]
		}
		for i := 0; i < len(w.copies) && len(edits) > 0 && edits[0].Start < w.end; i++ {
			dst = append(dst, tagger.Edit{Start: w.copies[i].start, End: w.copies[i].end, Text: edits[0].Text})
		}
	}
	return dst
}

// isData reports whether a key or a heading is itself an address, a long number or a full name.
func (o *Options) isData(name string) bool {
	const digitsOfAPhone = 7
	digits := chars.Count(name, unicode.IsDigit)
	isAddress := strings.LastIndex(name, "@") > 0 || strings.Contains(name, "://") || strings.Count(name, ".") == 3 && digits > 3
	if isAddress || digits >= digitsOfAPhone {
		return true
	}
	if !strings.Contains(name, " ") || redact.IsEvidence(name) {
		return false
	}
	return slices.ContainsFunc(o.Tagger.Tag(name), func(s tagger.Sentence) bool {
		return slices.ContainsFunc(s.Entities, func(e tagger.Entity) bool {
			return strings.HasPrefix(e.Type, "PER") && e.EndToken-e.FirstToken > 1
		})
	})
}
