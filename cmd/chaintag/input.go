package main

import (
	"io"
	"iter"
	"os"
	"slices"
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
	spools []*spool.Spool // of the pipes that can be read again
}

var inputFormats = []string{"text", "lines", "conll", "conllu", "crfsuite", "csv", "jsonl", "json", "brat", "wordtag", "conll2012"}

// newInput adds the flags for reading corpora to cmd.
func newInput(a *app, cmd *cobra.Command) *input {
	in := &input{app: a, cmd: cmd}
	flags := cmd.Flags()
	flags.TextVar(&in.opts.Format, "from", corpus.Auto, "read the `FORMAT` "+strings.Join(inputFormats, ", "))
	flags.StringVar(&in.opts.WordColumn, "word-column", "", "take the words of conll and csv files from this `COLUMN`, a heading or a number from 0")
	flags.StringVar(&in.opts.SentenceColumn, "sentence-column", "", "start a sentence in csv files where this `COLUMN` changes")
	flags.StringSliceVar(&in.opts.LabelNames, "label-names", nil, "read the labels 0, 1, 2 as these `NAMES`, such as O,B-PER,I-PER")
	flags.TextVar(&in.opts.Offsets, "offsets", corpus.Runes, "count offsets in this `UNIT`: bytes, runes or utf16")
	flags.BoolVar(&in.opts.SkipBad, "skip-bad", false, "report a bad record and go on")
	complete(cmd, "from", inputFormats...)
	complete(cmd, "offsets", "bytes", "runes", "utf16")
	cmd.PreRunE = func(*cobra.Command, []string) error { return in.checkFlags() }
	return in
}

func (in *input) checkFlags() error {
	if _, err := textio.Encoding(in.app.encoding); err != nil {
		return usageError{err}
	}
	if slices.Contains(in.opts.LabelNames, "") {
		return usagef("--label-names has an empty name; give one for each number, as in O,B-PER,I-PER")
	}
	return nil
}

// options returns what the flags ask for.
func (in *input) options() corpus.Options {
	opts, flags := in.opts, in.cmd.Flags()
	opts.Encoding, opts.Tokenize, opts.Open = in.app.encoding, tokenize.Sentences, openInput
	opts.OffsetsKnown = flags.Changed("offsets")
	opts.Warn = func(e *corpus.ParseError) { warn(e) }
	// --label-names is for the column of --label, or for the last of several.
	opts.NamedColumn, _ = flags.GetString("label")
	if columns, _ := flags.GetStringSlice("label"); len(columns) > 0 {
		opts.NamedColumn = columns[len(columns)-1]
	}
	return opts
}

// readers yields a reader of each file in turn. No file, or "-", is standard input.
func (in *input) readers(paths ...string) iter.Seq2[*corpus.Reader, error] {
	return corpus.Readers(in.options(), inputNames(paths...)...)
}

// sentences yields the sentences of the files, and ends after any error.
func (in *input) sentences(paths ...string) iter.Seq2[*corpus.Sentence, error] {
	return corpus.Sentences(in.options(), inputNames(paths...)...)
}

// readAll returns the sentences of the files.
func (in *input) readAll(paths ...string) (all []*corpus.Sentence, err error) {
	for s, err := range in.sentences(paths...) {
		if err != nil {
			return nil, err
		}
		all = append(all, s)
	}
	return all, nil
}

// rereadable is like sentences, but may be ranged over again, and then repeats
// no warning. What comes from a pipe waits in a temporary file.
func (in *input) rereadable(path string) iter.Seq2[*corpus.Sentence, error] {
	opts, name := in.options(), inputNames(path)[0]
	if info, err := os.Stat(path); path == "-" || err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		kept := new(spool.Spool)
		in.spools = append(in.spools, kept)
		keep := sync.OnceValue(func() error {
			return withInput(path, func(r io.Reader, _ string) error {
				_, err := io.Copy(kept, r)
				return err
			})
		})
		opts.Open = func(wanted string) (io.ReadCloser, error) {
			if wanted != name {
				return openInput(wanted)
			}
			err := keep()
			return io.NopCloser(kept.Reader()), err
		}
	}
	return func(yield func(*corpus.Sentence, error) bool) {
		corpus.Sentences(opts, name)(yield)
		opts.Warn = func(*corpus.ParseError) {}
	}
}

// discardPipes ends the rereading of pipes.
func (in *input) discardPipes() {
	for _, s := range in.spools {
		s.Close()
	}
}
