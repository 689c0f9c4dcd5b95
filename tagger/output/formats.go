package output

import (
	"errors"
	"slices"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/input"
	"github.com/chaintag/chaintag/tagger/internal/corpora"
	"github.com/chaintag/chaintag/tagger/internal/display"
)

// A writer tags a file, and prints it in one format.
type writer func(*printer) error

// A partWriter deals with each kind of thing that a file may hold. Most are made with [bySentence].
type partWriter interface {
	// begin sets the printer up for its file, or refuses that.
	begin(p *printer) error
	// text prints a file that is one document, on all threads.
	text(p *printer) error
	// record prints one, on the printer's own thread.
	record(p *printer, r input.Record) error
	// corpus prints sentences that are read together, on the printer's own thread.
	corpus(p *printer, sentences []*corpus.Sentence) error
}

// inParts returns the writer that shares a file's parts among threads.
func inParts(w partWriter) writer {
	return func(p *printer) error {
		err := w.begin(p)
		p.layers = p.labeller.Layers()
		switch f := p.file; {
		case err != nil:
			return err
		case f.Text != nil:
			return w.text(p)
		case f.Records != nil:
			return share(p, f.Records, func(r input.Record) int { return r.Size }, func(p *printer, r input.Record) error {
				err := w.record(p, r)
				if errors.Is(err, tagger.ErrLanguage) {
					return p.badRecord(&corpus.ParseError{File: f.Name, Line: r.Line, Err: err})
				}
				return err
			})
		case p.format.need == input.Documents:
			return share(p, corpora.Groups(f.Corpus, wholeDocuments), sizeOfSentences, w.corpus)
		}
		documents := corpora.Groups(p.file.Corpus, corpus.Documents)
		if c, ok := w.(columns); ok && !p.options.analyses() && !p.labeller.UsesDocument() {
			return shareBatches(p, documents, sizeOfSentences, c.together)
		}
		return share(p, documents, sizeOfSentences, w.corpus)
	}
}

// A format is a writer, and what must be known of it before any file is opened.
type format struct {
	name       string
	write      writer
	need       input.Need
	confidence bool // it shows that of entities, or their names
	detailed   bool // it can show probabilities and further paths
	head, foot string
	isTable    bool // what write prints goes to an entityTable
}

var formats = []format{
	{name: "conll", write: inColumns(corpus.CoNLL), detailed: true},
	{name: "conllu", write: inColumns(corpus.CoNLLU)},
	{name: "documents", write: inParts(documents{}), need: input.Documents, confidence: true},
	{name: "answers", write: inParts(answers{}), need: input.Documents, confidence: true},
	{name: "entities", write: inParts(documents{}), need: input.Documents, confidence: true, isTable: true},
	{name: "jsonl", write: inParts(jsonl{printJSONL}), confidence: true, detailed: true},
	{name: "redacted", write: writeRedacted, need: input.Redaction},
	{name: "pretty", write: inParts(bySentence(printPretty))},
	{name: "html", write: inParts(bySentence(printHTML)), confidence: true, head: display.PageStart, foot: display.PageEnd},
	{name: "lines", write: inColumns(corpus.Lines)},
	{name: "csv", write: inColumns(corpus.CSV)},
	{name: "crfsuite", write: inColumns(corpus.CRFsuite)},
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
	case w.format.write != nil:
		return w.format
	case f.Records != nil:
		return named("jsonl")
	case f.Corpus != nil && own.write != nil && f.Format != corpus.Lines && w.options.Detail == nil:
		return own
	}
	return named("conll")
}
