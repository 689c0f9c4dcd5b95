// Package corpora works on corpora that are read a sentence at a time.
package corpora

import (
	"iter"

	"github.com/chaintag/chaintag/corpus"
)

// Sentences yields those of a corpus, or an error.
type Sentences = iter.Seq2[*corpus.Sentence, error]

// Of returns a corpus that is in memory.
func Of(sentences []*corpus.Sentence) Sentences {
	return func(yield func(*corpus.Sentence, error) bool) {
		for _, s := range sentences {
			if !yield(s, nil) {
				return
			}
		}
	}
}

// Groups yields the runs that group makes of the sentences before the first
// error, and then that error.
func Groups(sentences Sentences, group func(iter.Seq[*corpus.Sentence]) iter.Seq[[]*corpus.Sentence]) iter.Seq2[[]*corpus.Sentence, error] {
	return func(yield func([]*corpus.Sentence, error) bool) {
		var failure error
		untilFailure := func(yield func(*corpus.Sentence) bool) {
			for s, err := range sentences {
				failure = err
				if err != nil || !yield(s) {
					return
				}
			}
		}
		for run := range group(untilFailure) {
			if !yield(run, nil) {
				return
			}
		}
		if failure != nil {
			yield(nil, failure)
		}
	}
}
