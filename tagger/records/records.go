// Package records reads documents from one field of JSON records, or from one
// column of a table. The other fields become the document's Input.
//
// Reading a record and parsing it are separate steps, so that threads can share
// the second. A bad record therefore comes as a [Record] like any other, and
// reports its fault when asked for its source. An error beside the record ends
// the file.
package records

import (
	"errors"
	"io"
	"iter"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/tagger"
)

// Options say where the documents are.
type Options struct {
	// Field names the field or column, by default "text". In JSON, "a.b" is the
	// field b of the object in a, unless a field has that very name.
	Field string
	// NoHeader says that a table has no headings. Field is then the number of a column, from 0.
	NoHeader bool
	// Markup is that of the field; see [tagger.Source].
	Markup tagger.Markup
	// File names the input in messages.
	File string
	// Encoding names what the input was converted to UTF-8 from, if it was. A
	// character that was lost on the way then makes its record a bad one.
	Encoding string
}

func (o Options) withDefaults() *Options {
	if o.Field == "" {
		o.Field = "text"
	}
	return &o
}

func (o *Options) lines(r io.Reader) *textio.Lines {
	return textio.NewDecodedLines(r, o.File, o.Encoding)
}

// A Record is a JSON object or a row of a table.
type Record struct {
	Line int // where it starts, counted from 1

	options *Options
	content content
}

// The content of a record, in one of the formats.
type content interface {
	size() int
	// split returns the field's text, and the other fields as a JSON object.
	split(field string) (text string, others []byte, err error)
}

// Size returns about how many bytes the record holds.
func (r Record) Size() int { return r.content.size() }

// Source returns the record's document. An error is a [*corpus.ParseError].
func (r Record) Source() (tagger.Source, error) {
	text, others, err := r.content.split(r.options.Field)
	if err != nil {
		return tagger.Source{}, &corpus.ParseError{File: r.options.File, Line: r.Line, Err: err}
	}
	return tagger.Source{Text: text, Markup: r.options.Markup, Input: others}, nil
}

// unreadable is the content of a record whose line could not be read.
type unreadable struct{ err error }

func (unreadable) size() int                              { return 0 }
func (u unreadable) split(string) (string, []byte, error) { return "", nil, u.err }

// readRecords yields the records that next finds in lines, and a bad record for
// each line that cannot be read. Next reports whether it could read on.
func readRecords(o *Options, lines *textio.Lines, next func() (Record, bool)) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		for {
			record, ok := next()
			if !ok {
				fault, recovered := errors.AsType[*textio.Error](lines.Recover())
				if !recovered {
					break
				}
				record = Record{Line: fault.Line, content: unreadable{fault.Err}}
			}
			record.options = o
			if !yield(record, nil) {
				return
			}
		}
		if err := lines.Err(); err != nil {
			yield(Record{}, err)
		}
	}
}
