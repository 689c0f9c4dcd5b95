package tagger

import (
	"context"
	"iter"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger/internal/corpora"
	"github.com/chaintag/chaintag/tagger/internal/train"
)

// Train learns a tagger from labelled sentences. If the context ends first, it
// may return the tagger so far along with the context's error.
func Train(ctx context.Context, sentences []*corpus.Sentence, o TrainOptions) (*Tagger, error) {
	tr, err := NewTrainer(ctx, sentences, o)
	if err != nil {
		return nil, err
	}
	return tr.Train(ctx)
}

// A Trainer holds sentences whose attributes have been extracted, so that
// several settings can be tried on them before training.
type Trainer struct{ trainer *train.Trainer }

// NewTrainer checks the sentences and extracts their attributes.
func NewTrainer(ctx context.Context, sentences []*corpus.Sentence, o TrainOptions) (*Trainer, error) {
	return NewTrainerFrom(ctx, corpora.Of(sentences), o)
}

// NewTrainerFrom is like [NewTrainer] for a corpus that need not fit in memory;
// see TrainOptions.MemoryLimit. It ranges over the sentences more than once, so
// they must be the same each time, as those of [corpus.Sentences] are.
func NewTrainerFrom(ctx context.Context, sentences iter.Seq2[*corpus.Sentence, error], o TrainOptions) (*Trainer, error) {
	trainer, err := train.New(ctx, sentences, o.internal())
	if err != nil {
		return nil, err
	}
	return &Trainer{trainer}, nil
}

// Description says what will be trained first, with every default filled in.
func (tr *Trainer) Description() Description { return tr.trainer.Description() }

// A Trial is how well one choice of penalties did on held-out sentences. Its fields are
//
//	C1, C2 float64
//	Folds  []float64 // F1 if the labels mark spans, and else accuracy
//	Score  float64   // their mean
type Trial = train.Trial

// Search tries each c1 with each c2, and makes the best pair the one that Train
// uses. An empty list means the current value. With folds of 2 or more it
// cross-validates, holding out runs of neighbouring sentences so that documents
// seldom leak; with 0 it scores on TrainOptions.Dev. After an error it returns
// the trials so far, and the best of those counts.
func (tr *Trainer) Search(ctx context.Context, c1s, c2s []float64, folds int) ([]Trial, error) {
	return tr.trainer.Search(ctx, c1s, c2s, folds)
}

// Train learns the tagger, as the function [Train] does. It uses up the trainer.
func (tr *Trainer) Train(ctx context.Context) (*Tagger, error) { return wrapped(tr.trainer.Train(ctx)) }
