package train

import (
	"context"
	"slices"
)

// This file chooses how far adapting may move a model.

// adaptingC2s are the values of c2 that adapting tries, the most cautious first.
var adaptingC2s = []float64{100, 25, 6, 1.5}

// roughTolerance is enough for a model that is only scored.
const roughTolerance = 0.02

// minImprovement is how much better a bolder change must score than a more cautious one.
const minImprovement = 0.003

// forgettingCost is what a loss of agreement with the base takes from the score of a change.
const forgettingCost = 0.25

// chooseC2 scores the base on held-out sentences, and then each c2, unless one is given.
func (tr *crfTrainer) chooseC2(ctx context.Context) error {
	d := &tr.description
	a := d.Adapted
	folds, err := tr.adaptationFolds()
	if err != nil || folds == nil {
		return err
	}
	before := tr.reader.newScorer()
	for _, held := range folds {
		held.addTo(before, tr.prior.base)
		a.HeldOut += len(held.gold)
	}
	a.Before, a.After = before.score(), -1
	candidates := adaptingC2s
	switch {
	case tr.options.C2 != nil:
		candidates = []float64{d.C2}
	case len(a.Added) > 0 || len(tr.options.Bias) > 0 || tr.options.Temperature != 0: // a change was asked for
		candidates = adaptingC2s[1:]
	default:
		a.After, a.Unchanged = a.Before, true
	}
	kept := 0.0 // the agreement of the best change so far; the first need only beat the base
	for _, c2 := range candidates {
		score, agreement, err := tr.scoreC2(ctx, c2, folds)
		if err != nil {
			return err
		}
		gain := score - a.After - forgettingCost*max(kept-agreement, 0)
		if gain < 0 {
			break
		}
		if gain > minImprovement {
			a.After, a.Unchanged, d.C2, kept = score, false, c2, agreement
		}
	}
	return nil
}

func (tr *crfTrainer) scoreC2(ctx context.Context, c2 float64, folds []*heldOut) (score, agreement float64, err error) {
	o, pooled := tr.crfOptions(Searching), tr.reader.newScorer()
	o.C2, o.Tolerance = c2, max(o.Tolerance, roughTolerance)
	for _, held := range folds {
		m, err := tr.trainWithout(ctx, held, o)
		if err != nil {
			return 0, 0, err
		}
		held.addTo(pooled, m)
		agreement += tr.agreementOf(m) / float64(len(folds))
	}
	return pooled.score(), agreement, nil
}

// adaptationFolds holds out Options.Dev, or else as many folds as it takes
// to score on enough sentences. It leaves out those that cannot be scored.
func (tr *crfTrainer) adaptationFolds() (folds []*heldOut, err error) {
	const count, enough = 3, 300
	n, splits := tr.description.Sentences, tr.splits(0)
	if tr.devSentences == 0 && n >= count {
		splits = tr.splits(count)[:min(count, (enough*count+n-1)/n)]
	}
	for _, isHeld := range splits {
		held, err := tr.holdOut(isHeld)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(held.gold, tr.reader.canScore) {
			folds = append(folds, held)
		}
	}
	return folds, nil
}
