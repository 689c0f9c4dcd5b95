package main

import (
	"errors"
	"io"
	"iter"
	"os"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/spool"
	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// input holds the flags of a command that reads corpora.
type input struct {
	app    *app
	cmd    *cobra.Command
	opts   corpus.Options
	open   opener
	spools []*spool.Spool // of the pipes that can be read again
	quiet  bool           // the files have been read, and warned of, before
	// markers counts the -DOCSTART- lines in the files that sentences has finished.
	markers int
}

type opener func(path string, read func(r io.Reader, name string) error) error

var inputFormats = []string{"text", "lines", "conll", "conllu", "crfsuite", "csv", "jsonl", "json", "brat", "wordtag", "conll2012"}

// newInput adds the flags for reading corpora to cmd.
func newInput(a *app, cmd *cobra.Command) *input {
	in := &input{app: a, cmd: cmd, open: withInput}
	flags := cmd.Flags()
	flags.TextVar(&in.opts.Format, "from", corpus.Auto, "read the `FORMAT` "+strings.Join(inputFormats, ", "))
	flags.StringVar(&in.opts.WordColumn, "word-column", "", "take the words of conll and csv files from this `COLUMN`, a heading or a number from 0")
	flags.StringVar(&in.opts.SentenceColumn, "sentence-column", "", "start a sentence in csv files where this `COLUMN` changes")
	in.addLabelNames(cmd)
	flags.TextVar(&in.opts.Offsets, "offsets", corpus.Runes, "count offsets in this `UNIT`: bytes, runes or utf16")
	flags.BoolVar(&in.opts.SkipBad, "skip-bad", false, "report a bad record and go on")
	complete(cmd, "from", inputFormats...)
	complete(cmd, "offsets", "bytes", "runes", "utf16")
	return in
}

// options returns what the flags ask for.
func (in *input) options() corpus.Options {
	opts := in.opts
	opts.Encoding, opts.Tokenize = in.app.encoding, tokenize.Sentences
	opts.OffsetsKnown = in.cmd.Flags().Changed("offsets")
	opts.Open = func(path string) (io.ReadCloser, error) { return os.Open(path) }
	opts.Warn = func(e *corpus.ParseError) {
		if !in.quiet {
			notef("warning: %v", e)
		}
	}
	return opts
}

// each calls read for each file in turn. No file, or "-", is standard input.
func (in *input) each(paths []string, read func(r *corpus.Reader, name string) error) error {
	if _, err := textio.Encoding(in.app.encoding); err != nil {
		return usageError{err}
	}
	files, err := corpus.Files(orStdin(paths), in.opts.Format)
	if err != nil {
		return err
	}
	opts := in.options()
	for _, file := range files {
		opts.Format = file.Format
		err := in.open(file.Path, func(r io.Reader, name string) error {
			return read(corpus.NewReader(r, name, opts), name)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// errStopped ends a reading whose sentences are no longer wanted.
var errStopped = errors.New("stopped")

// sentences yields the sentences of the files, and ends after any error.
func (in *input) sentences(paths ...string) iter.Seq2[*corpus.Sentence, error] {
	return func(yield func(*corpus.Sentence, error) bool) {
		err := in.each(paths, func(r *corpus.Reader, _ string) error {
			for s, err := range r.All() {
				if err != nil {
					return err
				}
				if !yield(s, nil) {
					return errStopped
				}
			}
			in.markers += r.Markers()
			return nil
		})
		if err != nil && !errors.Is(err, errStopped) {
			yield(nil, err)
		}
	}
}

// rereadable is like sentences, but may be ranged over again, and then repeats
// no warning. What comes from a pipe waits in a temporary file.
func (in *input) rereadable(path string) iter.Seq2[*corpus.Sentence, error] {
	own := *in
	if info, err := os.Stat(path); path == "-" || err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		in.spools = append(in.spools, new(spool.Spool))
		own.open = spooled(path, in.spools[len(in.spools)-1])
	}
	return func(yield func(*corpus.Sentence, error) bool) {
		own.sentences(path)(yield)
		own.quiet = true
	}
}

// discardPipes ends the rereading of pipes.
func (in *input) discardPipes() {
	for _, s := range in.spools {
		s.Close()
	}
}

// spooled returns a function like withInput, which reads the file only once.
func spooled(path string, kept *spool.Spool) opener {
	keep := sync.OnceValues(func() (name string, err error) {
		err = withInput(path, func(r io.Reader, its string) error {
			name = its
			_, err := io.Copy(kept, r)
			return err
		})
		return name, err
	})
	return func(_ string, read func(io.Reader, string) error) error {
		name, err := keep()
		if err != nil {
			return err
		}
		return read(kept.Reader(), name)
	}
}

// readAll returns the sentences of the files.
func (in *input) readAll(paths ...string) ([]*corpus.Sentence, error) {
	var all []*corpus.Sentence
	for s, err := range in.sentences(paths...) {
		if err != nil {
			return nil, err
		}
		all = append(all, s)
	}
	return all, nil
}
