package tagger

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger/internal/chars"
)

// A Document is a tagged file, page or record. Its JSON is what the command
// writes with --to documents, and survives a round trip:
//
//	{"text": "…", "language": "en", "offsets": "bytes",
//	 "sentences": [{"start": 0, "end": 29, "tokens": [{"text": "Susan", "start": 0, "end": 5, "labels": {"upos": "PROPN"}}]}],
//	 "entities": [{"text": "Susan Miller", "type": "PER", "layer": "ner", "start": 0, "end": 12, "confidence": 0.98, "name": "Susan Miller"}],
//	 "input": {"id": 7}}
//
// The text of a token or an entity is what a reader sees: it has no markup, and
// single spaces. That of a sentence is its stretch of the source.
type Document struct {
	// Text is the source, with any markup. All offsets point into it.
	Text string
	// Language is that of the model that tagged it, such as "de", if that names one.
	Language string
	// Offsets is what they count: bytes, until [Document.Convert] is called.
	Offsets   corpus.Unit
	Sentences []Sentence
	// Entities are those of all sentences and layers, in the order of the text.
	// Their confidence has six decimals.
	Entities []Entity
	// Input is JSON that is carried along, such as a record's other fields.
	Input json.RawMessage
}

var errNoText = errors.New("the document has no text, which its offsets point into; write it without omitting the text")

// TagDocument tags a whole document on the caller's goroutine, and keeps all of
// it in memory. For documents of any length see [Encoder].
func (t *Tagger) TagDocument(ctx context.Context, source Source) (*Document, error) {
	var read strings.Builder
	if source.Reader != nil { // read as it is tagged, so that a refusal does not wait for the end
		source.Reader = io.TeeReader(source.Reader, &read)
	}
	d := &Document{Text: source.Text, Language: t.Language(), Offsets: corpus.Bytes, Input: source.Input}
	var all linker
	for w, err := range t.Assign(source.Windows(corpus.Bytes)) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		d.Language = w.Tagger.Language()
		sentences, err := w.Tagger.tagWindow(ctx, new(Buffer), &w)
		if err != nil {
			return nil, err
		}
		all.note(sentences)
		locate := w.Locator()
		for _, s := range sentences {
			s.mapOffsets(locate)
			d.Sentences = append(d.Sentences, s)
		}
	}
	if source.Reader != nil {
		d.Text = read.String()
	}
	if !t.pipeline.Options.SkipNames {
		all.name(d.Sentences)
	}
	for i := range d.Sentences {
		s := &d.Sentences[i]
		s.setText(d.Text, s.Start, s.End)
		d.Entities = appendDocumentEntities(d.Entities, s)
	}
	return d, nil
}

// setText takes the sentence's text from a range of bytes in its document.
func (s *Sentence) setText(text string, start, end int) {
	next, size := utf8.DecodeRuneInString(text[end:])
	s.Text, s.spaceAfter = text[start:end], size == 0 || unicode.IsSpace(next)
}

// appendDocumentEntities gives a sentence's entities the form that they have in
// a document, and appends them in the order of the text.
func appendDocumentEntities(dst []Entity, s *Sentence) []Entity {
	for i := range s.Entities {
		e := &s.Entities[i]
		e.Text = chars.SingleSpaced(e.Text)
		e.Confidence = math.Round(e.Confidence*1e6) / 1e6
	}
	dst = append(dst, s.Entities...)
	slices.SortStableFunc(dst[len(dst)-len(s.Entities):], func(a, b Entity) int { return a.Start - b.Start })
	return dst
}
