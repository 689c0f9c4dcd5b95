package main

import (
	"slices"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/corpus/score"
	"github.com/chaintag/chaintag/tagger"
)

func goldLabels(s *corpus.Sentence) []string { return must(s.Column("")) }

// ofTypes drops the spans of other types. With no types it drops none.
func ofTypes(labels, types []string) []string {
	spans := slices.DeleteFunc(corpus.AppendSpans(nil, labels), func(span corpus.Span) bool {
		return len(types) > 0 && !slices.Contains(types, span.Type)
	})
	return corpus.IOB2.Encode(spans, len(labels))
}

// keeping returns the words of the sentences, with the spans of some types.
func keeping(sentences []*corpus.Sentence, types ...string) (kept []*corpus.Sentence) {
	for _, s := range sentences {
		labels := ofTypes(goldLabels(s), types)
		kept = append(kept, corpus.NewSentence(s.Words(), nil, corpus.Layer{Name: "ner", Labels: labels}))
	}
	return kept
}

// labelsBy returns the last layer of each sentence, which is tagged by itself.
func labelsBy(t *tagger.Tagger, sentences []*corpus.Sentence) (labels [][]string) {
	for _, s := range sentences {
		layers := must(t.Label(s))
		labels = append(labels, layers[len(layers)-1].Labels)
	}
	return labels
}

// inSentences cuts a run of labels to the lengths of the sentences.
func inSentences(all []string, sentences []*corpus.Sentence) (labels [][]string) {
	for _, s := range sentences {
		labels, all = append(labels, all[:s.Len()]), all[s.Len():]
	}
	return labels
}

// spanF1 is a percentage, on some types or else all.
func spanF1(gold []*corpus.Sentence, found [][]string, types ...string) float64 {
	scorer := score.New(score.Options{})
	for i, s := range gold {
		check(scorer.Add(nil, ofTypes(goldLabels(s), types), ofTypes(found[i], types)))
	}
	return 100 * scorer.Report().F1
}
