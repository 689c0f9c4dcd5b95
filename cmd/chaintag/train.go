package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/tagger"
)

// training holds the flags of train.
type training struct {
	app     *app
	in      *input
	options tagger.TrainOptions

	output, templates, words, start, adapt string
	gazetteers, dev, weights               []string
	c1, c2                                 []float64
	folds                                  int
	search, resume, json                   bool
	checkpoint                             time.Duration
	resumed                                bool // there was a checkpoint to go on from
	english                                bool // the corpus seems to be
}

var algorithms = []string{string(crf.LBFGS), string(crf.SGD), string(crf.Perceptron), string(crf.PassiveAggressive), string(crf.AROW)}

func trainCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "train -o MODEL [FILE...]",
		Short: "Train a model on labelled sentences",
		Long: `Train fits a CRF to labelled sentences, and writes one self-contained model file.

It minimises the negative log-likelihood + c1·Σ|w| + c2·Σw². Without -t it chooses
a preset from the labels. From a CoNLL-U treebank it also learns to split raw
text. Ctrl-C stops it and saves the model so far.

With a few hundred sentences, use --adapt: it learns a change to a model, which
keeps all that it knew and may gain new types.`,
		Example: `  chaintag train -o ner.model train.conll
  chaintag train -o mine.model --adapt english labelled.jsonl
  chaintag train -o pos.model --label upos,xpos --dev dev.conllu train.conllu
  chaintag train -o dutch.model --label upos,feats,lemma train.conllu
  chaintag train -o chunk.model -t crfpp.template --c1 1 --c2 0 train.txt
  chaintag train --folds 5 --c2 0.01,0.1,1 train.conll`,
	}
	c := &training{app: a, in: newInput(a, cmd)}
	flags, o := cmd.Flags(), &c.options
	flags.StringVarP(&c.output, "output", "o", "", "write the model to `FILE`")
	flags.StringVar(&c.adapt, "adapt", "", "learn a change to `MODEL`, such as english, and keep its other layers and types")
	flags.StringVarP(&c.templates, "templates", "t", "", "use the `PRESET` "+strings.Join(features.Presets(), ", ")+", or a template file of ours, CRF++ or Wapiti")
	flags.StringSliceVar(&o.Labels, "label", nil, "learn this `COLUMN`, a name or a number from 0; upos,xpos learns both together, and upos,feats,lemma all of a treebank")
	flags.StringVar(&o.Name, "name", "", "call the layer `NAME`, or with --adapt change that one (default: after its column or its kind of labels)")
	flags.StringVar(&c.words, "words", "", "use the word classes or vectors in `FILE`, or the word table and name lists of a model such as english")
	flags.StringArrayVar(&c.gazetteers, "gazetteer", nil, "use the phrases in `FILE`, one on each line; may be repeated")
	flags.BoolVar(&o.Partial, "partial", false, "read the label ? as unknown and A|B as either (always so for spans)")
	flags.StringArrayVar(&c.weights, "weight", nil, "count a file's sentences X times, given as `FILE=X`; may be repeated")
	flags.StringVar((*string)(&o.Algorithm), "algorithm", string(crf.LBFGS), "train by `METHOD`: "+strings.Join(algorithms, ", "))
	flags.Float64SliceVar(&c.c1, "c1", nil, "the L1 penalty `X`, or a list to search (default: the templates', or 0)")
	flags.Float64SliceVar(&c.c2, "c2", nil, "the L2 penalty `X`, or a list to search (default: the templates', or 1)")
	flags.BoolVar(&o.Dense, "dense", false, "give every attribute a weight for every label, as CRF++ does")
	flags.IntVar(&o.MinCount, "min-count", 0, "leave out attributes seen fewer than `N` times")
	flags.IntVar(&o.MaxIterations, "max-iterations", 0, "stop after `N` iterations (default 2000; 50 for sgd, 20 for the others)")
	flags.Float64Var(&o.Tolerance, "tolerance", 0, "stop when ten iterations lower the objective by less than this `FRACTION` (default 0.0001; 0.001 with --adapt)")
	flags.StringArrayVar(&c.dev, "dev", nil, "score `FILE` after each iteration, and keep the best model")
	flags.IntVar(&o.Patience, "patience", 30, "stop after `N` iterations below the best --dev score; 0 only reports it")
	flags.IntVar(&c.folds, "folds", 0, "cross-validate in `K` folds first; -o may then be left out")
	flags.BoolVar(&c.search, "search", false, "search a grid of c1 and c2 on --dev or --folds, and train with the best")
	flags.StringVar(&c.start, "init", "", "go on training `MODEL` towards the optimum for these files alone; see --adapt")
	flags.DurationVar(&c.checkpoint, "checkpoint", time.Minute, "save to MODEL.checkpoint at this `INTERVAL`; 0 never does")
	flags.BoolVar(&c.resume, "resume", false, "go on from MODEL.checkpoint, if there is one")
	sizeVar(cmd, &o.MemoryLimit, "max-memory", "past `SIZE`, such as 8G, keep the corpus in temporary files (default: what is free)")
	flags.BoolVar(&o.NoTokenizer, "no-tokenizer", false, "do not learn to split raw text from a treebank")
	flags.Uint64Var(&o.Seed, "seed", 0, "seed the order of sentences for all methods but lbfgs with `N`")
	flags.StringVar(&o.Note, "note", "", "store `TEXT` in the model, such as credits for its data")
	flags.StringVar(&o.Language, "language", "", "store in the model that its language has this `CODE`, such as nl")
	flags.StringVar(&o.Licence, "licence", "", "store in the model that it is under the licence `NAME`, such as CC-BY-SA-4.0")
	flags.BoolVar(&c.json, "json", false, "print the result as JSON")
	flags.Lookup("c1").DefValue, flags.Lookup("c2").DefValue = "", ""
	complete(cmd, "algorithm", algorithms...)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error { return c.run(cmd.Context(), orStdin(paths)) }
	return cmd
}

