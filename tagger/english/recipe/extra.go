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
func readSilver(data folder) (datasets []dataset, err error) {
	for _, from := range silverSources {
		var splits [2][]*corpus.Sentence
		for i, files := range []string{from.files, from.heldOut} {
			examples, err := data.examples(files, from.read)
			if err != nil {
				return nil, err
			}
			for _, e := range examples {
				s := labelled(e.words, from.weight, corpus.Layer{Name: "extra", Labels: extraLabels(e)})
				s.NewDocument = e.opensDocument
				splits[i] = append(splits[i], s)
			}
		}
		datasets = append(datasets, dataset{from.name, splits[0], splits[1]})
	}
	return datasets, nil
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
	labels := slices.Repeat([]string{outside}, len(e.words))
	for _, span := range e.spans {
		if span.Type == "MONEY" && span.Start > 0 && currencySigns[e.words[span.Start-1]] {
			span.Start--
		}
		if span.Type == "MONEY" && span.Start > 0 && e.words[span.Start] == "$" && dollarKinds[e.words[span.Start-1]] {
			span.Start--
		}
		if span.Type == "MONEY" && span.End < len(e.words) && multipliers[strings.ToLower(e.words[span.End])] {
			span.End++
		}
		if span.Type == "TIME" && span.End < len(e.words) && halvesOfDay[strings.ToLower(e.words[span.End])] {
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
func readLawsAndLanguages(data folder, draft *tagger.Tagger, weight float64) (fewNERD dataset, err error) {
	const longest = 35
	examples, err := data.examples("fewnerd/*.gz", readWordsAndLabels)
	if err != nil {
		return fewNERD, err
	}
	for _, e := range examples {
		if len(e.words) > longest || !slices.ContainsFunc(e.spans, func(span corpus.Span) bool { return fewNERDTypes[span.Type] != "" }) {
			continue
		}
		guess, err := draft.TagWords(e.words...)
		if err != nil {
			return fewNERD, err
		}
		labels := fewNERDLabels(e, guess.Entities)
		fewNERD.train = append(fewNERD.train, labelled(e.words, weight, corpus.Layer{Name: "extra", Labels: labels}))
	}
	return fewNERD, nil
}

func fewNERDLabels(e example, guesses []tagger.Entity) []string {
	const otherName = "name"
	labels := slices.Repeat([]string{outside}, len(e.words))
	for _, span := range e.spans {
		span.Type = cmp.Or(fewNERDTypes[span.Type], otherName)
		if span.Type == "LAW" && span.Start > 0 && strings.EqualFold(e.words[span.Start-1], "the") {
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
