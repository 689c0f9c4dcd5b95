// Package input opens a stream to be tagged: as one text or page, as records, or
// as a corpus. Package output tags and writes what it finds.
package input

import (
	"encoding/json"
	"io"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/internal/csvrows"
	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/mail"
	"github.com/chaintag/chaintag/tagger/markup"
	"github.com/chaintag/chaintag/tagger/records"
)

// A Need is what a file is read for, which settles how to take one that could be
// either records or a corpus.
type Need int

// The needs.
const (
	Sentences Need = iota // a table has a word in each row, unless a field is named
	Words                 // likewise, or is headed "text"; and JSON records may bring their own words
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
	// NoHeader says that the file is a table without headings, whose columns count from 0.
	NoHeader bool
	Need     Need
	// Tagger, if set, lets columns be recognised that it needs or that hold its labels.
	Tagger *tagger.Tagger
}

// A File is an open input. Exactly one of Text, Records and Corpus is set.
type File struct {
	Name    string
	Format  corpus.Format
	Text    *tagger.Source
	Records iter.Seq2[Record, error]
	Corpus  iter.Seq2[*corpus.Sentence, error]
	// Table has the headings, if the records are rows.
	Table *records.Table

	options    Options
	mayIdle    bool // it is a pipe or a terminal
	passedOver atomic.Int64
}

var markups = map[corpus.Format]tagger.Markup{corpus.HTML: markup.HTML, corpus.Markdown: markup.Markdown}

// extensions has those of the formats that package corpus does not read.
var extensions = map[string]corpus.Format{
	".html": corpus.HTML, ".htm": corpus.HTML, ".xhtml": corpus.HTML,
	".md": corpus.Markdown, ".markdown": corpus.Markdown,
	".eml": corpus.Mail, ".mbox": corpus.Mail,
}

// String opens a text that is in memory, in the format Text, HTML, Markdown or Mail.
// Carried, which may be nil, is the Input of its document; for mail, the member "input" of that.
func String(text string, format corpus.Format, carried json.RawMessage) *File {
	f := &File{Format: format}
	if format == corpus.Mail {
		f.setMessages(mail.Messages(strings.NewReader(text), mail.Options{}), carried)
	} else {
		f.Text = &tagger.Source{Text: text, Markup: markups[format], Input: carried}
	}
	return f
}

// Open reads as much of r as shows what it holds. The name is for its extension
// and for messages. A fault in the file is a [*corpus.ParseError].
func Open(r io.Reader, name string, o Options) (*File, error) {
	f := &File{Name: name, Format: o.Format, options: o, mayIdle: textio.MayIdle(r)}
	if o.Format == corpus.Auto {
		f.Format = extensions[filepath.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))]
	}
	var err error
	switch fieldMarkup := markups[o.Format]; {
	case f.Format == corpus.Mail:
		f.setMessages(mail.Messages(r, mail.Options{File: name, Encoding: o.Encoding}), nil)
	case fieldMarkup != nil && o.Field != "":
		f.options.Format = corpus.Auto
		err = f.openData(r, fieldMarkup)
	case markups[f.Format] != nil:
		err = f.openPage(r)
	default:
		err = f.openData(r, nil)
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

func (f *File) openPage(r io.Reader) (err error) {
	charset := f.options.Encoding
	if f.Format == corpus.HTML {
		r, charset, err = markup.DecodeHTML(r, charset)
	} else {
		r, err = textio.Decode(r, charset)
	}
	if err != nil {
		return &corpus.ParseError{File: f.Name, Err: err}
	}
	f.Text = &tagger.Source{Reader: textio.Validate(r, f.Name, charset), Markup: markups[f.Format]}
	return nil
}

// openData opens plain text, records whose field has some markup or none, or a corpus.
func (f *File) openData(r io.Reader, fieldMarkup tagger.Markup) error {
	o := &f.options
	if o.Model == nil {
		o.Model = o.describeTagger()
	}
	reader := corpus.NewReader(r, f.Name, o.Options)
	text, err := reader.Rest()
	if err != nil {
		return err
	}
	f.Format, _ = reader.Format() // Rest has reported its error
	isTable := f.expectsTable()
	switch {
	case isTable && f.Format == corpus.Text && fieldMarkup == nil && !o.NoHeader:
		text, isTable = hasColumn(text, o.Field)
		if !isTable {
			o.warnf(f.Name, "it has no column %q, so all of it is tagged as text", o.Field)
		}
	case !isTable && o.Need == Words && f.mayBeTable():
		text, isTable = hasColumn(text, "text")
		decoded := o.Options
		decoded.Encoding, decoded.Format = "", f.Format
		reader = corpus.NewReader(text, f.Name, decoded)
	}
	fields := records.Options{Field: o.Field, NoHeader: o.NoHeader, Markup: fieldMarkup, File: f.Name, Encoding: o.Encoding}
	switch {
	case f.Format == corpus.JSONL && (o.Field != "" || o.Need != Words):
		f.setRecords(records.JSONLines(text, fields))
	case f.Format == corpus.JSON && (o.Field != "" || o.Need >= Documents):
		f.setRecords(records.JSONArray(text, fields))
	case isTable:
		f.Table, err = records.NewTable(text, fields)
		if err != nil {
			return err
		}
		f.setRecords(f.Table.Rows())
	case f.Format == corpus.Text:
		f.Text = &tagger.Source{Reader: textio.Validate(text, f.Name, o.Encoding), Markup: fieldMarkup}
	default:
		f.Corpus = reader.All()
	}
	return nil
}

// describeTagger says which columns may be recognised by their content.
func (o *Options) describeTagger() *corpus.Model {
	if o.Tagger == nil || o.Field != "" || o.NoHeader || o.Need == Redaction {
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

// mayBeTable reports whether the file is CSV or TSV, and no option says that it has a word in each row.
func (f *File) mayBeTable() bool {
	o := &f.options
	hasCells := f.Format == corpus.CSV || csvrows.IsTSV(f.Name) && o.Format == corpus.Auto && f.Format != corpus.CoNLLU
	return hasCells && (o.Field != "" || o.WordColumn == "" && o.SentenceColumn == "")
}

// expectsTable reports whether the options ask for a document in each row.
func (f *File) expectsTable() bool {
	o := &f.options
	namesColumn := o.Field != "" || o.NoHeader
	if f.mayBeTable() {
		return namesColumn || o.Need >= Documents
	}
	return namesColumn && o.Format == corpus.Auto && !slices.Contains([]corpus.Format{corpus.CoNLLU, corpus.JSONL, corpus.JSON}, f.Format)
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
