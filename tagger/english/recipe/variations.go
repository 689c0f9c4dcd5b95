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
// must learn more from their context.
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
				seen[key] = true
				pool[k] = append(pool[k], name)
			}
		}
	}
	for _, s := range sentences {
		copied := rewrite(s, func(span corpus.Span) phrase {
			return phraseOf(span.Type, pick(random, pool[kindOf(s.Words(), span)]...)...)
		})
		copied.NewDocument = s.NewDocument
		swapped = append(swapped, copied)
	}
	return swapped
}
