package main

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/spf13/cobra"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/tagger"
	reading "github.com/chaintag/chaintag/tagger/input"
)

type sentenceWriter func(io.Writer, []*corpus.Sentence) error

func writerOf(format corpus.Format) sentenceWriter {
	return func(out io.Writer, sentences []*corpus.Sentence) error {
		w := corpus.NewWriter(out, format)
		for _, s := range sentences {
			if err := w.Write(s); err != nil {
				return err
			}
		}
		return w.Flush()
	}
}

func suggestCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "suggest [FILE...]",
		Short: "Pick the sentences most worth labelling",
		Long: `Suggest reads unlabelled text, and prints the sentences that the model is least
sure of and that are unlike each other, with its labels for you to correct.
doccano and Label Studio import them, and train reads what those export.`,
		Example: `  chaintag suggest -m mine.model -n 100 notes/*.txt > next.jsonl
  chaintag suggest -m mine.model --except labelled.jsonl --to label-studio notes/*.txt > tasks.json`,
	}
	var o tagger.SuggestOptions
	var write sentenceWriter
	in, model, flags := newTextInput(a, cmd), a.addModelFlags(cmd, "improve this `MODEL` (default english)"), cmd.Flags()
	flags.IntVarP(&o.Count, "count", "n", 100, "pick `N` sentences")
	flags.StringVar(&o.Layer, "layer", "", "improve the layer `NAME` (default: the one adapted, or else the entities)")
	except := flags.StringArray("except", nil, "leave out the sentences in `FILE`, which are labelled already; may be repeated")
	choiceVar(cmd, &write, "to", "print this format (default: doccano for spans, else conll)", map[string]sentenceWriter{
		"doccano": corpus.WriteDoccano, "label-studio": corpus.WriteLabelStudio,
		"conll": writerOf(corpus.CoNLL), "csv": writerOf(corpus.CSV), "jsonl": writerOf(corpus.JSONL),
	})
	model.rules.add(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if o.Count < 1 {
			return usagef("--count is %d; give 1 or more", o.Count)
		}
		t, err := model.load()
		if err != nil {
			return err
		}
		if *except != nil {
			labelled := *in.input
			labelled.opts.Format = corpus.Auto
			o.Except, err = labelled.readAll(*except...)
			if err != nil {
				return err
			}
		}
		bar := newProgress()
		o.Progress = func(sentences int) { bar.show(0, fmt.Sprintf("read %d sentences", sentences)) }
		chosen, err := t.Suggest(cmd.Context(), in.anySentences(t, paths), o)
		bar.clear()
		if err != nil {
			return err
		}
		return printSuggestions(a.out, chosen, write, o.Count)
	}
	return cmd
}

func printSuggestions(out io.Writer, chosen []*corpus.Sentence, write sentenceWriter, wanted int) error {
	if len(chosen) == 0 {
		return errors.New("there are no sentences to suggest; give text that is not labelled yet")
	}
	var labels [][]string
	words := 0
	for _, s := range chosen {
		labels = append(labels, s.Columns[1])
		words += s.Len()
	}
	if write == nil && corpus.DetectScheme(slices.Values(labels)) == corpus.None {
		write = writerOf(corpus.CoNLL)
	} else if write == nil {
		write = corpus.WriteDoccano
	}
	if err := write(out, chosen); errors.Is(err, corpus.ErrStrayLabel) {
		return usagef("%v; give --to conll", err)
	} else if err != nil {
		return err
	}
	if len(chosen) < wanted {
		notef("warning: the input has only %s", textio.Plural(len(chosen), "different sentence"))
	}
	notef("suggested %s, %s, for the layer %s", textio.Plural(len(chosen), "sentence"), textio.Plural(words, "word"), listed(chosen[0].Layout.Names[1:]))
	return nil
}

// errStopped ends a reading whose sentences are no longer wanted.
var errStopped = errors.New("stopped")

// anySentences yields those of corpora and of raw text, which t splits, in t's own language.
func (in *textInput) anySentences(t *tagger.Tagger, paths []string) iter.Seq2[*corpus.Sentence, error] {
	return func(yield func(*corpus.Sentence, error) bool) {
		passedOver := map[string]bool{}
		err := in.eachRun(t, paths, func(run reading.Run, file string) error {
			if language := run.Tagger.Language(); language != t.Language() {
				if !passedOver[language] {
					notef("warning: passed over the text in the language %q, first in %s; to improve its model, name that with -m", language, textio.Printable(file))
				}
				passedOver[language] = true
				return nil
			}
			for i, s := range run.Sentences {
				s.File, s.NewDocument = file, i == 0
				if !yield(s, nil) {
					return errStopped
				}
			}
			return nil
		})
		if err != nil && !errors.Is(err, errStopped) {
			yield(nil, err)
		}
	}
}
