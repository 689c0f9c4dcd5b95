// Package view shows a tagged document to people.
package view

import (
	"io"

	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/internal/display"
)

// WritePage writes a document as one web page that needs no other file.
// Whatever the text holds, it stays text.
func WritePage(w io.Writer, d *tagger.Document) error {
	page := []byte(display.PageStart)
	for i := range d.Sentences {
		page = display.HTML(page, &d.Sentences[i])
	}
	_, err := w.Write(append(page, display.PageEnd...))
	return err
}