func (c *training) isSearch() bool { return c.search || c.folds != 0 || len(c.c1) > 1 || len(c.c2) > 1 }

// check finds a wrong call, and an output that cannot be written, before any work.
func (c *training) check(paths []string) error {
	o := &c.options
	switch {
	case c.output == "" && (!c.isSearch() || c.resume):
		return usagef("name the model to write with -o")
	case c.output == "-":
		return usagef("-o needs the name of a file")
	case !slices.Contains(algorithms, string(o.Algorithm)):
		return usagef("--algorithm is %q; choose one of %s", o.Algorithm, strings.Join(algorithms, ", "))
	case slices.ContainsFunc(slices.Concat(c.c1, c.c2, []float64{o.Tolerance}), func(x float64) bool { return !(x >= 0 && x <= crf.MaxValue) }):
		return usagef("--c1, --c2 and --tolerance take numbers from 0 up")
	case min(o.MinCount, o.MaxIterations, o.Patience, c.folds) < 0 || c.folds == 1:
		return usagef("counts must not be negative, and --folds takes 2 or more")
	case c.adapt != "" && (c.start != "" || c.resume):
		return usagef("--adapt cannot be combined with --init or --resume")
	case c.adapt != "" && (c.templates != "" || c.words != "" || c.gazetteers != nil):
		return usagef("an adapted model keeps its templates, word table and gazetteers; to choose others, use --words %s in place of --adapt", c.adapt)
	case c.adapt != "" && o.Algorithm != crf.LBFGS:
		return usagef("only --algorithm lbfgs can adapt a model")
	case c.isSearch() && c.folds == 0 && c.dev == nil:
		return usagef("a search needs sentences to score on; give --dev or --folds")
	case c.output == "":
		return nil
	}
	inputs := slices.Concat(paths, c.dev, c.gazetteers, []string{c.templates, c.words, c.start, c.adapt})
	if slices.Contains(inputs, c.checkpointPath()) { // it would be replaced, and at last removed
		return usagef("%s is where checkpoints go; use --resume, or another -o", c.checkpointPath())
	}
	return checkModelOutput(c.output, inputs...)
}

