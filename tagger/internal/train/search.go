package train

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/tagger/internal/corpora"
	"github.com/chaintag/chaintag/tagger/internal/pipeline"
)

// A Trial is how well one choice of penalties did on sentences that it was not
// trained on: F1 if the labels mark spans, and else accuracy.
type Trial struct {
	C1    float64   `json:"c1"`
	C2    float64   `json:"c2"`
	Score float64   `json:"score"` // the mean of Folds
	Folds []float64 `json:"folds"`
}

// search makes the best pair of penalties the one to train with.
func (tr *crfTrainer) search(ctx context.Context, c1s, c2s []float64, folds int) ([]Trial, error) {
	d := &tr.description
	switch {
	case folds == 0 && tr.devSentences == 0:
		return nil, advice.Errorf("a search needs sentences to score on; give %v or a number of folds", advice.Dev)
	case folds < 0 || folds == 1 || folds > d.Sentences:
		return nil, errFolds(d.Sentences, folds)
	}
	var trials []Trial
	best := 0
	c1s, c2s = orDefault(c1s, d.C1), orDefault(c2s, d.C2)
	for _, c1 := range c1s {
		for _, c2 := range c2s {
			trial, err := tr.try(ctx, c1, c2, folds)
			if err != nil {
				return trials, err
			}
			trials = append(trials, trial)
			if trial.Score > trials[best].Score {
				best = len(trials) - 1
			}
			d.C1, d.C2 = trials[best].C1, trials[best].C2
			tr.options.C2 = new(d.C2) // so that adapting does not choose another
		}
	}
	return trials, nil
}

func orDefault(list []float64, value float64) []float64 {
	if len(list) == 0 {
		return []float64{value}
	}
	return list
}

func (tr *crfTrainer) try(ctx context.Context, c1, c2 float64, folds int) (Trial, error) {
	trial, o, splits := Trial{C1: c1, C2: c2}, tr.crfOptions(Searching), tr.splits(folds)
	o.C1, o.C2 = c1, c2
	for _, isHeld := range splits {
		held, err := tr.holdOut(isHeld)
		if err != nil {
			return trial, err
		}
		if !slices.ContainsFunc(held.gold, tr.reader.canScore) {
			return trial, advice.Errorf("no held-out sentence is fully labelled, so there is nothing to score; use fewer folds, or give %v with whole labels", advice.Dev)
		}
		m, err := tr.trainWithout(ctx, held, o)
		if err != nil {
			return trial, err
		}
		score := held.scoreOf(m)
		trial.Folds = append(trial.Folds, score)
		trial.Score += score / float64(len(splits))
	}
	return trial, nil
}

// trainWithout returns the model that the other sentences give, adjusted as a final one is.
func (tr *crfTrainer) trainWithout(ctx context.Context, held *heldOut, o crf.Options) (*crf.Model, error) {
	m, _, err := crf.Train(ctx, tr.trainingPart(held.split), o)
	if err != nil {
		return nil, tr.explainMemoryError(err)
	}
	return tr.adjustment.apply(m, tr.model.Labels)
}

func errFolds(sentences, folds int) error {
	return fmt.Errorf("cannot cut %d sentences into %d folds; give from 2 to %[1]d", sentences, folds)
}

// EachFold deals the sentences into folds by turns. For each, it gives use a model of
// the first of o.Labels that has learnt from the others, and the name of that layer.
func EachFold(ctx context.Context, sentences []*corpus.Sentence, folds int, o Options, use func(p *pipeline.Pipeline, layer string, isHeld func(int) bool) error) error {
	if folds < 2 || folds > len(sentences) {
		return errFolds(len(sentences), folds)
	}
	fold, column := 0, cmp.Or(o.Labels...)
	if report := o.Progress; report != nil {
		o.Progress = func(p Progress) {
			p.Done = (float64(fold) + p.Done) / float64(folds)
			report(p)
		}
	}
	o.Tolerance = cmp.Or(o.Tolerance, roughTolerance)
	tr, err := newCRFTrainer(ctx, corpora.Of(sentences), &o)
	if err != nil {
		return err
	}
	layer := tr.description.Layers[max(0, slices.Index(o.Labels, column))]
	for ; fold < folds; fold++ {
		isHeld := func(i int) bool { return i%folds == fold }
		m, _, err := crf.Train(ctx, tr.trainingPart(isHeld), tr.crfOptions(Searching))
		if err != nil {
			return tr.explainMemoryError(err)
		}
		p, err := tr.build(m, tr.description)
		if err != nil {
			return err
		}
		if err := use(p, layer, isHeld); err != nil {
			return err
		}
	}
	return nil
}
