package main

import "github.com/chaintag/chaintag/corpus"

// A phrase is words and their labels.
type phrase struct{ words, labels []string }

func concat(phrases ...phrase) (all phrase) {
	for _, p := range phrases {
		all.words, all.labels = append(all.words, p.words...), append(all.labels, p.labels...)
	}
	return all
}

// rewrite returns a copy of a sentence with another phrase for each span.
func rewrite(s *corpus.Sentence, replace func(corpus.Span) phrase) *corpus.Sentence {
	var copied phrase
	layer, done := layersOf(s)[0], 0
	for _, span := range spansIn(s) {
		copied = concat(copied, phrase{s.Words()[done:span.Start], layer.Labels[done:span.Start]}, replace(span))
		done = span.End
	}
	copied = concat(copied, phrase{s.Words()[done:], layer.Labels[done:]})
	return labelled(copied.words, s.Weight, corpus.Layer{Name: layer.Name, Labels: copied.labels})
}

// spanLabels returns the labels of a span of n words.
func spanLabels(typ string, n int) []string {
	return corpus.IOB2.Encode([]corpus.Span{{Type: typ, End: n}}, n)
}

func spansIn(s *corpus.Sentence) []corpus.Span { return corpus.AppendSpans(nil, layersOf(s)[0].Labels) }
