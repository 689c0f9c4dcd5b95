package main

import (
	"slices"

	"github.com/chaintag/chaintag/corpus"
)

// A phrase is words and their labels.
type phrase struct{ words, labels []string }

// phraseOf returns words that are one span of a type, or no span if that is outside.
func phraseOf(typ string, words ...string) phrase {
	if typ == outside {
		return phrase{words, allOutside(len(words))}
	}
	return phrase{words, spanLabels(typ, len(words))}
}

// excerpt returns the words of a sentence from start up to end.
func excerpt(s *corpus.Sentence, start, end int) phrase {
	return phrase{s.Words()[start:end], labelsOf(s)[start:end]}
}

func concat(phrases ...phrase) (all phrase) {
	for _, p := range phrases {
		all.words, all.labels = append(all.words, p.words...), append(all.labels, p.labels...)
	}
	return all
}

// sentence returns the phrase as a sentence to train a layer on.
func (p phrase) sentence(layer string, weight float64) *corpus.Sentence {
	return labelled(p.words, weight, corpus.Layer{Name: layer, Labels: p.labels})
}

// rewrite returns a copy of a sentence with another phrase for each span.
func rewrite(s *corpus.Sentence, replace func(corpus.Span) phrase) *corpus.Sentence {
	var copied phrase
	done := 0
	for _, span := range spansIn(s) {
		copied = concat(copied, excerpt(s, done, span.Start), replace(span))
		done = span.End
	}
	return concat(copied, excerpt(s, done, s.Len())).sentence(layersOf(s)[0].Name, s.Weight)
}

// spanLabels returns the labels of a span of n words.
func spanLabels(typ string, n int) []string {
	return corpus.IOB2.Encode([]corpus.Span{{Type: typ, End: n}}, n)
}

func allOutside(n int) []string { return slices.Repeat([]string{outside}, n) }

func hasLabel(labels []string) bool {
	return slices.ContainsFunc(labels, func(label string) bool { return label != outside })
}

// labelsOf returns the first layer of a sentence from labelled.
func labelsOf(s *corpus.Sentence) []string { return s.Columns[1] }

func spansIn(s *corpus.Sentence) []corpus.Span { return corpus.AppendSpans(nil, labelsOf(s)) }

// wordAt returns "" outside the sentence.
func wordAt(words []string, t int) string {
	if t < 0 || t >= len(words) {
		return ""
	}
	return words[t]
}
