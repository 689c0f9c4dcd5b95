package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/tagger"
)

// labelCheck holds the flags with which check looks for wrong labels.
type labelCheck struct {
	model            *modelFlags
	folds            int
	top              uint
	templates, words string
}

func (a *app) addLabelCheck(cmd *cobra.Command) *labelCheck {
	c := &labelCheck{model: a.addModelFlags(cmd, "list the labels that `MODEL` most doubts; with --folds it is adapted first")}
	flags := cmd.Flags()
	flags.IntVar(&c.folds, "folds", 0, "list the labels most doubted by cross-validation in `K` folds")
	flags.UintVar(&c.top, "top", 50, "list `N` doubts; 0 lists all")
	flags.StringVarP(&c.templates, "templates", "t", "", "with --folds, train with this `PRESET` or template file")
	flags.StringVar(&c.words, "words", "", "with --folds, train with the word table in `FILE`, or that of a model such as english")
	return c
}

func (c *labelCheck) isWanted() bool { return c.model.paths != nil || c.folds != 0 }

func (c *labelCheck) checkFlags() error {
	switch {
	case c.folds < 0 || c.folds == 1:
		return usagef("--folds takes 2 or more")
	case c.templates+c.words != "" && (c.folds == 0 || c.model.paths != nil):
		return usagef("--templates and --words are for --folds without -m")
	}
	return nil
}

func (c *labelCheck) doubts(ctx context.Context, sentences []*corpus.Sentence, column string) ([]tagger.Doubt, error) {
	a := c.model.app
	o := tagger.TrainOptions{Labels: []string{column}, Threads: a.threads, MemoryLimit: freeMemory()}
	if c.model.paths != nil {
		var err error
		o.Adapt, err = c.model.load()
		if err != nil {
			return nil, err
		} else if c.folds == 0 {
			return o.Adapt.Doubts(ctx, sentences, column)
		}
	}
	if err := a.loadFeatures(&o, c.templates, c.words); err != nil {
		return nil, err
	}
	bar, last := newProgress(), -1
	defer bar.clear()
	o.Progress = func(p tagger.Progress) {
		if fold := min(int(p.Done*float64(c.folds)), c.folds-1); fold > last || bar.bar != nil {
			last = fold
			bar.show(p.Done, fmt.Sprintf("fold %d of %d", fold+1, c.folds))
		}
	}
	return tagger.CrossCheck(ctx, sentences, c.folds, o)
}

func (c *labelCheck) run(ctx context.Context, in *input, paths []string, column string, asJSON bool) error {
	sentences, err := in.readAll(paths...)
	if err != nil {
		return err
	}
	noteLayouts(sentences, []string{column})
	doubts, err := c.doubts(ctx, sentences, column)
	if err != nil {
		return err
	}
	shown, out := doubts, c.model.app.out
	if c.top > 0 {
		shown = doubts[:min(c.top, uint(len(doubts)))]
	}
	for _, d := range shown {
		if !asJSON {
			printDoubt(out, d)
		} else if err := writeJSON(out, d); err != nil {
			return err
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	notef("listed %d of %s with the model, the likeliest mistakes first", len(shown), textio.Plural(len(doubts), "disagreement"))
	return nil
}

func printDoubt(w io.Writer, d tagger.Doubt) {
	const around = 4 // words
	words := d.Sentence.Words()
	context := fmt.Sprintf("%s [%s] %s", strings.Join(words[max(0, d.Start-around):d.Start], " "),
		strings.Join(d.Words, " "), strings.Join(words[d.End:min(d.End+around, len(words))], " "))
	fmt.Fprintln(w, textio.Printable(fmt.Sprintf("%s:%d: %s: %s should perhaps be %s (score %.1f)",
		d.File, d.Line, strings.TrimSpace(context), strings.Join(d.Given, " "), strings.Join(d.Expected, " "), d.Score)))
}
