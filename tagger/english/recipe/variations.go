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
			if len(namesOf(s)) > 0 {
				s.Weight *= weight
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
		for _, span := range namesOf(s) {
			k, name := kindOf(s.Words(), span), s.Words()[span.Start:span.End]
			if key := span.Type + strings.Join(name, " "); !seen[key] {
				pool[k], seen[key] = append(pool[k], name), true
			}
		}
	}
	for _, s := range sentences {
		var words []string
		spans, done := namesOf(s), 0
		for i, span := range spans {
			others := pool[kindOf(s.Words(), span)]
			words, done = append(words, s.Words()[done:span.Start]...), span.End
			spans[i].Start = len(words)
			words = append(words, others[random.IntN(len(others))]...)
			spans[i].End = len(words)
		}
		words = append(words, s.Words()[done:]...)
		copied := labelled(words, s.Weight, corpus.Layer{Name: "ner", Labels: corpus.IOB2.Encode(spans, len(words))})
		copied.NewDocument = s.NewDocument
		swapped = append(swapped, copied)
	}
	return swapped
}

func namesOf(s *corpus.Sentence) []corpus.Span { return corpus.AppendSpans(nil, layersOf(s)[0].Labels) }
