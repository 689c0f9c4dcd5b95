package main

import (
	"errors"
	"io"
	"iter"
	"os"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/corpora"
	"github.com/chaintag/chaintag/internal/docjson"
	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/markup"
	"github.com/chaintag/chaintag/tagger/records"
)

// A file is one of the inputs of tag.
type file struct {
	path      string
	name      string // for messages
	number    int    // from 1
	oneOfMany bool
	format    corpus.Format
	readErr   error // that ended its text
}

// mayIdle reports whether the file is a pipe or a terminal.
func (f *file) mayIdle() bool {
	if f.path == "-" {
		return textio.MayIdle(os.Stdin)
	}
	info, err := os.Stat(f.path)
	return err != nil || !info.Mode().IsRegular()
}

// chooseMarkup leaves in the input's format only what holds the marked-up text.
func (c *tagging) chooseMarkup() {
	switch c.in.opts.Format {
	case corpus.HTML:
		c.markup = markup.HTML
	case corpus.Markdown:
		c.markup = markup.Markdown
	default:
		return
	}
	c.in.opts.Format = corpus.Text
	if c.hasField {
		c.in.opts.Format = corpus.Auto
	}
}

// tagPath tags a file. With --skip-bad, one that cannot be read is a bad record.
func (c *tagging) tagPath(f *file) error {
	opened := false
	err := c.in.each([]string{f.path}, func(r *corpus.Reader, name string) (err error) {
		f.name = name
		f.format, err = r.Format()
		if err != nil {
			return err
		}
		opened = true
		return c.tagFile(f, r)
	})
	_, wrongCall := errors.AsType[usageError](err)
	unreadable := !opened || c.to == "documents" && f.readErr != nil
	if err != nil && unreadable && !wrongCall {
		return c.skip(c.newEncoder(c.out, 1), err)
	}
	return err
}

// skip reports a bad record, or returns its fault if there is no --skip-bad.
func (c *tagging) skip(e *tagger.Encoder, fault error) error {
	if !c.in.opts.SkipBad {
		return fault
	}
	fault = advised{fault}
	notef("warning: skipped %v", fault)
	if c.to == "documents" {
		return e.Fail(fault)
	}
	return nil
}

// An advised error names flags in place of the library's options.
type advised struct{ error }

func (a advised) Error() string { return withFlags(a.error.Error()) }
func (a advised) Unwrap() error { return a.error }

func (c *tagging) tagFile(f *file, r *corpus.Reader) error {
	text, err := r.Rest()
	if err != nil {
		return err
	}
	options := records.Options{Field: c.field, Markup: c.markup, File: f.name, Encoding: c.app.encoding}
	guessed := c.in.opts.Format == corpus.Auto && corpus.FormatOf(f.name) == corpus.Auto
	switch {
	case f.format == corpus.JSONL:
		return c.tagRecords(f, records.JSONLines(text, options))
	case f.format == corpus.JSON && (c.hasField || c.writesDocuments()):
		return c.tagRecords(f, records.JSONArray(text, options))
	case c.expectsTable(f):
		table, err := records.NewTable(text, options)
		if missing, ok := errors.AsType[*records.HeadingError](err); ok && guessed && f.format == corpus.Text && c.markup == nil {
			notef("warning: %s has no column %q, so all of it is tagged as text", f.name, c.field)
			return c.tagText(f, missing.Input)
		}
		if err != nil {
			return err
		}
		return c.tagTable(f, table)
	case f.format == corpus.Text, guessed && c.to == "redacted": // which must not drop what only looks like columns
		return c.tagText(f, text)
	}
	return c.tagCorpus(f, r)
}

// expectsTable reports whether a file may be a table with a document in each row.
func (c *tagging) expectsTable(f *file) bool {
	hasWords := c.in.opts.WordColumn != "" || c.in.opts.SentenceColumn != ""
	if f.format == corpus.CSV || corpus.FormatOf(f.name) == corpus.CoNLL && isTSV(f.name) && c.in.opts.Format == corpus.Auto {
		return c.hasField || c.writesDocuments() && !hasWords
	}
	return c.hasField && c.in.opts.Format == corpus.Auto && f.format != corpus.CoNLLU
}

