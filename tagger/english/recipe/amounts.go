package main

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// productions make dates, times and amounts, of which the corpora have too few.
var productions = func() grammar {
	m := grammar{}
	for name, choices := range map[string]string{
		"DATE": `{weekday}, {month} {day}, {year}|{weekday}, {month} {day}|{weekday}, {day} {month} {year}|{weekday} {day} {month}|{month} {day}, {year}|
			{day} {month} {year}|{month} {day}|{day} {month}|{month} {nth}|{month} {nth}, {year}|{nth} {month} {year}|the {nth} of {month}|{month} {year}|
			{year}-{mm}-{dd}|{year}-{mm}-{dd}|{mm}/{dd}/{year}|{dd}/{mm}/{year}|{digit}/{day}/##|{dd}.{mm}.{year}|{dd}-{mon}-{year}|{year}/{mm}/{dd}|
			{mon}. {day}, {year}|{day} {mon} {year}|{mon} {day}|{wkd}, {day} {mon} {year}|{month} {day}–{day}|Q{quarter} {year}|next {weekday}|last {weekday}|
			the day after tomorrow|the day before yesterday|{count} days from now|{spelt} weeks from now`,
		"TIME": `{clock}|{clock}|{clock} {zone}|{clock} {zone}|{clock} local time|{hh}:{minute}|{hh}:{minute} {zone}|{hh}:{minute}:{minute}|{hh}{minute} UTC|
			{hour} o'clock|noon|midnight|{hour}:{minute}`,
		"MONEY": `{sign}{sum}|{sign}{sum}|{sign}{number} {scale}|{sign}{number}{short}|{code} {sum}|{code} {number} {scale}|{sum} {code}|{sum} {currency}|
			{number} {scale} {currency}|{spelt} {currency}|{sum} €|{count} cents`,
		"PERCENT":  `{number}%|{number}%|{number} %|{number} percent|{number} per cent|{spelt} percent|{spelt} per cent`,
		"QUANTITY": `{number} {unit}|{number} {unit}|{number} {symbol}|{number} {symbol}|{spelt} {unit}|{thousands} {unit}|{number}{metric}`,
		"span": `{count} {period}|{spelt} {period}|{hedge} {spelt} {period}|an hour|half an hour|a few {period}|several {period}|a couple of hours|
			the next few hours|the first {spelt} {period}|the last {spelt} {period}|{count} to {count} {period}|{spelt} {period} later|an hour later|hours`,
		"daypart": `this morning|this afternoon|this evening|last night|tonight|that night|that evening|the next morning|the following morning`,
		"counted": `{spelt} {things}|{spelt} {things}|{count} {things}|{digit}## {things}|{thousands} {things}|{spelt} new {things}|{count} more {things}`,
		"things":  `people|cases|deaths|men|workers|students|soldiers|companies|jobs|stores|arrests|of them|other countries`,
		"hedge":   `about|around|nearly|over|more than|at least|roughly|approximately|up to|less than|almost`,

		"weekday": `Monday|Tuesday|Wednesday|Thursday|Friday|Saturday|Sunday`,
		"wkd":     `Mon|Tue|Wed|Thu|Fri|Sat|Sun`,
		"month":   `January|February|March|April|May|June|July|August|September|October|November|December`,
		"mon":     `Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sep|Sept|Oct|Nov|Dec`,
		"year":    `19##|200#|201#|202#`, "mm": `0{digit}|11|12`, "dd": `0{digit}|1#|2#`, "day": `{digit}|1#|2#`, "quarter": `1|2|3|4`,
		"nth":   `1st|2nd|3rd|4th|9th|1#th|21st|22nd|23rd|28th|first|third|twelfth|twenty-second`,
		"clock": `{hour}:{minute} {half}|{hour}:{minute} {half}|{hour} {half}|{hour}pm|{hour}am|{hour}:{minute}pm|{hour}.{minute}am`,
		"hour":  `{digit}|{digit}|10|11|12`, "hh": `0#|1#|21`, "minute": `00|30|15|4#|2#`, "half": `a.m.|p.m.|am|pm|AM|PM`,
		"zone":   `UTC|GMT|EST|EDT|PST|PDT|CET|CST|BST|ET|PT|AEST|IST`,
		"period": `minutes|hours|seconds`,

		"digit": `1|2|3|4|5|6|7|8|9`, "count": `{digit}#|{digit}`, "thousands": `{count},###|{count},#00|{digit}##,000`,
		"number": `{count}|{count}|{digit}##|{count}.#|0.##`, "sum": `{number}|{thousands}|{count}.##|{thousands}.##|{digit}###`,
		"spelt": `two|three|four|five|six|eight|ten|twelve|fifteen|twenty|forty|fifty|two hundred`,
		"sign":  `$|$|€|€|£|£|¥|₹|US$|A$|C$`, "code": `USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|Rs.`, "scale": `million|billion|trillion`, "short": `k|K|m|M|bn|B`,
		"currency": `dollars|euros|pounds|yen|rupees|francs|yuan|pesos|US dollars`,
		"unit": `miles|kilometres|kilometers|metres|meters|feet|inches|yards|acres|hectares|square feet|square miles|square metres|kilograms|grams|tons|tonnes|
			ounces|litres|liters|gallons|barrels|miles per hour|kilometers per hour|degrees Celsius|degrees|megawatts|milligrams|centimetres`,
		"symbol": `{metric}|{metric}|mi|ft|lb|lbs|oz|mph|kph|km/h|MW|kWh|GB|°C|°F|sq ft`, "metric": `km|kg|mg|cm|mm|ml|g`,
	} {
		for choice := range strings.SplitSeq(choices, "|") {
			m[name] = append(m[name], strings.TrimSpace(choice))
		}
	}
	return m
}()

