package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/rbm/words"
	"github.com/chaintag/chaintag/tagger"
)

func wordsCommand(a *app) *cobra.Command {
	return group("words", "Learn word features from plain text, and look at them",
		a.wordsTrainCommand(), a.wordsSimilarCommand(), a.wordsExportCommand())
}

func (a *app) wordsTrainCommand() *cobra.Command {
	var (
		corpus      words.Corpus
		opts        words.Options
		output      string
		classesOnly bool
	)
	cmd := &cobra.Command{
		Use:   "train -o FILE [TEXT...]",
		Short: "Learn a word table from plain text in any language",
		Example: `  chaintag words train -o english.words wiki/*.txt.gz
  chaintag train -t ner --words english.words -o ner.model train.conll`,
	}
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		paths, corpus.Encoding, opts.Threads = orStdin(paths), a.encoding, a.threads
		if err := opts.Check(); err != nil {
			return usageError{err}
		}
		if err := checkModelOutput(output, paths...); err != nil {
			return err
		}
		bar := newProgress()
		defer bar.clear()
		defer corpus.Close()
		for i, path := range paths {
			err := withInput(path, func(r io.Reader, name string) error {
				bar.show(0.2*float64(i)/float64(len(paths)), "reading "+textio.Printable(name))
				return corpus.Read(cmd.Context(), r, name)
			})
			if err != nil {
				return err
			}
		}
		opts.Progress = func(p words.Progress) {
			status := p.Stage
			if p.Stage == "training" {
				status = fmt.Sprintf("epoch %d of %d", p.Done, p.Total)
			}
			bar.show(0.2+0.7*float64(p.Done)/float64(p.Total), status)
		}
		table, err := words.Train(untilInterrupt(cmd.Context()), &corpus, opts)
		if table == nil {
			return err
		} else if err != nil {
			bar.clear()
			notef("interrupted; the table is made from the training so far")
		}
		if classesOnly {
			table = table.WithoutVectors()
		}
		if err := table.Save(output); err != nil {
			return err
		}
		bar.clear()
		notef("wrote %s: %d words from %d tokens, in %v classes", output, table.Len(), corpus.Tokens(), table.Granularities())
		return nil
	}
	flags := cmd.Flags()
	flags.StringVarP(&output, "output", "o", "", "write the table to `FILE`")
	choiceVar(cmd, &opts.Method, "method", "show the RBM bags of neighbours or windows of text (default bags)",
		map[string]words.Method{"bags": words.Bags, "windows": words.Windows})
	flags.BoolVar(&corpus.Tokenized, "tokenized", false, "the text has one sentence a line, with spaces between all tokens")
	flags.IntVar(&opts.MinCount, "min-count", 2, "leave out words seen fewer than `N` times")
	flags.IntVar(&opts.MaxWords, "max-words", 250_000, "keep the `N` commonest words")
	flags.IntVar(&opts.Dimensions, "dimensions", 0, "give each word a vector of `N` numbers (default 128 for bags, 48 for windows)")
	flags.IntSliceVar(&opts.Classes, "classes", []int{32, 128, 512, 2048}, "the `NUMBERS` of classes at each granularity")
	flags.IntVar(&opts.Epochs, "epochs", 0, "train for `N` epochs (default 8 for bags, 1 for windows)")
	flags.BoolVar(&classesOnly, "classes-only", false, "leave the vectors out, for a far smaller file")
	flags.Uint64Var(&opts.Seed, "seed", 0, "seed the random numbers with `N`")
	_ = cmd.MarkFlagRequired("output")
	return cmd
}

// wordTableFlag adds -m, and returns a function that loads the table it names.
func (a *app) wordTableFlag(cmd *cobra.Command) func() (*features.WordTable, error) {
	path := cmd.Flags().StringP("model", "m", "", "read the word table, Brown paths or vectors in `FILE`, or the table of a model such as english")
	cmd.Flags().StringVar(path, "words", "", "another name for -m, as in train")
	cmd.MarkFlagsOneRequired("model", "words")
	return func() (*features.WordTable, error) {
		table, _, err := a.loadWords(*path)
		if err == nil && table == nil {
			err = fmt.Errorf("the model %s has no word table", *path)
		}
		return table, err
	}
}

// loadWords returns the word table in a file. If the name is a model's, it
// returns that too, and its table may be nil.
func (a *app) loadWords(name string) (table *features.WordTable, model *tagger.Tagger, err error) {
	err = withInput(name, func(r io.Reader, name string) error {
		table, err = features.ReadWordTable(r, name, a.encoding)
		return err
	})
	if err == nil {
		warn(table.Warnings()...)
		return table, nil, nil
	}
	model, noModel := a.loadModel(name)
	if noModel != nil {
		return nil, nil, err
	}
	return model.WordTable(), model, nil
}

func (a *app) wordsSimilarCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "similar -m FILE WORD",
		Short:   "List the words most like a word",
		Example: "  chaintag words similar -m english Chicago",
		Args:    cobra.ExactArgs(1),
	}
	load, count := a.wordTableFlag(cmd), cmd.Flags().IntP("count", "n", 10, "list `N` words")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if *count < 1 {
			return usagef("--count is %d; give 1 or more", *count)
		}
		table, err := load()
		if err != nil {
			return err
		}
		word := args[0]
		similar := table.Similar(word, *count)
		if lower := strings.ToLower(word); similar == nil && table.Find(lower) >= 0 {
			return fmt.Errorf("%q is not in the table; case matters, so try %q", word, lower)
		} else if similar == nil {
			return fmt.Errorf("%q is not in the table; case matters, and rare words are left out", word)
		}
		for _, s := range similar {
			fmt.Fprintf(a.out, "%.3f\t%s\n", s.Similarity, textio.Printable(s.Word))
		}
		return nil
	}
	return cmd
}

func (a *app) wordsExportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "export -m FILE",
		Short:   "Print a word table's vectors as word2vec text",
		Example: "  chaintag words export -m english.words > english.vec",
		Args:    cobra.NoArgs,
	}
	load := a.wordTableFlag(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		table, err := load()
		if err != nil {
			return err
		}
		return table.WriteWord2Vec(a.out)
	}
	return cmd
}
