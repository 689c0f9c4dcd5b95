package tagger

import (
	"context"

	"github.com/chaintag/chaintag/tagger/internal/redact"
)

// A Field is one text of a record or a mail.
type Field struct {
	// Name is its key, heading or header, which is evidence of what it holds.
	Name string
	// Text is its value. Give it as the file has it, with its quotes and escapes,
	// and set Syntax: then the edits apply to the file's own bytes and keep it
	// valid, and restoring gives those very bytes back.
	Text   string
	Syntax Syntax
	// Markup says how the value is written, once it is unquoted. Nil means plain text.
	Markup Markup
}

// A Syntax is the way in which a file quotes a value.
type Syntax int

// The syntaxes.
const (
	Verbatim  Syntax = iota // the text is the value
	JSONValue               // a string with its quotes, or a number, which is replaced by a string
	CSVCell                 // a cell, with its quotes if it has them
)

// An Edit replaces the bytes from Start to End of a field's Text. Those of a
// field are in order and do not overlap.
type Edit struct {
	Start, End int
	Text       string
}

// Edits reads the fields as one document, and returns the edits for each.
func (r *Redactor) Edits(ctx context.Context, fields []Field) ([][]Edit, error) {
	found, err := r.Find(ctx, fields)
	if err != nil {
		return nil, err
	}
	return found.Edits()
}

// Findings are what is to be hidden in one document.
type Findings struct{ found *redact.Findings }

// Find does the slow part of [Redactor.Edits]. Numbers are given in the order
// in which [Findings.Edits] is called, so to get the same ones on any number of
// threads, call Find on all of them and Edits in the order of the documents.
func (r *Redactor) Find(ctx context.Context, fields []Field) (*Findings, error) {
	own := make([]redact.Field, len(fields))
	for i, f := range fields {
		own[i] = redact.Field{Name: f.Name, Text: f.Text, Syntax: redact.Syntax(f.Syntax), Markup: f.Markup.forEngine()}
	}
	found, err := r.engine.Find(ctx, own)
	if err != nil {
		return nil, err
	}
	return &Findings{found}, nil
}

// Edits chooses the stand-ins, and returns the edits for each field. Call it once.
func (f *Findings) Edits() ([][]Edit, error) {
	own, err := f.found.Edits()
	if err != nil {
		return nil, err
	}
	return editsByField(own), nil
}

// EditsIn takes the place of [Findings.Edits] for fields that were put together from a source,
// as a sentence is from the rows of a corpus. Place moves their edits to that source, in order,
// and may repeat one. The map then describes those, so that the source is restored exactly.
func (f *Findings) EditsIn(source string, place func(byField [][]Edit) []Edit) ([]Edit, error) {
	own, err := f.found.EditsIn(source, func(byField [][]redact.Edit) []redact.Edit {
		return convertEdits[redact.Edit](place(editsByField(byField)))
	})
	return convertEdits[Edit](own), err
}

func editsByField(own [][]redact.Edit) [][]Edit {
	edits := make([][]Edit, len(own))
	for i := range own {
		edits[i] = convertEdits[Edit](own[i])
	}
	return edits
}

func convertEdits[To, From Edit | redact.Edit](edits []From) (converted []To) {
	for _, e := range edits {
		converted = append(converted, To(e))
	}
	return converted
}

// AppendEdited appends a text to dst, with the edits made.
func AppendEdited(dst []byte, text string, edits []Edit) []byte {
	done := 0
	for _, e := range edits {
		dst = append(dst, text[done:e.Start]...)
		dst = append(dst, e.Text...)
		done = e.End
	}
	return append(dst, text[done:]...)
}
