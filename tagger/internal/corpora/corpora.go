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

// Valid leaves out the empty sentences of a corpus, and fails at a malformed one.
func Valid(sentences Sentences) Sentences {
	return func(yield func(*corpus.Sentence, error) bool) {
		for s, err := range sentences {
			if err == nil {
				err = s.Validate()
			}
			if (err != nil || s.Len() > 0) && !yield(s, err) {
				return
			}
		}
	}
}

// Collect returns all the sentences, or the first error.
func Collect(sentences Sentences) (all []*corpus.Sentence, err error) {
	for s, err := range sentences {
		if err != nil {
			return nil, err
		}
		all = append(all, s)
	}
	return all, nil
}
