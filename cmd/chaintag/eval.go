package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/corpus"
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

// A result is one system's report. It has no scorer if its tokens had to be aligned.
type result struct {
	report *score.Report
	scorer *score.Scorer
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
  chaintag eval tagged.conll
  chaintag eval --label xpos gold.conllu predicted.conllu
  chaintag eval --against old.conll --html report.html new.conll`,
		Args: cobra.MaximumNArgs(2),
	}
	e := &evaluation{app: a, in: newInput(a, cmd), model: addModelFlags(cmd, "tag the file with this `MODEL`, or english")}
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
	cmd.RunE = func(_ *cobra.Command, paths []string) error { return e.run(orStdin(paths)) }
	return cmd
}

func (e *evaluation) run(paths []string) error {
	inputs := append(slices.Clone(paths), e.against)
	if i := slices.Index(inputs, "-"); i >= 0 && slices.Contains(inputs[i+1:], "-") {
		return usagef("only one file can be standard input")
	}
	hasModel := len(e.model.paths) > 0
	if hasModel && len(paths) == 2 {
		return usagef("give a model or a file of predictions, not both")
	} else if !hasModel && (e.raw || e.model.options.Posterior || len(e.model.bias) > 0) {
		return usagef("--raw, --posterior and --bias need a model; name one with -m")
	}
	if e.html != "" && e.html != "-" {
		if err := checkOutput(e.html, append(inputs, e.model.paths...)...); err != nil {
			return err
		}
	}
	scoreOurs, scoreTheirs, err := e.systems(paths)
	if err != nil {
		return err
	}
	ours, err := scoreOurs()
	if err != nil {
		return err
	}
	if e.against != "" {
		theirs, err := scoreTheirs()
		if err != nil {
			return err
		}
		if err := ours.compare(theirs); err != nil {
			return err
		}
	}
	return e.write(ours)
}

// systems returns how to score the main system, and the one of --against.
func (e *evaluation) systems(paths []string) (ours, theirs func() (result, error), err error) {
	both := func(score func(path string) (result, error), path string) (ours, theirs func() (result, error), err error) {
		return func() (result, error) { return score(path) }, func() (result, error) { return score(e.against) }, nil
	}
	if len(paths) == 1 && len(e.model.paths) == 0 {
		return both(e.scoreColumns, paths[0])
	}
	gold, err := e.in.readAll(paths[0])
	if markers := e.in.markers; err == nil && len(paths) == 2 {
		return both(func(path string) (result, error) { return e.scoreFile(gold, markers, path) }, paths[1])
	}
	return func() (result, error) { return e.scoreModel(*e.model, gold) },
		func() (result, error) { return e.scoreModel(modelFlags{paths: []string{e.against}}, gold) }, err
}

var errNothingToScore = errors.New("there are no words to score; check that the file is the one you meant")

func (r result) compare(other result) (err error) {
	if r.scorer == nil || other.scorer == nil {
		return errors.New("--against needs both systems to have the gold tokens and sentences")
	}
	r.report.Comparison, err = r.scorer.Compare(other.scorer)
	return err
}

// write prints a result as the flags ask.
func (e *evaluation) write(r result) error {
	if r.report.Tokens == 0 && !e.conlleval {
		return errNothingToScore
	}
	if r.scorer != nil {
		r.report.Interval = r.scorer.Interval()
	} else if e.conlleval {
		return errors.New("--conlleval needs the gold tokens and sentences, and the predicted ones differ; leave it out")
	}
	if e.html == "-" {
		return r.report.WriteHTML(e.app.out)
	}
	if e.html != "" {
		if err := atomicfile.Write(e.html, r.report.WriteHTML); err != nil {
			return err
		}
	}
	switch {
	case e.conlleval:
		return r.report.WriteConlleval(e.app.out)
	case e.json:
		return r.report.WriteJSON(e.app.out)
	}
	return r.report.WriteTable(e.app.out)
}

// scoreColumns scores a file that has both gold and predicted labels.
func (e *evaluation) scoreColumns(path string) (result, error) {
	scorer := score.New(e.opts)
	for s, err := range e.in.sentences(path) {
		if err != nil {
			return result{}, err
		}
		gold, err := e.goldColumn(s)
		if err != nil {
			return result{}, err
		}
		if err := scorer.Add(s.Words(), gold, s.Columns[len(s.Columns)-1]); err != nil {
			return result{}, err
		}
	}
	scorer.AddMarkers(e.in.markers)
	return result{scorer.Report(), scorer}, nil
}

// goldColumn returns the gold labels of a sentence whose last column is predicted.
func (e *evaluation) goldColumn(s *corpus.Sentence) ([]string, error) {
	last := len(s.Columns) - 1
	// Two columns of labels need no words before them.
	onlyLabels := last == 1 && s.Layout.Names == nil && corpus.DetectScheme(slices.Values(s.Columns)) != corpus.None
	if s.Layout.Format == corpus.CoNLLU || s.Layout.Label != last || s.Layout.Word >= last-1 && !onlyLabels {
		return nil, fmt.Errorf("%s:%d: no columns of both gold and predicted labels; add the predictions as a last column, or give them as a second file", s.File, s.Line)
	}
	if e.label != "" {
		gold, err := s.Column(e.label)
		if _, layerErr := s.ColumnOrLast(e.label); err == nil || layerErr != nil {
			return gold, err
		}
	}
	if c := slices.Index(s.Layout.Names, "ner"); 0 <= c && c < last && s.Layout.Names[last-1] == "" {
		return s.Columns[c], nil // Universal NER has notes after its labels
	}
	return s.Columns[last-1], nil
}

// scoreFile scores a file of predictions against gold sentences.
func (e *evaluation) scoreFile(gold []*corpus.Sentence, markers int, path string) (result, error) {
	system, err := e.in.readAll(path)
	if err != nil {
		return result{}, err
	}
	label := e.label
	if label == "" && len(gold) > 0 && len(system) > 0 {
		label = sharedLayer(gold[0], system[0])
	}
	if !slices.EqualFunc(gold, system, sameWords) {
		layers := []string{label}
		isTreebank := func(all []*corpus.Sentence) bool { return len(all) > 0 && all[0].Layout.Format == corpus.CoNLLU }
		if e.label == "" && isTreebank(gold) && isTreebank(system) {
			layers = []string{"upos", "xpos"}
		}
		report, err := score.Align(gold, system, layers, e.opts)
		return result{report: report}, err
	}
	scorer := score.New(e.opts)
	for i, g := range gold {
		want, err := g.ColumnOrLast(label)
		if err != nil {
			return result{}, err
		}
		got, err := predictedColumn(g, system[i], label)
		if err != nil {
			return result{}, err
		}
		if err := scorer.Add(g.Words(), want, got); err != nil {
			return result{}, err
		}
	}
	scorer.AddMarkers(markers)
	return result{scorer.Report(), scorer}, nil
}

// sharedLayer returns the name of gold's default label if s, in another format,
// has that layer too: its own default may be a different one.
func sharedLayer(gold, s *corpus.Sentence) string {
	l := gold.Layout
	if l.Format == s.Layout.Format || l.Names == nil || l.Label < 0 {
		return ""
	}
	if _, err := s.Column(l.Names[l.Label]); err != nil {
		return ""
	}
	return l.Names[l.Label]
}

// predictedColumn returns the labels of s that answer those of gold.
func predictedColumn(gold, s *corpus.Sentence, label string) ([]string, error) {
	columns := s.Layout.Format == corpus.CoNLL || s.Layout.Format == corpus.CSV
	switch {
	case len(s.Columns) == 1 && !equalWords(gold, s):
		return s.Columns[0], nil
	case columns && s.Layout.Format == gold.Layout.Format && len(s.Columns) != len(gold.Columns):
		return s.Column("") // --label counts the gold file's columns, not these
	}
	return s.ColumnOrLast(label)
}

// sameWords reports whether s labels the words of gold. One column may be labels alone.
func sameWords(gold, s *corpus.Sentence) bool {
	return gold.Len() == s.Len() && (len(s.Columns) == 1 || equalWords(gold, s))
}

func equalWords(a, b *corpus.Sentence) bool {
	return slices.EqualFunc(a.Words(), b.Words(), func(x, y string) bool { return x == y || norm.NFC.String(x) == norm.NFC.String(y) })
}
