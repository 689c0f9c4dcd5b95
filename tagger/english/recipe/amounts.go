package main

import (
	_ "embed"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

//go:embed amounts.grammar
var amountRules string

// generate returns a phrase that is one span of a type, or no span if that is outside.
func (g generator) generate(typ, form string) phrase {
	var words []string
	for _, s := range g.tokenizer.Split("of " + joined(g.expand(form)) + " and") {
		for _, word := range s.Words {
			words = append(words, word.Text)
		}
	}
	return phraseOf(typ, words[1:len(words)-1]...)
}

// vary returns another phrase that fits where a span stands, or the span as it is.
func (g generator) vary(s *corpus.Sentence, span corpus.Span) phrase {
	old := phraseOf(span.Type, s.Words()[span.Start:span.End]...)
	before := strings.ToLower(wordAt(s.Words(), span.Start-1))
	isDay := slices.ContainsFunc(old.words, func(word string) bool { return calendar[word] })
	isDate := span.Type == "DATE"
	isBareDay := len(old.words) == 1 && isDay && before != "in" && before != "on"
	percentile := g.random.IntN(100)
	switch {
	case isDate && isDay && before == "on" && percentile < 30:
		return concat(g.generate("DATE", "{DATE}"), g.generate(outside, pick(g.random, "at", "at", ", at", "from", "until")), g.generate("TIME", "{TIME}"))
	case isDate && (old.words[0] == "yesterday" || isBareDay && percentile < 30):
		alone := g.generate("TIME", "{daypart}")
		afterDay := g.generate("TIME", pick(g.random, "morning", "afternoon", "evening", "night"))
		return pick(g.random, alone, concat(old, afterDay))
	case isDate && percentile >= 85: // so that a date does not run on
		return concat(old, g.generate(outside, "{counted}"))
	case isDate && isDay:
		return g.generate("DATE", "{DATE}")
	case isDate && (before == "for" || before == "within" || before == "after") && percentile < 40:
		return g.generate("TIME", "{span}")
	case span.Type == "TIME" && before == "at":
		return g.generate("TIME", "{TIME}")
	case span.Type == "QUANTITY" && percentile < 30:
		return concat(g.generate("QUANTITY", "{QUANTITY}"), g.generate(outside, "("), g.generate("QUANTITY", "{number} {symbol}"), g.generate(outside, ")"))
	case span.Type == "MONEY" || span.Type == "PERCENT" || span.Type == "QUANTITY":
		typ := pick(g.random, span.Type, span.Type, "QUANTITY")
		return g.generate(typ, pick(g.random, "", "", "", "{hedge} ")+"{"+typ+"}")
	}
	return old
}

// withOtherAmounts returns so many copies of short sentences, with their dates,
// times and amounts written in other ways. A few are only a label and a value.
func withOtherAmounts(sentences []*corpus.Sentence, tokenizer *tokenize.Tokenizer, copies int, weight float64) (varied []*corpus.Sentence) {
	const longest = 28
	g := generator{parseGrammar(amountRules), rand.New(rand.NewPCG(5, 5)), tokenizer}
	carriers := keep(sentences, func(s *corpus.Sentence) bool { return s.Len() <= longest && len(spansIn(s)) > 0 })
	for range copies {
		s := pick(g.random, carriers...)
		copied := rewrite(s, func(span corpus.Span) phrase { return g.vary(s, span) })
		if g.random.IntN(10) == 0 {
			typ := pick(g.random, "DATE", "DATE", "DATE", "TIME", "MONEY", "QUANTITY")
			p := concat(g.generate(outside, pick(g.random, fieldNames[typ]...)), g.generate(typ, "{"+typ+"}"))
			if typ == "DATE" && g.random.IntN(2) == 0 {
				p = concat(p, g.generate("TIME", "{TIME}"))
			}
			copied = p.sentence("extra", weight)
		}
		if !slices.Equal(copied.Words(), s.Words()) {
			copied.Weight = weight
			varied = append(varied, copied)
		}
	}
	return varied
}

var fieldNames = map[string][]string{
	"DATE":     {"", "", "", "Date:", "Sent:", "Due", "Dated", "DOB:", "Born"},
	"TIME":     {"", "Time:", "Starts"},
	"QUANTITY": {"Weight:", "weight", "Length:", "Dose:"},
	"MONEY":    {"", "Total:", "Amount due:", "Price:", "Balance"},
}
