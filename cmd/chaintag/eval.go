package main

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/chaintag/chaintag/corpus/score"
	"github.com/chaintag/chaintag/internal/atomicfile"
)

// evaluation holds the flags of eval.
type evaluation struct {
	app             *app
	in              *input
	model           *modelFlags
	raw             bool
	opts            score.Options
	label           string
	conlleval, json bool
	html, against   string
}

func evalCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "eval [-m MODEL] [FILE [PREDICTED]]",
		Short: "Score a model, or predicted labels, against gold ones",
		Long: `Eval gives accuracy, and precision, recall and F1 for each type of span or label.

With -m, the model tags the file's words, or with --raw its text.
With one file alone, its last two columns are the gold and the predicted label.
With two, the first is gold. If their tokens or sentences differ, words are
aligned as the CoNLL 2018 UD scorer does.`,
		Example: `  chaintag eval -m ner.model test.conll
  chaintag eval -m english --raw test.conllu
  chaintag eval -m new.model --against old.model --raw test.conllu
  chaintag eval tagged.conll
  chaintag eval --label xpos gold.conllu predicted.conllu
  chaintag eval --against old.conll --html report.html new.conll`,
		Args: cobra.MaximumNArgs(2),
	}
	e := &evaluation{app: a, in: newInput(a, cmd), model: a.addModelFlags(cmd, "tag the file with this `MODEL`, or english")}
	e.model.addDecoding(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&e.raw, "raw", false, "have the model split the file's text into sentences and words")
	flags.StringVar(&e.label, "label", "", "take the gold labels from this `COLUMN`, a name such as xpos or a number from 0")
	flags.BoolVar(&e.opts.Strict, "strict", false, "drop ill-formed spans instead of reading them as conlleval does")
	flags.StringSliceVar(&e.opts.Ignore, "ignore", nil, "read spans of these `TYPES` as O")
	flags.Uint64Var(&e.opts.Seed, "seed", 0, "seed the interval and the test with `N`")
	flags.BoolVar(&e.conlleval, "conlleval", false, "print conlleval's layout")
	flags.BoolVar(&e.json, "json", false, "print JSON")
	flags.StringVar(&e.html, "html", "", "also write a page with a heat map and the errors to `FILE`")
	flags.StringVar(&e.against, "against", "", "test the difference from the predictions in `FILE`, or with -m from another model")
	cmd.MarkFlagsMutuallyExclusive("conlleval", "json")
	cmd.MarkFlagsMutuallyExclusive("conlleval", "against")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error { return e.run(cmd.Context(), orStdin(paths)) }
	return cmd
}

func (e *evaluation) run(ctx context.Context, paths []string) error {
	inputs := append(slices.Clone(paths), e.against)
	if i := slices.Index(inputs, "-"); i >= 0 && slices.Contains(inputs[i+1:], "-") {
		return usagef("only one file can be standard input")
	}
	hasModel := len(e.model.paths) > 0
	if hasModel && len(paths) == 2 {
		return usagef("give a model or a file of predictions, not both")
	}
	if !hasModel && (e.raw || e.model.options.Posterior || len(e.model.bias) > 0 || !e.model.rules.isEmpty()) {
		return usagef("--raw, --posterior, --bias, --names and --pattern need a model; name one with -m")
	}
	if e.html != "" && e.html != "-" {
		if err := checkOutput(e.html, append(inputs, e.model.paths...)...); err != nil {
			return err
		}
	}
	var reports []*score.Report
	var err error
	switch {
	case hasModel:
		reports, err = e.scoreModels(ctx, paths[0])
	case len(paths) == 2:
		reports, err = e.scoreFiles(paths[0], paths[1])
	default:
		reports, err = e.scoreEach(paths[0], e.scoreColumns)
	}
	if err != nil {
		return err
	}
	report := reports[0]
	if len(reports) > 1 {
		report.Comparison, err = score.Compare(report, reports[1])
		if err != nil {
			return err
		}
	}
	return e.write(report)
}

// scoreEach scores a file of predictions, and then any that --against names.
func (e *evaluation) scoreEach(path string, scoreFile func(path string) (*score.Report, error)) ([]*score.Report, error) {
	ours, err := scoreFile(path)
	if err != nil || e.against == "" {
		return []*score.Report{ours}, err
	}
	theirs, err := scoreFile(e.against)
	return []*score.Report{ours, theirs}, err
}

// write prints a report as the flags ask.
func (e *evaluation) write(report *score.Report) (err error) {
	switch {
	case report.Tokens == 0 && !e.conlleval:
		return score.ErrNoWords
	case report.Alignment != nil && e.conlleval:
		return errors.New("--conlleval needs the gold tokens and sentences, and the predicted ones differ; leave it out")
	}
	report.Interval, err = score.Bootstrap(report)
	if err != nil {
		return err
	}
	if e.html == "-" {
		return report.WriteHTML(e.app.out)
	}
	if e.html != "" {
		if err := atomicfile.Write(e.html, report.WriteHTML); err != nil {
			return err
		}
	}
	switch {
	case e.conlleval:
		return report.WriteConlleval(e.app.out)
	case e.json:
		return report.WriteJSON(e.app.out)
	}
	return report.WriteTable(e.app.out)
}
