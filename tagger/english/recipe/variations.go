package main

import (
	"math/rand/v2"
	"strings"

	"github.com/chaintag/chaintag/corpus"
)

// variations returns more to learn names from: the sentences run together, and
// with other names in them.
func variations(sentences []*corpus.Sentence) []*corpus.Sentence {
	const rounds, swappedWeight, runOnWeight = 2, 0.15, 0.35
	all := runOns(sentences)
	add := func(copies []*corpus.Sentence, weight float64) {
		for _, s := range copies {
			if len(spansIn(s)) > 0 {
				s.Weight, s.NewDocument = s.Weight*weight, true
				all = append(all, s)
			}
		}
	}
	random := rand.New(rand.NewPCG(3, 3))
	for range rounds {
		swapped := swapNames(sentences, random)
		add(runOns(swapped), runOnWeight)
		add(swapped, swappedWeight)
	}
	return all
}

// swapNames returns a copy of each sentence in which every name is another of
// its kind from the corpus. Rare names come as often as common ones, so a model
// must learn more from their company.
func swapNames(sentences []*corpus.Sentence, random *rand.Rand) (swapped []*corpus.Sentence) {
	type kind struct {
		typ           string
		single, small bool
	}
	kindOf := func(words []string, span corpus.Span) kind {
		return kind{span.Type, span.End-span.Start == 1, !isCapitalised(words[span.Start])}
	}
	pool, seen := map[kind][][]string{}, map[string]bool{}
	for _, s := range sentences {
		for _, span := range spansIn(s) {
			k, name := kindOf(s.Words(), span), s.Words()[span.Start:span.End]
			if key := span.Type + strings.Join(name, " "); !seen[key] {
				pool[k], seen[key] = append(pool[k], name), true
			}
		}
	}
	for _, s := range sentences {
		copied := rewrite(s, func(span corpus.Span) phrase {
			words := pick(random, pool[kindOf(s.Words(), span)]...)
			return phrase{words, spanning(span.Type, len(words))}
		})
		copied.NewDocument = s.NewDocument
		swapped = append(swapped, copied)
	}
	return swapped
}

// A phrase is words and their labels.
type phrase struct{ words, labels []string }

func joined(phrases ...phrase) (all phrase) {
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
		copied = joined(copied, phrase{s.Words()[done:span.Start], layer.Labels[done:span.Start]}, replace(span))
		done = span.End
	}
	copied = joined(copied, phrase{s.Words()[done:], layer.Labels[done:]})
	return labelled(copied.words, s.Weight, corpus.Layer{Name: layer.Name, Labels: copied.labels})
}

// spanning returns the labels of a span of n words.
func spanning(typ string, n int) []string {
	return corpus.IOB2.Encode([]corpus.Span{{Type: typ, End: n}}, n)
}

func spansIn(s *corpus.Sentence) []corpus.Span { return corpus.AppendSpans(nil, layersOf(s)[0].Labels) }
