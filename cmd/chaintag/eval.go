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

func init() { commands = append(commands, evalCommand) }

// evaluation holds the flags of eval.
type evaluation struct {
	app             *app
	in              *input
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
		Use:   "eval [FILE [PREDICTED]]",
		Short: "Score predicted labels against gold ones",
		Long: `Eval gives accuracy, and precision, recall and F1 for each type of span or label.

With one file, its last two columns are the gold and the predicted label.
With two, the first is gold. If their tokens or sentences differ, words are
aligned as the CoNLL 2018 UD scorer does.`,
		Example: `  chaintag eval tagged.conll
  chaintag eval --label xpos gold.conllu predicted.conllu
  chaintag eval --against old.conll --html report.html new.conll`,
		Args: cobra.MaximumNArgs(2),
	}
	e := &evaluation{app: a, in: newInput(a, cmd)}
	flags := cmd.Flags()
	flags.StringVar(&e.label, "label", "", "take the gold labels from this `COLUMN`, a name such as xpos or a number from 0")
	flags.BoolVar(&e.opts.Strict, "strict", false, "drop ill-formed spans instead of reading them as conlleval does")
	flags.StringSliceVar(&e.opts.Ignore, "ignore", nil, "read spans of these `TYPES` as O")
	flags.Uint64Var(&e.opts.Seed, "seed", 0, "seed the interval and the test with `N`")
	flags.BoolVar(&e.conlleval, "conlleval", false, "print conlleval's layout")
	flags.BoolVar(&e.json, "json", false, "print JSON")
	flags.StringVar(&e.html, "html", "", "also write a page with a heat map and the errors to `FILE`")
	flags.StringVar(&e.against, "against", "", "test the difference from the predictions in `FILE`")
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
	if e.html != "" && e.html != "-" {
		if err := checkOutput(e.html, inputs...); err != nil {
			return err
		}
	}
	// scoreSystem scores the predictions in a file.
	scoreSystem := e.scoreColumns
	if len(paths) == 2 {
		gold, err := e.in.readAll(paths[0])
		if err != nil {
			return err
		}
		markers := e.in.markers
		scoreSystem = func(path string) (result, error) { return e.scoreFile(gold, markers, path) }
	}
	ours, err := scoreSystem(paths[len(paths)-1])
	if err != nil {
		return err
	}
	if e.against != "" {
		theirs, err := scoreSystem(e.against)
		if err != nil {
			return err
		}
		if err := ours.compare(theirs); err != nil {
			return err
		}
	}
	return e.write(ours)
}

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
		return errors.New("there are no words to score; check that the file is the one you meant")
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
