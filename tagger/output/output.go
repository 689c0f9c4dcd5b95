// Package output tags the files that package input opens, and writes them in any
// of the formats of "chaintag tag". Work is shared among threads, and the output
// keeps the order of the input.
package output

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/input"
	"github.com/chaintag/chaintag/tagger/markup"
)

// Options say what to write. The zero value gives each file the format that is
// nearest to its own.
type Options struct {
	// Format is one of [Formats].
	Format string
	// Offsets is what the offsets in JSON count.
	Offsets corpus.Unit
	// Omit leaves members out of documents.
	Omit tagger.Omit
	// Redactor serves the format "redacted", and has its Threads set. By default all types are hidden.
	Redactor *tagger.Redactor
	// Detail asks for more than the best labels, of a tagger with one layer.
	Detail *Detail
	// Allow names a column of a corpus that has the labels to keep to: one, a set
	// such as B-PER|O, or ? for any.
	Allow string
	// Colour is for the format "pretty".
	Colour bool
	// NameFiles has the output say which file each part comes from.
	NameFiles bool
	// Threads is how many tag at once; 0 means all cores.
	Threads int
	// Skip, if set, is told of each bad record, which is then left out. It returns
	// the message for a format that has a line for every record.
	Skip func(fault error) string
}

// An OptionError reports options that do not suit each other, the tagger or a file.
type OptionError struct{ error }

func (e OptionError) Unwrap() error { return e.error }

func optionErrorf(format string, args ...any) error {
	return OptionError{advice.Errorf(format, args...)}
}

// A Writer writes files one after another. It is not safe for concurrent use.
type Writer struct {
	out     io.Writer
	tagger  *tagger.Tagger
	options Options
	format  format // the zero value, if each file chooses
	files   int    // so far
}

// NewWriter returns a writer of what t finds. Call Close at the end.
func NewWriter(out io.Writer, t *tagger.Tagger, o Options) (*Writer, error) {
	w := &Writer{out: out, tagger: t, options: o, format: named(o.Format)}
	if err := w.check(); err != nil {
		return nil, err
	}
	if w.format.isTable {
		w.out = newEntityTable(out)
		w.options.Omit = tagger.Omit{Text: true, Sentences: true, Input: o.Omit.Input}
	}
	return w, w.writeString(w.format.head)
}

func (w *Writer) check() error {
	switch o, layers := &w.options, w.tagger.Layers(); {
	case o.Format != "" && w.format.write == nil:
		return optionErrorf("%v is %.40q; choose one of %s", advice.To, o.Format, strings.Join(Formats(), ", "))
	case o.Detail != nil && !o.Detail.isValid():
		return optionErrorf("%v takes 0, 1 or 2, and %v takes 1 to %d", advice.Probabilities, advice.Paths, maxPaths)
	case o.Detail != nil && o.Format != "" && !w.format.detailed:
		return optionErrorf("%v and %v need %v conll or %[3]v jsonl", advice.Probabilities, advice.Paths, advice.To)
	case o.Allow != "" && w.format.need != input.Sentences:
		return optionErrorf("%v does not work with %v %s; use %[2]v jsonl", advice.Allow, advice.To, o.Format)
	case o.analyses() && len(layers) > 1:
		return optionErrorf("%v, %v and %v work on one layer; choose it with %v from %s",
			advice.Probabilities, advice.Paths, advice.Allow, advice.Layers, strings.Join(layers, ", "))
	}
	return nil
}

// Need returns what to open files for.
func (w *Writer) Need() input.Need { return w.format.need }

// Write tags a file. Each part is written as soon as it is done, but the format "entities" only by Close.
func (w *Writer) Write(ctx context.Context, f *input.File) error {
	w.files++
	p, err := w.newPrinter(ctx, f)
	if err != nil {
		return err
	}
	err = p.format.write(p)
	_, isPlaced := errors.AsType[*corpus.ParseError](err)
	if !isPlaced && (errors.Is(err, tagger.ErrLanguage) || errors.Is(err, markup.ErrTooLong)) {
		return w.skip(w.out, &corpus.ParseError{File: f.Name, Err: err})
	}
	return err
}

// Fail takes the place of Write for a file that could not be opened. It returns
// the fault, unless [Options.Skip] is set.
func (w *Writer) Fail(fault error) error {
	w.files++
	return w.skip(w.out, fault)
}

// Close ends the output.
func (w *Writer) Close() error {
	if table, ok := w.out.(*entityTable); ok {
		return table.Close()
	}
	return w.writeString(w.format.foot)
}

func (w *Writer) writeString(s string) (err error) {
	if s != "" {
		_, err = io.WriteString(w.out, s)
	}
	return err
}

func (w *Writer) skip(out io.Writer, fault error) error {
	if w.options.Skip == nil {
		return fault
	}
	message := w.options.Skip(fault)
	if w.format.need != input.Documents {
		return nil
	}
	return tagger.NewEncoder(out).Fail(reworded{fault, message})
}

type reworded struct {
	fault   error
	message string
}

func (r reworded) Error() string { return r.message }
func (r reworded) Unwrap() error { return r.fault }
