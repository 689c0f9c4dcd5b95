// Package train learns pipelines from labelled sentences.
package train

import (
	"context"
	"errors"
	"fmt"

	"github.com/chaintag/chaintag/tagger/internal/corpora"
	"github.com/chaintag/chaintag/tagger/internal/pipeline"
	"github.com/chaintag/chaintag/tagger/internal/stage"
)

// A Trainer learns a CRF, or feats and lemma, or first the one and then the others.
type Trainer struct {
	options    Options
	crf        *crfTrainer
	morphology *morphologyTrainer
	usedUp     bool
}

// New checks the sentences and extracts their attributes. It ranges over them more than once.
func New(ctx context.Context, sentences corpora.Sentences, o Options) (tr *Trainer, err error) {
	sentences, tr = corpora.Valid(sentences), &Trainer{options: o}
	tr.morphology = splitOffMorphology(&tr.options)
	if m := tr.morphology; m != nil {
		if err := m.read(ctx, sentences, &tr.options); err != nil {
			return nil, err
		}
		if m.pretrained != nil {
			tr.options.usePretrained()
			return tr, nil
		}
	}
	tr.crf, err = newCRFTrainer(ctx, sentences, &tr.options)
	if err != nil {
		return nil, err
	}
	return tr, nil
}

// Description says what will be trained first.
func (tr *Trainer) Description() stage.Description {
	if tr.crf == nil {
		return tr.morphology.describe(tr.morphology.layers[0], &tr.options)
	}
	return tr.crf.description.Clone()
}

var errUsedUp = errors.New("this trainer has trained already; make a new one")

// Search tries each c1 with each c2.
func (tr *Trainer) Search(ctx context.Context, c1s, c2s []float64, folds int) ([]Trial, error) {
	switch {
	case tr.usedUp:
		return nil, errUsedUp
	case tr.crf == nil:
		return nil, fmt.Errorf("%s has no penalties to search, and is not cross-validated; score it on a file of its own", tr.morphology.layers[0])
	}
	return tr.crf.search(ctx, c1s, c2s, folds)
}

// Train uses up the trainer. If the context ends, it may return the pipeline so far with that error.
func (tr *Trainer) Train(ctx context.Context) (*pipeline.Pipeline, error) {
	if tr.usedUp {
		return nil, errUsedUp
	}
	tr.usedUp = true
	if tr.crf == nil {
		return tr.morphology.addTo(ctx, tr.morphology.pretrainedPipeline(&tr.options), &tr.options)
	}
	p, err := tr.crf.train(ctx)
	if err != nil || tr.morphology == nil {
		return p, err
	}
	return tr.morphology.addTo(ctx, p, &tr.options)
}
