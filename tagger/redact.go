package tagger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/chaintag/chaintag/corpus"
)

// A Redactor copies documents with each entity replaced by a stand-in, as in
// "[PER]". Every other byte stays. What it misses stays readable.
//
// It is safe for concurrent use. Its numbers and counts run on from one
// document to the next, so make a new one for each job.
type Redactor struct {
	// Threads is how many share a long document; 0 means all cores.
	Threads int

	tagger *Tagger
	types  []string

	mutex   sync.Mutex
	hidden  map[string]int
	removed int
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
type Findings struct{ edits [][]Edit }

// Find does the slow part of [Redactor.Edits]. Numbers are given in the order
// in which [Findings.Edits] is called, so to get the same ones on any number of
// threads, call Find on all of them and Edits in the order of the documents.
func (r *Redactor) Find(ctx context.Context, fields []Field) (*Findings, error) {
	found := &Findings{make([][]Edit, len(fields))}
	for i, field := range fields {
		d, err := r.tagger.TagDocument(ctx, Source{Text: field.Text, Markup: field.Markup})
		if err != nil {
			return nil, err
		}
		done := 0
		for _, e := range d.Entities {
			if e.Start >= done && (len(r.types) == 0 || slices.Contains(r.types, e.Type)) {
				found.edits[i], done = append(found.edits[i], Edit{e.Start, e.End, "[" + e.Type + "]"}), e.End
			}
		}
	}
	return found, nil
}

// Edits chooses the stand-ins, and returns the edits for each field. Call it once.
func (f *Findings) Edits() ([][]Edit, error) { return f.edits, nil }

// Removed counts a part that could not be read, and was left out.
func (r *Redactor) Removed() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.removed++
}

// Counts returns how many things have been hidden so far, by type, and how many
// parts have been removed.
func (r *Redactor) Counts() (hidden map[string]int, removed int) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return maps.Clone(r.hidden), r.removed
}

// NewRedactor returns a redactor of the given types of entity, by default all.
// Unless t's layers were chosen, it also uses those that are given on request.
func (t *Tagger) NewRedactor(types ...string) (*Redactor, error) {
	return t.NewRedactorWith(RedactOptions{Types: types})
}

// NewRedactorWith is like [Tagger.NewRedactor], with all the options.
func (t *Tagger) NewRedactorWith(o RedactOptions) (*Redactor, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	types := o.Types
	p, options := t.pipeline, t.Options()
	options.Layers, options.SkipConfidence = nil, true
	for _, s := range p.Stages {
		isWanted := s.GivesAny(p.Layers...) || !slices.Contains(p.Running, s)
		if isWanted && (s.MarksSpans() || len(options.Bias) > 0) { // a bias may be for any layer
			options.Layers = append(options.Layers, s.Layers...)
		}
	}
	lean, err := t.With(options)
	if err != nil {
		return nil, err
	}
	known := lean.Types()
	if len(known) == 0 {
		return nil, errors.New("the model marks no entities in its layers " + strings.Join(p.Layers, ", ") + ", so nothing would be redacted")
	}
	for _, typ := range types {
		if !slices.Contains(known, typ) {
			return nil, fmt.Errorf("the model has no type %q, only %s", typ, strings.Join(known, ", "))
		}
	}
	return &Redactor{tagger: lean, types: slices.Clone(types), hidden: map[string]int{}}, nil
}

// Redact writes a document of any length to w, in bounded memory.
func (r *Redactor) Redact(ctx context.Context, w io.Writer, source Source) error {
	render := func(out *windowOutput, window *Window, sentences []Sentence) {
		var entities []Entity
		for i := range sentences {
			entities = appendInOrder(entities, sentences[i].Entities)
		}
		out.body = window.appendRedacted(out.body, entities, r.types)
	}
	write := func(out *windowOutput) error {
		_, err := w.Write(out.body)
		return err
	}
	return r.tagger.renderWindows(ctx, source, corpus.Bytes, r.Threads, render, write)
}

// Redacted returns the text with each of [Document.Entities] replaced by its
// type, or only those of the given types. Unlike a [Redactor], it replaces the
// markup within an entity too.
func (d *Document) Redacted(types ...string) (string, error) {
	inBytes := Document{Text: d.Text, Offsets: d.Offsets, Entities: appendInOrder(nil, d.Entities)}
	if d.Text == "" && len(d.Entities) > 0 {
		return "", errNoText
	}
	if err := cmp.Or(inBytes.checkOffsets(d.Offsets.Count(d.Text)), inBytes.Convert(corpus.Bytes)); err != nil {
		return "", err
	}
	whole := Window{Text: d.Text}
	return string(whole.appendRedacted(nil, inBytes.Entities, types)), nil
}

// appendRedacted appends the window's source without the entities, which are
// in the order of its text.
func (w *Window) appendRedacted(dst []byte, entities []Entity, types []string) []byte {
	source, runs := w.source(), w.runs
	if runs == nil {
		runs = runEnds{{len(source), len(source)}}
	}
	done := 0 // bytes of the source
	for _, e := range entities {
		if len(types) > 0 && !slices.Contains(types, e.Type) {
			continue
		}
		start, end := runs.sourceStart(e.Start), runs.sourceEnd(e.End)
		if start >= done {
			dst = append(dst, source[done:start]...)
			dst = append(dst, '[')
			dst = append(dst, e.Type...)
			dst = append(dst, ']')
		}
		// Runs within the entity that show no text, such as tags, stay.
		for i, last := runs.reaching(e.Start+1), runs.reaching(e.End); i < last; i++ {
			if from, to, _ := runs.bounds(i); from.text == to.text && from.source >= done {
				dst = append(dst, source[from.source:to.source]...)
			}
		}
		done = max(done, end)
	}
	return append(dst, source[done:]...)
}