func isTSV(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(strings.ToLower(name), ".gz"), ".tsv")
}

// checkRaw refuses the flags that need words in columns.
func (c *tagging) checkRaw(f *file) error {
	switch {
	case c.to == "csv":
		return errCSVOutput
	case c.detail.allow != "":
		return usagef("--allow needs a file in columns, and %s is not one", f.name)
	}
	c.model.noteTokenizer()
	return nil
}

var errCSVOutput = usagef("--to csv needs CSV input with a word on each row; pipe --to conll into 'chaintag convert --to csv'")

// tagText tags a file that is one document.
func (c *tagging) tagText(f *file, text io.Reader) error {
	if err := c.checkRaw(f); err != nil {
		return err
	}
	text = watchedReader{textio.Validate(text, f.name, c.app.encoding), f}
	source := tagger.Source{Reader: text, Markup: c.markup, Input: f.input()}
	switch c.to {
	case "documents":
		return c.newEncoder(c.out, c.app.threads).Tag(c.ctx, c.tagger, source)
	case "redacted":
		c.redactor.Threads = c.app.threads
		return c.redactor.Redact(c.ctx, c.out, source)
	}
	p := c.newTextPrinter(f, corpus.CoNLL)
	windows := source.Windows(p.unit)
	if c.markup == nil && f.mayIdle() {
		windows = tagger.EagerWindows(text, p.unit)
	}
	return stream(p, windows, func(w tagger.Window) int { return len(w.Text) }, func(p *printer, w tagger.Window) error {
		_, err := p.window(&w, p.fileMember, "")
		return err
	})
}

// input returns the Input of a file's document: its name, if there are several.
func (f *file) input() []byte {
	if !f.oneOfMany {
		return nil
	}
	var w docjson.Writer
	w.Raw(`{"file":`)
	w.String(f.name)
	w.Raw("}")
	return w.Bytes
}

// A watchedReader notes in the file the error that ended its text.
type watchedReader struct {
	r    io.Reader
	file *file
}

func (n watchedReader) Read(p []byte) (int, error) {
	count, err := n.r.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		n.file.readErr = err
	}
	return count, err
}

func (c *tagging) tagTable(f *file, table *records.Table) error {
	if c.to == "redacted" {
		if _, err := c.out.Write(table.AppendHeader(nil)); err != nil {
			return err
		}
	}
	return c.tagRecords(f, table.Rows())
}

func (c *tagging) tagRecords(f *file, all iter.Seq2[records.Record, error]) error {
	if err := c.checkRaw(f); err != nil {
		return err
	}
	if c.redactor != nil {
		c.redactor.Threads = 1 // the records are shared out
	}
	return stream(c.newTextPrinter(f, corpus.JSONL), all, records.Record.Size, (*printer).record)
}

func (c *tagging) tagCorpus(f *file, r *corpus.Reader) error {
	if c.to == "csv" && f.format != corpus.CSV {
		return errCSVOutput
	}
	to := corpus.CoNLL
	if slices.Contains([]corpus.Format{corpus.CoNLLU, corpus.CSV, corpus.CRFsuite}, f.format) && !c.detail.asCRFPP {
		to = f.format
	}
	group := corpus.Documents
	if c.to == "documents" {
		group = wholeDocuments
	}
	return stream(c.newPrinter(f, to), corpora.Groups(r.All(), group), sizeOfSentences, (*printer).corpus)
}

// sizeOfSentences returns about how many bytes of text sentences are worth.
func sizeOfSentences(sentences []*corpus.Sentence) (bytes int) {
	const bytesPerWord = 8
	for _, s := range sentences {
		bytes += bytesPerWord * s.Len()
	}
	return bytes
}

// wholeDocuments groups sentences by the documents that they mark, however long.
func wholeDocuments(sentences iter.Seq[*corpus.Sentence]) iter.Seq[[]*corpus.Sentence] {
	return func(yield func([]*corpus.Sentence) bool) {
		var document []*corpus.Sentence
		for s := range sentences {
			if s.NewDocument && len(document) > 0 {
				if !yield(document) {
					return
				}
				document = nil
			}
			document = append(document, s)
		}
		yield(document)
	}
}
