package tagger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/corpora"
)

// An overview is what a first pass over a corpus finds out, in bounded memory.
type overview struct {
	sample      []*corpus.Sentence // has every label
	sentences   int
	inDocuments bool // whether any sentences are read together

	// These are of the sentences that show how they were written.
	written       int
	treebank      []*corpus.Sentence // the first of them
	treebankWords int
	unwritten     *corpus.Sentence // the first of the others
}

// maxTreebankWords is as much as a tokenizer learns from.
const maxTreebankWords = 500_000

// lookOver reads a corpus whose labels are in the given columns.
func lookOver(ctx context.Context, sentences corpora.Sentences, columns []string, keepTreebank bool) (*overview, error) {
	v, sample := new(overview), corpora.NewSample(slices.DeleteFunc(slices.Clone(columns), isAbsent)...)
	for document, err := range corpora.Groups(sentences, corpus.Documents) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		v.inDocuments = v.inDocuments || len(document) > 1
		for _, s := range document {
			sample.Add(s)
			v.sentences++
			if keepTreebank {
				v.noteText(s)
			}
		}
	}
	if v.sentences == 0 {
		return nil, errors.New("there are no sentences to train on")
	}
	v.sample = sample.Sentences()
	return v, nil
}

// usable leaves out the empty sentences of a corpus, and fails at a malformed one.
func usable(sentences corpora.Sentences) corpora.Sentences {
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

func (v *overview) noteText(s *corpus.Sentence) {
	if s.Attributes != nil || !slices.ContainsFunc(s.Comments, func(c string) bool { return strings.HasPrefix(c, "# text =") }) {
		v.unwritten = cmp.Or(v.unwritten, s)
		return
	}
	v.written++
	if v.treebankWords < maxTreebankWords {
		v.treebank = append(v.treebank, s.WithLayers())
		v.treebankWords += s.Len()
	}
}

// chooseTreebank returns the sentences for a tokenizer to learn from, if most
// show how they were written, and a warning if only some do.
func (v *overview) chooseTreebank() (treebank []*corpus.Sentence, warning error) {
	switch {
	case v.written == 0 || v.unwritten == nil:
		return v.treebank, nil
	case 2*v.written >= v.sentences:
		return v.treebank, locate(v.unwritten, fmt.Errorf(`there is no "# text" here, so the tokenizer learns from the %d of %d sentences that have one`, v.written, v.sentences))
	}
	return nil, locate(v.unwritten, fmt.Errorf(`there is no "# text" here, and only %d of %d sentences have one, so no tokenizer is learnt`, v.written, v.sentences))
}
