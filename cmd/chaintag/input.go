package main

import (
	"errors"
	"io"
	"iter"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// input holds the flags of a command that reads corpora.
type input struct {
	app  *app
	cmd  *cobra.Command
	opts corpus.Options
	// markers counts the -DOCSTART- lines in the files that sentences has finished.
	markers int
}

var inputFormats = []string{"text", "lines", "conll", "conllu", "crfsuite", "csv", "jsonl", "json", "brat", "wordtag", "conll2012"}

// newInput adds the flags for reading corpora to cmd.
func newInput(a *app, cmd *cobra.Command) *input {
	in := &input{app: a, cmd: cmd}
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
	opts.Encoding, opts.Tokenize = in.app.encoding, splitText
	opts.OffsetsKnown = in.cmd.Flags().Changed("offsets")
	opts.Open = func(path string) (io.ReadCloser, error) { return os.Open(path) }
	opts.Warn = func(e *corpus.ParseError) { notef("warning: %v", e) }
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
		err := withInput(file.Path, func(r io.Reader, name string) error {
			return read(corpus.NewReader(r, name, opts), name)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// sentences yields the sentences of the files, and ends after any error.
func (in *input) sentences(paths ...string) iter.Seq2[*corpus.Sentence, error] {
	return func(yield func(*corpus.Sentence, error) bool) {
		stopped := errors.New("stopped")
		err := in.each(paths, func(r *corpus.Reader, _ string) error {
			for {
				s, err := r.Read()
				if errors.Is(err, io.EOF) {
					in.markers += r.Markers()
					return nil
				}
				if err != nil {
					return err
				}
				if !yield(s, nil) {
					return stopped
				}
			}
		})
		if err != nil && !errors.Is(err, stopped) {
			yield(nil, err)
		}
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

// splitText tokenizes the text of a JSON record. Each word is a token of its
// own, so that a span may end before "'s".
func splitText(text string) []*corpus.Sentence {
	var sentences []*corpus.Sentence
	for _, s := range tokenize.Split(text) {
		words := make([]string, len(s.Words))
		for t, word := range s.Words {
			words[t] = word.Text
		}
		sentences = append(sentences, corpus.NewSentence(words, nil))
	}
	return sentences
}
