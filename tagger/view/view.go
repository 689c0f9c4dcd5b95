// Package view shows a tagged document to people.
package view

import (
	"io"
	"slices"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/internal/display"
)

// WritePage writes a document as one web page that needs no other file.
// Whatever the text holds, it stays text.
func WritePage(w io.Writer, d *tagger.Document) error {
	if d.Offsets != corpus.Bytes && d.Text != "" {
		d = inBytes(d)
	}
	page := []byte(display.PageStart)
	for i := range d.Sentences {
		page = display.HTML(page, &d.Sentences[i])
	}
	_, err := w.Write(append(page, display.PageEnd...))
	return err
}

// inBytes returns a copy of a document's sentences, with offsets that count bytes.
func inBytes(d *tagger.Document) *tagger.Document {
	own := &tagger.Document{Text: d.Text, Offsets: d.Offsets}
	for _, s := range d.Sentences {
		s.Tokens, s.Entities = slices.Clone(s.Tokens), slices.Clone(s.Entities)
		own.Sentences = append(own.Sentences, s)
	}
	_ = own.Convert(corpus.Bytes) // it fails only without the text
	return own
}
