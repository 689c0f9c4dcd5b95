package tagger

import (
	"context"
	"iter"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger/internal/review"
)

// SuggestOptions say what to suggest. The zero value means the defaults.
type SuggestOptions struct {
	// Count is how many sentences are wanted; default 100.
	Count int
	// Layer is the one to improve. It defaults to the last that was adapted, or
	// else the first that marks spans, or else the first.
	Layer string
	// Except are sentences that have been labelled already.
	Except []*corpus.Sentence
	// Progress is told now and then how many sentences have been read.
	Progress func(sentences int)
}

// Suggest picks the sentences that would teach the model most for the words to
// be read: those that it is unsure of, at different words. They come best first,
// each with the model's labels in one layer. Memory grows with Count, and not
// with the corpus.
func (t *Tagger) Suggest(ctx context.Context, sentences iter.Seq2[*corpus.Sentence, error], o SuggestOptions) ([]*corpus.Sentence, error) {
	return review.Suggest(ctx, t.pipeline, sentences, review.SuggestOptions(o))
}

// A Doubt is a place where a model disagrees with the labels of a corpus. Its fields are
//
//	File            string
//	Line            int
//	Sentence        *corpus.Sentence
//	Start, End      int // of Words in Sentence
//	Words           []string
//	Given, Expected []string // the corpus's labels, and the model's
//	Score           float64  // higher if the corpus is more likely to be wrong
type Doubt = review.Doubt

// Doubts returns the labels in a column that are most likely to be wrong, the
// likeliest first. The column is as for [corpus.Sentence.FindColumn], and is held
// against the layer of its name, or else the one with most of its labels. Types
// and labels that only one side has are passed over. A model hardly doubts the
// sentences that it learnt from; for those use [CrossCheck].
func (t *Tagger) Doubts(ctx context.Context, sentences []*corpus.Sentence, column string) ([]Doubt, error) {
	return review.Doubts(ctx, t.pipeline, sentences, column)
}

// CrossCheck is like [Tagger.Doubts] by cross-validation: each sentence is checked
// by a model that is trained on the other folds. They take sentences by turns, so
// that a name is held against its other mentions in the document. The column is
// the first of o.Labels.
func CrossCheck(ctx context.Context, sentences []*corpus.Sentence, folds int, o TrainOptions) ([]Doubt, error) {
	return review.CrossCheck(ctx, sentences, folds, o.internal())
}