func (c *training) run(ctx context.Context, paths []string) error {
	if err := c.check(paths); err != nil {
		return err
	}
	keepMemoryBelow(c.options.MemoryLimit)
	report := &trainingReport{training: c, bar: newProgress(), started: time.Now()}
	c.options.Progress = report.iteration
	trainer, err := c.newTrainer(ctx, paths)
	if err != nil {
		return err
	}
	collectOften()
	report.begin(trainer.Description())
	ctx = untilInterrupt(ctx)
	if c.isSearch() {
		if done, err := c.runSearch(ctx, trainer, report); done || err != nil {
			return err
		}
	}
	t, err := trainer.Train(ctx)
	report.bar.clear()
	if t == nil {
		return err
	}
	if err := t.Save(c.output); err != nil {
		return err
	}
	if report.saved || c.resume {
		_ = os.Remove(c.checkpointPath())
	}
	d := describe(t, trainer.Description().Layers[0])
	if err != nil && d.Stop != crf.Interrupted {
		notef("interrupted; saved a usable model to %s, with the layers learnt so far", c.output)
	} else if err != nil && c.adapt != "" {
		notef("interrupted after %d iterations; saved a usable model to %s", d.Iterations, c.output)
	} else if err != nil {
		notef("interrupted after %d iterations; saved a usable model to %s, from which --init can go on", d.Iterations, c.output)
	}
	return report.end(d)
}

// runSearch reports whether there is nothing left to train.
func (c *training) runSearch(ctx context.Context, trainer *tagger.Trainer, report *trainingReport) (done bool, err error) {
	if c.search && c.c1 == nil {
		c.c1 = []float64{0, 0.03, 0.3}
	}
	if c.search && c.c2 == nil {
		c.c2 = []float64{0.01, 0.1, 1}
	}
	report.trials, err = trainer.Search(ctx, c.c1, c.c2, c.folds)
	report.bar.clear()
	d := trainer.Description()
	switch {
	case ctx.Err() != nil && len(report.trials) > 0:
		c.output = ""
		interrupted := fmt.Errorf("interrupted after %s, so no model is written; the best so far is --c1 %g --c2 %g", textio.Plural(len(report.trials), "trial"), d.C1, d.C2)
		return true, cmp.Or(report.end(d), interrupted)
	case err == nil && c.output == "":
		return true, report.end(d)
	}
	return false, err
}

func (c *training) checkpointPath() string { return c.output + ".checkpoint" }

// newTrainer reads all the inputs. Only the trainer outlives it.
func (c *training) newTrainer(ctx context.Context, paths []string) (*tagger.Trainer, error) {
	o := c.options
	o.Threads, o.MemoryLimit = c.app.threads, cmp.Or(o.MemoryLimit, freeMemory())
	if c.in.cmd.Flags().Changed("tolerance") {
		o.Tolerance = max(o.Tolerance, math.SmallestNonzeroFloat64) // to the library, 0 means the default
	}
	if c.c1 != nil {
		o.C1 = &c.c1[0]
	}
	if c.c2 != nil {
		o.C2 = &c.c2[0]
	}
	if err := c.loadResources(&o); err != nil {
		return nil, err
	}
	sentences, err := c.weighted(paths)
	if err != nil {
		return nil, err
	}
	defer c.in.discardPipes()
	if err := c.preview(sentences, paths, &o); err != nil {
		return nil, err
	}
	o.Warn = func(message string) { notef("warning: %s", message) }
	trainer, err := tagger.NewTrainerFrom(ctx, sentences, o)
	if err != nil {
		return nil, err
	}
	if d := trainer.Description(); c.resumed && !d.SameData(describe(o.Start, d.Layers[0])) {
		return nil, fmt.Errorf("%s was made from other sentences or labels; give the same files, or remove it, or start from it with another -o and --init", c.checkpointPath())
	}
	return trainer, nil
}

// describe returns the description of the model that gives a layer, or an empty one.
func describe(t *tagger.Tagger, layer string) tagger.Description {
	only, err := t.With(tagger.Options{Layers: []string{layer}})
	if err != nil {
		return tagger.Description{}
	}
	models := only.Models()
	return models[len(models)-1].Description()
}
