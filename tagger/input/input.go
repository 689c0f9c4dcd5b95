// Package input opens a stream to be tagged: as one text or page, as records, or
// as a corpus. Package output tags and writes what it finds.
package input

import (
	"cmp"
	"encoding/json"
	"io"
	"iter"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/text/encoding"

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
	Redaction             // all of the file is its Text, whatever its Format, which is CSV for a table
)

// Options say how to read. The zero value goes by the file's extension.
type Options struct {
	// Options has the format, the encoding and the rest of what a corpus needs.
	// With Fields, the formats HTML and Markdown are those of the field.
	corpus.Options
	// Fields name the field of JSON records, or the column of a table; the default is
	// "text". Redaction takes any number, and by default covers all.
	Fields []string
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
	// Options are those that it was opened with.
	Options Options
	// Charset, for Redaction, is what Text was converted from; nil means UTF-8.
	Charset encoding.Encoding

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
func String(text string, format corpus.Format, need Need, carried json.RawMessage) *File {
	f := &File{Format: format}
	if format == corpus.Mail && need != Redaction {
		f.setMessages(mail.Messages(strings.NewReader(text), mail.Options{}), carried)
	} else {
		f.Text = &tagger.Source{Text: text, Markup: markups[format], Input: carried}
	}
	return f
}

// Open reads as much of r as shows what it holds. The name is for its extension
// and for messages. A fault in the file is a [*corpus.ParseError].
func Open(r io.Reader, name string, o Options) (*File, error) {
	f := &File{Name: name, Format: o.Format, Options: o, mayIdle: textio.MayIdle(r)}
	if o.Format == corpus.Auto {
		f.Format = extensions[extensionOf(name)]
	}
	isWhole := f.Format == corpus.Mail || o.Format == corpus.Auto && markups[f.Format] != nil
	if isWhole && len(o.Fields) > 0 {
		o.warnf(name, "%v is for records and tables, so all of this %v is read", advice.Field, f.Format)
	}
	var err error
	switch fieldMarkup := markups[o.Format]; {
	case len(o.Fields) > 1 && o.Need != Redaction:
		err = advice.Errorf("only redaction takes several fields; give %v once", advice.Field)
	case f.Format == corpus.Mail && o.Need == Redaction:
		f.Text = &tagger.Source{Reader: r}
	case f.Format == corpus.Mail:
		f.setMessages(mail.Messages(r, mail.Options{File: name, Encoding: o.Encoding}), nil)
	case fieldMarkup != nil && len(o.Fields) > 0:
		f.Options.Format = corpus.Auto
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

// decode converts r to UTF-8 by its mark or the named encoding, and notes which that was.
func (f *File) decode(r io.Reader) (text io.Reader, err error) {
	text, err = textio.Gunzip(r)
	if err == nil {
		text, f.Charset, err = textio.Transcode(text, f.Options.Encoding)
	}
	if err != nil {
		return nil, &corpus.ParseError{File: f.Name, Err: err}
	}
	return text, nil
}

func (f *File) openPage(r io.Reader) error {
	r, err := f.decode(r)
	if err != nil {
		return err
	}
	charset := f.Options.Encoding
	if f.Format == corpus.HTML && charset == "" && f.Charset == nil {
		r, charset, err = markup.DecodeHTML(r, "")
		if err != nil {
			return &corpus.ParseError{File: f.Name, Err: err}
		}
		f.Charset, _ = textio.Encoding(charset) // which has just been used
	}
	f.Text = &tagger.Source{Reader: textio.Validate(r, f.Name, charset), Markup: markups[f.Format]}
	return nil
}

// openData opens plain text, records whose field has some markup or none, or a corpus.
func (f *File) openData(r io.Reader, fieldMarkup tagger.Markup) (err error) {
	o := &f.Options
	reading := o.Options
	reading.Model = cmp.Or(o.Model, o.describeTagger())
	if o.Need == Redaction { // which must know the charset, to write the same
		r, err = f.decode(r)
		if err != nil {
			return err
		}
		reading.Encoding = ""
	}
	reader := corpus.NewReader(r, f.Name, reading)
	text, err := reader.Rest()
	if err != nil {
		return err
	}
	f.Format, _ = reader.Format() // Rest has reported its error
	fields := records.Options{Field: "text", NoHeader: o.NoHeader, Markup: fieldMarkup, File: f.Name, Encoding: o.Encoding}
	isNamed, isTable := len(o.Fields) > 0, f.expectsTable()
	if isNamed {
		fields.Field = o.Fields[0]
	}
	switch {
	case isTable && f.Format == corpus.Text && fieldMarkup == nil && !o.NoHeader:
		text, isTable = hasColumn(text, fields.Field)
		if !isTable {
			o.warnf(f.Name, "it has no column %q, so all of it is tagged as text", fields.Field)
		}
	case !isTable && o.Need == Words && f.mayBeTable():
		text, isTable = hasColumn(text, fields.Field)
		reading.Encoding = "" // it is decoded
		reader = corpus.NewReader(text, f.Name, reading)
	}
	if isTable {
		f.Format = corpus.CSV
	}
	switch {
	case f.Format == corpus.Text, f.Format == corpus.Lines && o.Need == Redaction:
		f.Text = &tagger.Source{Reader: textio.Validate(text, f.Name, o.Encoding), Markup: fieldMarkup}
	case o.Need == Redaction:
		f.Text = &tagger.Source{Reader: text, Markup: fieldMarkup}
	case f.Format == corpus.JSONL && (isNamed || o.Need != Words):
		f.setRecords(records.JSONLines(text, fields))
	case f.Format == corpus.JSON && (isNamed || o.Need == Documents):
		f.setRecords(records.JSONArray(text, fields))
	case isTable:
		table, err := records.NewTable(text, fields)
		if err != nil {
			return err
		}
		f.setRecords(table.Rows())
	default:
		f.Corpus = reader.All()
	}
	return nil
}

// describeTagger says which columns may be recognised by their content.
func (o *Options) describeTagger() *corpus.Model {
	if o.Tagger == nil || len(o.Fields) > 0 || o.NoHeader {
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
	o := &f.Options
	hasCells := f.Format == corpus.CSV || csvrows.IsTSV(f.Name) && o.Format == corpus.Auto && f.Format != corpus.CoNLLU
	return hasCells && (len(o.Fields) > 0 || o.WordColumn == "" && o.SentenceColumn == "")
}

// expectsTable reports whether the options ask for a document in each row.
func (f *File) expectsTable() bool {
	o := &f.Options
	namesColumn := len(o.Fields) > 0 || o.NoHeader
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
