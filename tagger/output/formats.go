package output

import (
	"slices"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger/input"
	"github.com/chaintag/chaintag/tagger/internal/display"
)

// A writer tags what a file holds, and prints it in one format. Most are made
// with [bySentence].
type writer interface {
	// begin sets the printer up for its file, or refuses that.
	begin(p *printer) error
	// text prints a file that is one document, on all threads.
	text(p *printer) error
	// record prints one, on the printer's own thread.
	record(p *printer, r input.Record) error
	// corpus prints sentences that are read together, on the printer's own thread.
	corpus(p *printer, sentences []*corpus.Sentence) error
}

// A format is a writer, and what must be known of it before any file is opened.
type format struct {
	name string
	writer
	need       input.Need
	confidence bool // it shows that of entities
	detailed   bool // it can show probabilities and further paths
	coloured   bool // it has escapes of its own, and so makes text safe for a terminal itself
	head, foot string
}

var formats = []format{
	{name: "conll", writer: inColumns(corpus.CoNLL), detailed: true},
	{name: "conllu", writer: inColumns(corpus.CoNLLU)},
	{name: "documents", writer: documents{}, need: input.Documents, confidence: true},
	{name: "jsonl", writer: jsonl{printJSONL}, confidence: true, detailed: true},
	{name: "redacted", writer: redacted{}, need: input.Redaction},
	{name: "pretty", writer: bySentence(printPretty), coloured: true},
	{name: "html", writer: bySentence(printHTML), confidence: true, head: display.PageStart, foot: display.PageEnd},
	{name: "lines", writer: inColumns(corpus.Lines)},
	{name: "csv", writer: inColumns(corpus.CSV)},
	{name: "crfsuite", writer: inColumns(corpus.CRFsuite)},
}

// Formats returns the names that [Options.Format] may have.
func Formats() (names []string) {
	for _, f := range formats {
		names = append(names, f.name)
	}
	return names
}

// named returns the zero format if none has the name.
func named(name string) format {
	if i := slices.Index(Formats(), name); i >= 0 {
		return formats[i]
	}
	return format{}
}

// formatFor returns the format that was asked for, or else the nearest to the file's own.
func (w *Writer) formatFor(f *input.File) format {
	switch own := named(f.Format.String()); {
	case w.format.writer != nil:
		return w.format
	case f.Records != nil:
		return named("jsonl")
	case f.Corpus != nil && own.writer != nil && f.Format != corpus.Lines && w.options.Detail == nil:
		return own
	}
	return named("conll")
}
