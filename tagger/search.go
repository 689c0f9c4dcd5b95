package tagger

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/corpus/score"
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
	case tr.data == nil:
		return nil, errUsedUp
	case folds == 0 && tr.data.Len() == d.Sentences:
		return nil, errors.New("a search needs sentences to score on; give TrainOptions.Dev or a number of folds")
	case folds < 0 || folds == 1 || folds > d.Sentences:
		return nil, fmt.Errorf("cannot cut %d sentences into %d folds; give from 2 to %[1]d", d.Sentences, folds)
	}
	var trials []Trial
	best := 0
	c1s, c2s = orJust(c1s, d.C1), orJust(c2s, d.C2)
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
		}
	}
	return trials, nil
}

func orJust(list []float64, value float64) []float64 {
	if len(list) == 0 {
		return []float64{value}
	}
	return list
}

func (tr *Trainer) try(ctx context.Context, c1, c2 float64, folds int) (Trial, error) {
	trial, o, n := Trial{C1: c1, C2: c2}, tr.crfOptions(Searching), tr.description.Sentences
	o.C1, o.C2 = c1, c2
	for fold := range max(folds, 1) {
		data, held := tr.split(func(i int) bool { return folds == 0 && i >= n || folds > 0 && i < n && i*folds/n == fold })
		if !slices.ContainsFunc(held.answers, tr.reader.canScore) {
			return trial, errors.New("no held-out sentence is fully labelled, so there is nothing to score; use fewer folds, or give TrainOptions.Dev with whole labels")
		}
		m, _, err := crf.Train(ctx, data, o)
		if err != nil {
			return trial, tr.blame(err)
		}
		trial.Folds = append(trial.Folds, held.score(m))
		trial.Score += trial.Folds[fold] / float64(max(folds, 1))
	}
	return trial, nil
}

// heldOut is sentences to score a model on.
type heldOut struct {
	data    *crf.Dataset
	answers []answer
	reader  *labelReader
}

// split returns the training sentences that are not held out, and those that are.
func (tr *Trainer) split(isHeld func(i int) bool) (*crf.Dataset, heldOut) {
	held := heldOut{data: tr.data.Filter(isHeld), reader: tr.reader}
	for i, a := range tr.answers {
		if isHeld(i) {
			held.answers = append(held.answers, a)
		}
	}
	return tr.data.Filter(func(i int) bool { return i < tr.description.Sentences && !isHeld(i) }), held
}

// score pools all layers, and leaves out sentences with partial labels.
func (h heldOut) score(m *crf.Model) float64 {
	scorer, set := score.New(score.Options{}), h.reader.set
	var predicted []string
	for i, path := range m.Predict(h.data) {
		for layer := range set.outer {
			if gold, whole := h.reader.gold(h.answers[i], layer); whole {
				predicted = set.appendShown(predicted[:0], layer, path)
				_ = scorer.Add(nil, gold, predicted) // the lengths agree
			}
		}
	}
	if set.scheme == corpus.None {
		return scorer.Report().Accuracy
	}
	return scorer.Report().F1
}
