package main

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// forms is a grammar of the ways to write dates, times and amounts, of which
// the corpora have too few. A name in braces stands for one of its own forms,
// and # for a digit.
var forms = func() map[string][]string {
	m := map[string][]string{}
	for name, choices := range map[string]string{
		"DATE": `{weekday}, {month} {day}, {year}|{weekday}, {month} {day}|{weekday}, {day} {month} {year}|{weekday} {day} {month}|{month} {day}, {year}|
			{day} {month} {year}|{month} {day}|{day} {month}|{month} {nth}|{month} {nth}, {year}|{nth} {month} {year}|the {nth} of {month}|{month} {year}|
			{year}-{mm}-{dd}|{year}-{mm}-{dd}|{mm}/{dd}/{year}|{dd}/{mm}/{year}|{digit}/{day}/##|{dd}.{mm}.{year}|{dd}-{mon}-{year}|{year}/{mm}/{dd}|
			{mon}. {day}, {year}|{day} {mon} {year}|{mon} {day}|{wkd}, {day} {mon} {year}|{month} {day}–{day}|Q{quarter} {year}|next {weekday}|last {weekday}`,
		"TIME": `{clock}|{clock}|{clock} {zone}|{clock} {zone}|{clock} local time|{hh}:{minute}|{hh}:{minute} {zone}|{hh}:{minute}:{minute}|{hh}{minute} UTC|
			{hour} o'clock|noon|midnight|{hour}:{minute}`,
		"MONEY": `{sign}{sum}|{sign}{sum}|{sign}{number} {scale}|{sign}{number}{short}|{code} {sum}|{code} {number} {scale}|{sum} {code}|{sum} {currency}|
			{number} {scale} {currency}|{spelt} {currency}|{sum} €|{count} cents`,
		"PERCENT":  `{number}%|{number}%|{number} %|{number} percent|{number} per cent|{spelt} percent|{spelt} per cent`,
		"QUANTITY": `{number} {unit}|{number} {unit}|{number} {symbol}|{number} {symbol}|{spelt} {unit}|{thousands} {unit}|{number}{metric}`,
		"span":     `{count} {period}|{spelt} {period}|{hedge} {spelt} {period}|an hour|half an hour`,
		"daypart":  `this morning|this afternoon|this evening|last night|tonight`,
		"hedge":    `about|around|nearly|over|more than|at least|roughly|approximately|up to|less than|almost`,

		"weekday": `Monday|Tuesday|Wednesday|Thursday|Friday|Saturday|Sunday`,
		"wkd":     `Mon|Tue|Wed|Thu|Fri|Sat|Sun`,
		"month":   `January|February|March|April|May|June|July|August|September|October|November|December`,
		"mon":     `Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sep|Sept|Oct|Nov|Dec`,
		"year":    `19##|200#|201#|202#`, "mm": `0{digit}|11|12`, "dd": `0{digit}|1#|2#`, "day": `{digit}|1#|2#`, "quarter": `1|2|3|4`,
		"nth":   `1st|2nd|3rd|4th|9th|1#th|21st|22nd|23rd|28th`,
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

var placeholder = regexp.MustCompile(`\{\w+\}|#`)

// A writer makes phrases from the forms, and splits them as text will be split.
type writer struct {
	random    *rand.Rand
	tokenizer *tokenize.Tokenizer
}

func (w writer) expand(form string) string {
	return placeholder.ReplaceAllStringFunc(form, func(name string) string {
		if name == "#" {
			return fmt.Sprint(w.random.IntN(10))
		}
		return w.expand(pick(w.random, forms[strings.Trim(name, "{}")]...))
	})
}

// write returns a phrase of a type, or of none for outside.
func (w writer) write(typ, form string) phrase {
	var words []string
	for _, s := range w.tokenizer.Split("of " + w.expand(form) + " and") {
		for _, word := range s.Words {
			words = append(words, word.Text)
		}
	}
	words = words[1 : len(words)-1]
	if typ == outside {
		return phrase{words, slices.Repeat([]string{outside}, len(words))}
	}
	return phrase{words, spanning(typ, len(words))}
}

// vary returns another phrase that fits where a span stands, or the span as it is.
func (w writer) vary(s *corpus.Sentence, span corpus.Span) phrase {
	old := phrase{s.Words()[span.Start:span.End], spanning(span.Type, span.End-span.Start)}
	before := ""
	if span.Start > 0 {
		before = strings.ToLower(s.Words()[span.Start-1])
	}
	isDay := slices.ContainsFunc(old.words, func(word string) bool { return calendar[word] })
	switch lot := w.random.IntN(100); {
	case span.Type == "DATE" && isDay && before == "on" && lot < 30:
		return joined(w.write("DATE", "{DATE}"), w.write(outside, pick(w.random, "at", "at", ", at", "from", "until")), w.write("TIME", "{TIME}"))
	case span.Type == "DATE" && old.words[0] == "yesterday" || span.Type == "DATE" && len(old.words) == 1 && isDay && before != "in" && before != "on" && lot < 30:
		return pick(w.random, w.write("TIME", "{daypart}"), joined(old, w.write("TIME", pick(w.random, "morning", "afternoon", "evening", "night"))))
	case span.Type == "DATE" && isDay:
		return w.write("DATE", "{DATE}")
	case span.Type == "DATE" && (before == "for" || before == "within" || before == "after") && lot < 40:
		return w.write("TIME", "{span}")
	case span.Type == "TIME" && before == "at":
		return w.write("TIME", "{TIME}")
	case span.Type == "QUANTITY" && lot < 30:
		return joined(w.write("QUANTITY", "{QUANTITY}"), w.write(outside, "("), w.write("QUANTITY", "{number} {symbol}"), w.write(outside, ")"))
	case span.Type == "MONEY" || span.Type == "PERCENT" || span.Type == "QUANTITY":
		typ := pick(w.random, span.Type, span.Type, "QUANTITY")
		return w.write(typ, pick(w.random, "", "", "", "{hedge} ")+"{"+typ+"}")
	}
	return old
}

// withOtherAmounts returns so many copies of short sentences, with their dates,
// times and amounts written in other ways. A few are only a label and a value.
func withOtherAmounts(sentences []*corpus.Sentence, tokenizer *tokenize.Tokenizer, copies int, weight float64) (varied []*corpus.Sentence) {
	const longest = 28
	w := writer{rand.New(rand.NewPCG(5, 5)), tokenizer}
	frames := slices.DeleteFunc(slices.Clone(sentences), func(s *corpus.Sentence) bool { return s.Len() > longest || len(spansIn(s)) == 0 })
	for range copies {
		s := pick(w.random, frames...)
		copied := rewrite(s, func(span corpus.Span) phrase { return w.vary(s, span) })
		if w.random.IntN(10) == 0 {
			typ := pick(w.random, "DATE", "DATE", "DATE", "TIME", "MONEY", "QUANTITY")
			p := joined(w.write(outside, pick(w.random, fieldNames[typ]...)), w.write(typ, "{"+typ+"}"))
			if typ == "DATE" && w.random.IntN(2) == 0 {
				p = joined(p, w.write("TIME", "{TIME}"))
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
