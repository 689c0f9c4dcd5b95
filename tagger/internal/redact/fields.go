package redact

import (
	"context"
	"fmt"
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
	edits := found.chooseStandIns()
	var entries []entry
	for i := 0; i < len(found.fields) && found.Map != nil; i++ {
		f := &found.fields[i]
		entries = found.appendEntries(entries, f.Text, allOf(f.Text), f.pieces)
	}
	return edits, found.record(entries)
}

// EditsIn is what package tagger calls so.
func (found *Findings) EditsIn(source string, place func(byField [][]Edit) []Edit) ([]Edit, error) {
	found.reserve(source)
	edits := place(found.chooseStandIns())
	if found.Map == nil {
		return edits, nil
	}
	byStandIn := map[string]piece{}
	for _, f := range found.fields {
		for _, p := range f.pieces {
			byStandIn[p.standIn()] = p
		}
	}
	placed := make([]piece, len(edits))
	for i, e := range edits {
		p, ok := byStandIn[e.Text]
		if !ok {
			return nil, fmt.Errorf("the edit to %.40q is none of the fields'", e.Text)
		}
		placed[i] = piece{e.Start, e.End, p.find, p.brackets}
	}
	return edits, found.record(found.appendEntries(nil, source, allOf(source), placed))
}

func (found *Findings) chooseStandIns() [][]Edit {
	edits := make([][]Edit, len(found.fields))
	for i := range found.fields {
		f := &found.fields[i]
		f.pieces = found.claim(f.pieces, 0, len(f.Text))
		for _, p := range f.pieces {
			edits[i] = append(edits[i], Edit{p.start, p.end, p.standIn()})
		}
	}
	return edits
}
