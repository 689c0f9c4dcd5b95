// Package input opens a stream to be tagged: as one text or page, as records, or
// as a corpus. Package output tags and writes what it finds.
package input

import (
	"io"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/internal/csvrows"
	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/markup"
	"github.com/chaintag/chaintag/tagger/records"
)

// A Need is what a file is read for, which settles how to take one that could be
// either records or a corpus.
type Need int

// The needs.
const (
	Sentences Need = iota // a table has a word in each row, unless a field is named
	Words                 // likewise, and JSON records may bring their own words
	Documents             // a table has a document in each row
	Redaction             // likewise, and no text may be dropped
)

// Options say how to read. The zero value goes by the file's extension.
type Options struct {
	// Options has the format, the encoding and the rest of what a corpus needs.
	// With Field, the formats HTML and Markdown are those of the field.
	corpus.Options
	// Field names the field of JSON records, or the column of a table.
	Field string
	Need  Need
	// Tagger, if set, lets columns be recognised that it needs or that hold its labels.
	Tagger *tagger.Tagger
}

// A File is an open input. Exactly one of Text, Records and Corpus is set.
type File struct {
	Name    string
	Format  corpus.Format
	Text    *tagger.Source
	Records iter.Seq2[records.Record, error]
	Corpus  iter.Seq2[*corpus.Sentence, error]
	// Table has the headings, if the records are rows.
	Table *records.Table

	mayIdle bool // it is a pipe or a terminal
}

var markups = map[corpus.Format]tagger.Markup{corpus.HTML: markup.HTML, corpus.Markdown: markup.Markdown}

// String opens a text that is in memory, in the format Text, HTML or Markdown.
func String(text string, format corpus.Format) *File {
	return &File{Format: format, Text: &tagger.Source{Text: text, Markup: markups[format]}}
}

// Open reads as much of r as shows what it holds. The name is for its extension
// and for messages. A fault in the file is a [*corpus.ParseError].
func Open(r io.Reader, name string, o Options) (*File, error) {
	fields := records.Options{Field: o.Field, Markup: markups[o.Format], File: name, Encoding: o.Encoding}
	if fields.Markup != nil { // what is left is the format that holds it
		o.Format = corpus.Text
		if o.Field != "" {
			o.Format = corpus.Auto
		}
	}
	if o.Model == nil {
		o.Model = o.describeTagger()
	}
	reader := corpus.NewReader(r, name, o.Options)
	text, err := reader.Rest()
	if err != nil {
		return nil, err
	}
	f := &File{Name: name, mayIdle: textio.MayIdle(r)}
	f.Format, _ = reader.Format() // Rest has reported its error
	guessed := o.Format == corpus.Auto && corpus.FormatOf(name) == corpus.Auto
	isTable := o.expectsTable(f)
	if isTable && guessed && f.Format == corpus.Text && fields.Markup == nil {
		text, isTable = hasColumn(text, o.Field)
		if !isTable {
			o.warnf(name, "it has no column %q, so all of it is tagged as text", o.Field)
		}
	}
	switch {
	case f.Format == corpus.JSONL && (o.Field != "" || o.Need != Words):
		f.Records = records.JSONLines(text, fields)
	case f.Format == corpus.JSON && (o.Field != "" || o.Need >= Documents):
		f.Records = records.JSONArray(text, fields)
	case isTable:
		f.Table, err = records.NewTable(text, fields)
		if err != nil {
			return nil, err
		}
		f.Records = f.Table.Rows()
	case f.Format == corpus.Text, guessed && o.Need == Redaction:
		f.Text = &tagger.Source{Reader: textio.Validate(text, name, o.Encoding), Markup: fields.Markup}
	default:
		f.Corpus = reader.All()
	}
	return f, nil
}

// describeTagger says which columns may be recognised by their content.
func (o *Options) describeTagger() *corpus.Model {
	if o.Tagger == nil || o.Field != "" || o.Need == Redaction {
		return &corpus.Model{}
	}
	labels := sync.OnceValue(func() (labels []string) {
		for _, model := range o.Tagger.Models() {
			for _, layer := range model.Description().Layers {
				labels = append(labels, model.Labels(layer)...)
			}
		}
		return labels
	})
	return &corpus.Model{
		NeedsColumns: o.Tagger.CheckText() != nil,
		HasLabel:     func(label string) bool { return slices.Contains(labels(), label) },
	}
}

// expectsTable reports whether a file may be a table with a document in each row.
func (o *Options) expectsTable(f *File) bool {
	isTSV := strings.HasSuffix(strings.TrimSuffix(strings.ToLower(f.Name), ".gz"), ".tsv")
	if f.Format == corpus.CSV || isTSV && o.Format == corpus.Auto {
		return o.Field != "" || o.Need >= Documents && o.WordColumn == "" && o.SentenceColumn == ""
	}
	return o.Field != "" && o.Format == corpus.Auto && f.Format != corpus.CoNLLU
}

// hasColumn reports whether one of the first lines has a heading, and returns all of r.
func hasColumn(r io.Reader, heading string) (all io.Reader, found bool) {
	lines := 0
	all = textio.Peek(r, func(line string) bool {
		lines++
		found = csvrows.Find(csvrows.Split(line, csvrows.Separator(line), 0), heading) >= 0
		return !found && lines < csvrows.MaxTitleLines
	})
	return all, found
}

func (o *Options) warnf(name, format string, args ...any) {
	if o.Warn != nil {
		o.Warn(&corpus.ParseError{File: name, Err: advice.Errorf(format, args...)})
	}
}
