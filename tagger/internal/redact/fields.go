package redact

import (
	"context"
	"io"
	"iter"
	"strings"

	"github.com/chaintag/chaintag/tagger/internal/align"
)

// A Field is what package tagger calls so.
type Field struct {
	Name, Text string
	Syntax     Syntax
	Markup     Markup
}

// Markup is what package tagger calls so.
type Markup func(io.Reader) iter.Seq2[Run, error]

// Findings are what is to be hidden in the fields of one document.
type Findings struct {
	*document
	fields []foundField
}

type foundField struct {
	Field
	quoting align.Runs
	parts   []*part
	pieces  []piece // of Text
}

// Find reads fields as one document. It does all that does not depend on the documents before.
func (e *Engine) Find(ctx context.Context, fields []Field) (*Findings, error) {
	found := &Findings{e.newDocument(), make([]foundField, len(fields))}
	var all []*part
	for i, field := range fields {
		f := &found.fields[i]
		f.Field = field
		if err := f.open(); err != nil {
			return nil, err
		}
		all = append(all, f.parts...)
	}
	if err := e.find(ctx, all...); err != nil {
		return nil, err
	}
	for _, f := range found.fields {
		var open table
		for _, part := range f.parts {
			open = found.learn(part, open)
		}
	}
	for i := range found.fields {
		found.fields[i].locate(found.document)
	}
	return found, nil
}

func (f *foundField) open() error {
	var value string
	var c chunker
	value, f.quoting = f.Syntax.unquote(f.Text)
	runs := func(yield func(Run, error) bool) { yield(Run{Source: value, Text: value}, nil) }
	if f.Markup != nil {
		runs = f.Markup(strings.NewReader(value))
	}
	for run, err := range runs {
		if err != nil {
			return err
		}
		for _, chunk := range c.add(run) {
			f.parts = append(f.parts, chunk.open(f.Name))
		}
	}
	f.parts = append(f.parts, c.last().open(f.Name))
	return nil
}

// locate turns the field's parts into pieces.
func (f *foundField) locate(d *document) {
	for _, part := range f.parts {
		for _, p := range d.pieces(part) {
			if p.end <= part.OwnStart || p.start >= part.OwnEnd {
				continue
			}
			p.start, p.end = part.Start+max(p.start, part.OwnStart), part.Start+p.end
			if f.quoting != nil {
				p.start, p.end = f.quoting.SourceStart(p.start), f.quoting.SourceEnd(p.end)
				p.brackets = brackets{f.Syntax.escape(p.open), f.Syntax.escape(p.close)}
			}
			f.pieces = append(f.pieces, p)
		}
	}
	if isNumber := f.Syntax == JSON && f.quoting == nil; isNumber && len(f.pieces) > 0 {
		f.pieces = []piece{{0, len(f.Text), f.pieces[0].find, brackets{`"[`, `]"`}}}
	}
	f.parts = nil
}

// Edits chooses the stand-ins, writes them to the map, and returns the edits of each field.
func (found *Findings) Edits() ([][]Edit, error) {
	for _, f := range found.fields {
		found.reserve(f.Text)
	}
	edits := make([][]Edit, len(found.fields))
	var entries []entry
	for i, f := range found.fields {
		pieces := found.claim(f.pieces, 0, len(f.Text))
		for _, p := range pieces {
			edits[i] = append(edits[i], Edit{p.start, p.end, p.standIn()})
		}
		if found.Map != nil {
			entries = found.appendEntries(entries, f.Text, stretch{0, 0, len(f.Text), true}, pieces)
		}
	}
	return edits, found.record(entries)
}
