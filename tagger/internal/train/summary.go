package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger/internal/corpora"
	"github.com/chaintag/chaintag/tagger/internal/doc"
)

// A corpusSummary is what a first pass over a corpus finds out, in bounded memory.
type corpusSummary struct {
	sample      []*corpus.Sentence // has every label
	sentences   int
	inDocuments bool // whether any sentences are read together

	// These are of the sentences that show how they were written.
	withText         int
	treebank         []*corpus.Sentence // the first of them
	treebankWords    int
	firstWithoutText *corpus.Sentence // the first of the others
}

// maxTreebankWords is as much as a tokenizer learns from.
const maxTreebankWords = 500_000

// summarise reads a corpus whose labels are in the given columns.
func summarise(ctx context.Context, sentences corpora.Sentences, columns []string, keepTreebank bool) (*corpusSummary, error) {
	summary, sample := new(corpusSummary), corpus.NewSample(slices.DeleteFunc(slices.Clone(columns), isAbsent)...)
	for document, err := range corpora.Groups(sentences, corpus.Documents) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		summary.inDocuments = summary.inDocuments || len(document) > 1
		for _, s := range document {
			sample.Add(s)
			summary.sentences++
			if keepTreebank {
				summary.addToTreebank(s)
			}
		}
	}
	if summary.sentences == 0 {
		return nil, errors.New("there are no sentences to train on")
	}
	summary.sample = sample.Sentences()
	return summary, nil
}

func (summary *corpusSummary) addToTreebank(s *corpus.Sentence) {
	if s.Attributes != nil || !slices.ContainsFunc(s.Comments, func(c string) bool { return strings.HasPrefix(c, "# text =") }) {
		summary.firstWithoutText = cmp.Or(summary.firstWithoutText, s)
		return
	}
	summary.withText++
	if summary.treebankWords < maxTreebankWords {
		summary.treebank = append(summary.treebank, s.WithLayers())
		summary.treebankWords += s.Len()
	}
}

// chooseTreebank returns the sentences for a tokenizer to learn from, if most
// show how they were written, and a warning if only some do.
func (summary *corpusSummary) chooseTreebank() (treebank []*corpus.Sentence, warning error) {
	switch {
	case summary.withText == 0 || summary.firstWithoutText == nil:
		return summary.treebank, nil
	case 2*summary.withText >= summary.sentences:
		return summary.treebank, doc.ErrorAt(summary.firstWithoutText, fmt.Errorf(`there is no "# text" here, so the tokenizer learns from the %d of %d sentences that have one`, summary.withText, summary.sentences))
	}
	return nil, doc.ErrorAt(summary.firstWithoutText, fmt.Errorf(`there is no "# text" here, and only %d of %d sentences have one, so no tokenizer is learnt`, summary.withText, summary.sentences))
}
