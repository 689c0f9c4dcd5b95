package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
)

// The types of the layer "extra": those of OntoNotes that its CRF learns, and those that have patterns.
// Where a type has both, the CRF finds what its form alone does not show.
var (
	extraTypes   = strings.Fields("DATE TIME MONEY PERCENT QUANTITY NORP LANGUAGE LAW")
	patternTypes = strings.Fields("EMAIL URL PHONE IP CARD IBAN DATE TIME MONEY PERCENT")
)

// silverSources are labelled by a model, with all of extraTypes.
var silverSources = []source{
	{name: "voa", files: "silver/voa.conll.gz", read: readWordsAndLabels, weight: 1},
	{name: "wikipedia", files: "silver/wikipedia.conll.gz", read: readWordsAndLabels, weight: 1},
	{name: "web", files: "silver/ewt-train.conll.gz", heldOut: "silver/ewt-dev.conll.gz", read: readWordsAndLabels, weight: 1},
	{name: "news", heldOut: "silver/wikinews.conll.gz", read: readEarlyNews, weight: 2},
}

// readSilver returns the corpora of dates, amounts and so on.
func readSilver(data folder) ([]dataset, error) {
	return readDatasets(silverSources, func(from source, files string) (sentences []*corpus.Sentence, err error) {
		examples, err := data.examples(files, from.read)
		for _, e := range examples {
			s := phrase{e.words, extraLabels(e)}.sentence("extra", from.weight)
			s.NewDocument = e.opensDocument
			sentences = append(sentences, s)
		}
		return sentences, err
	})
}

var (
	currencySigns = setOf("$ £ € ¥ ₹ US$ C$ A$")
	dollarKinds   = setOf("US U.S. A AU C CA NZ HK")
	multipliers   = setOf("k m bn million billion")
	halvesOfDay   = setOf("am pm a.m. p.m.")
	partsOfDay    = setOf("morning afternoon evening night")
)

// extraLabels keeps the spans of extraTypes. Unlike OntoNotes, it never parts an
// amount from its currency sign, nor a time from its "pm". It marks the "night" of
// "Monday night", which the model that made the labels misses half the time.
func extraLabels(e example) []string {
	labels := allOutside(len(e.words))
	for _, span := range e.spans {
		if span.Type == "MONEY" && currencySigns[wordAt(e.words, span.Start-1)] {
			span.Start--
		}
		if span.Type == "MONEY" && e.words[span.Start] == "$" && dollarKinds[wordAt(e.words, span.Start-1)] {
			span.Start--
		}
		if span.Type == "MONEY" && multipliers[strings.ToLower(wordAt(e.words, span.End))] {
			span.End++
		}
		if span.Type == "TIME" && halvesOfDay[strings.ToLower(wordAt(e.words, span.End))] {
			span.End++
		}
		if slices.Contains(extraTypes, span.Type) {
			mark(labels, span)
		}
	}
	for t := 1; t < len(labels); t++ {
		if partsOfDay[e.words[t]] && strings.HasSuffix(e.words[t-1], "day") {
			mark(labels, corpus.Span{Type: "TIME", Start: t, End: t + 1})
		}
	}
	return labels
}

// fewNERDTypes maps the types of Few-NERD, which people labelled, to extraTypes.
var fewNERDTypes = map[string]string{"other_law": "LAW", "other_language": "LANGUAGE"}

// readLawsAndLanguages returns the sentences of Few-NERD that have laws or languages.
// A draft model labels the rest of each.
func readLawsAndLanguages(data folder, draft *tagger.Tagger, weight float64) (sentences []*corpus.Sentence, err error) {
	const longest = 35
	examples, err := data.examples("fewnerd/*.gz", readWordsAndLabels)
	if err != nil {
		return nil, err
	}
	for _, e := range examples {
		if len(e.words) > longest || !slices.ContainsFunc(e.spans, func(span corpus.Span) bool { return fewNERDTypes[span.Type] != "" }) {
			continue
		}
		guess, err := draft.TagWords(e.words...)
		if err != nil {
			return nil, err
		}
		sentences = append(sentences, phrase{e.words, fewNERDLabels(e, guess.Entities)}.sentence("extra", weight))
	}
	return sentences, nil
}

func fewNERDLabels(e example, guesses []tagger.Entity) []string {
	const otherName = "name"
	labels := allOutside(len(e.words))
	for _, span := range e.spans {
		span.Type = cmp.Or(fewNERDTypes[span.Type], otherName)
		if span.Type == "LAW" && strings.EqualFold(wordAt(e.words, span.Start-1), "the") {
			span.Start-- // as OntoNotes has it
		}
		mark(labels, span)
	}
	for _, guess := range guesses {
		mark(labels, corpus.Span{Type: guess.Type, Start: guess.FirstToken, End: guess.EndToken})
	}
	for t, label := range labels {
		if strings.HasSuffix(label, otherName) {
			labels[t] = outside
		}
	}
	return labels
}