// A generator makes phrases from the productions, and splits them as text will be split.
type generator struct {
	random    *rand.Rand
	tokenizer *tokenize.Tokenizer
}

func (g generator) expand(form string) string { return joined(productions.expand(g.random, form)) }

// generate returns a phrase that is one span of a type, or no span if that is outside.
func (g generator) generate(typ, form string) phrase {
	var words []string
	for _, s := range g.tokenizer.Split("of " + g.expand(form) + " and") {
		for _, word := range s.Words {
			words = append(words, word.Text)
		}
	}
	words = words[1 : len(words)-1]
	if typ == outside {
		return phrase{words, slices.Repeat([]string{outside}, len(words))}
	}
	return phrase{words, spanLabels(typ, len(words))}
}

// vary returns another phrase that fits where a span stands, or the span as it is.
func (g generator) vary(s *corpus.Sentence, span corpus.Span) phrase {
	old := phrase{s.Words()[span.Start:span.End], spanLabels(span.Type, span.End-span.Start)}
	before := ""
	if span.Start > 0 {
		before = strings.ToLower(s.Words()[span.Start-1])
	}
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
	g := generator{rand.New(rand.NewPCG(5, 5)), tokenizer}
	carriers := slices.DeleteFunc(slices.Clone(sentences), func(s *corpus.Sentence) bool { return s.Len() > longest || len(spansIn(s)) == 0 })
	for range copies {
		s := pick(g.random, carriers...)
		copied := rewrite(s, func(span corpus.Span) phrase { return g.vary(s, span) })
		if g.random.IntN(10) == 0 {
			typ := pick(g.random, "DATE", "DATE", "DATE", "TIME", "MONEY", "QUANTITY")
			p := concat(g.generate(outside, pick(g.random, fieldNames[typ]...)), g.generate(typ, "{"+typ+"}"))
			if typ == "DATE" && g.random.IntN(2) == 0 {
				p = concat(p, g.generate("TIME", "{TIME}"))
			}
			copied = labelled(p.words, weight, corpus.Layer{Name: "extra", Labels: p.labels})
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
