package tagger

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/chaintag/chaintag/crf"
)

// A Trial is how well one choice of penalties did on sentences that it was not
// trained on: F1 if the labels mark spans, and else accuracy.
type Trial struct {
	C1    float64   `json:"c1"`
	C2    float64   `json:"c2"`
	Score float64   `json:"score"` // the mean of Folds
	Folds []float64 `json:"folds"`
}

// Search tries each c1 with each c2, and makes the best pair the one that Train
// uses. An empty list means the current value. With folds of 2 or more it
// cross-validates, holding out runs of neighbouring sentences so that documents
// seldom leak; with 0 it scores on TrainOptions.Dev. After an error it returns
// the trials so far, and the best of those counts.
func (tr *Trainer) Search(ctx context.Context, c1s, c2s []float64, folds int) ([]Trial, error) {
	d := &tr.description
	switch {
	case d.Ranks:
		return nil, fmt.Errorf("%s has no penalties to search, and is not cross-validated; score it on a file of its own", d.Layers[0])
	case tr.data == nil:
		return nil, errUsedUp
	case folds == 0 && tr.data.Len() == d.Sentences:
		return nil, errors.New("a search needs sentences to score on; give TrainOptions.Dev or a number of folds")
	case folds < 0 || folds == 1 || folds > d.Sentences:
		return nil, fmt.Errorf("cannot cut %d sentences into %d folds; give from 2 to %[1]d", d.Sentences, folds)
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

func (tr *Trainer) try(ctx context.Context, c1, c2 float64, folds int) (Trial, error) {
	trial, o, splits := Trial{C1: c1, C2: c2}, tr.crfOptions(Searching), tr.splits(folds)
	o.C1, o.C2 = c1, c2
	for _, isHeld := range splits {
		held, err := tr.holdOut(isHeld)
		if err != nil {
			return trial, err
		}
		if !slices.ContainsFunc(held.gold, tr.reader.canScore) {
			return trial, errors.New("no held-out sentence is fully labelled, so there is nothing to score; use fewer folds, or give TrainOptions.Dev with whole labels")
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
func (tr *Trainer) trainWithout(ctx context.Context, held *heldOut, o crf.Options) (*crf.Model, error) {
	m, _, err := crf.Train(ctx, tr.trainingPart(held.split), o)
	if err != nil {
		return nil, tr.explainMemoryError(err)
	}
	return tr.adjustment.apply(m, tr.labels)
}
