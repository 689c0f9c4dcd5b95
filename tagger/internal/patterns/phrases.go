package patterns

import (
	"iter"
	"strings"

	"github.com/chaintag/chaintag/tagger/internal/chars"
)

// A phrase is a date, a time or an amount. One grammar both finds it and gives its value.
type phrase struct {
	cursor
	value string // empty unless the text settles it
	// isSure says that its form alone shows its type. Others get a value if a model finds them.
	isSure bool
}

// A reader returns the phrase whose first number is at an offset, or the zero value. Only
// in English does it know that 1,000 is a thousand, a billion 10⁹, and $ a US dollar.
type reader func(text string, at int, isEnglish bool) phrase

func readerOf(typ string) reader {
	switch typ {
	case "DATE":
		return readDate
	case "TIME":
		return readTime
	case "MONEY":
		return readMoney
	case "PERCENT":
		return readPercent
	}
	return nil
}

// phrases finds those that have digits, and are sure.
func (read reader) phrases(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for at := digitSet.next(text, 0); at < len(text); at = digitSet.next(text, at) {
			p := phrase{}
			if !isWithinNumber(text, at) {
				p = read(text, at, true)
			}
			if p.isSure && !yield(p.start, p.end) {
				return
			}
			at = max(p.end, digitSet.skip(text, at))
		}
	}
}

func isWithinNumber(text string, at int) bool {
	return at > 1 && chars.IsDigit(rune(text[at-2])) && strings.IndexByte(".,:/'", text[at-1]) >= 0
}

// HasValues reports whether [Value] reads a type.
func HasValues(typ string) bool { return typ == "PHONE" || readerOf(typ) != nil }

// Value returns what an entity of some type comes to, given its range in a sentence:
// 2024-05-03, 14:30, 2500000 USD, 12 for 12%, or a phone in E.164. It is empty
// unless the text settles it, so also if the entity is only a part of its phrase.
func Value(typ, text string, start, end int, isEnglish bool) string {
	if typ == "PHONE" {
		return phoneValue(text[start:end])
	}
	read := readerOf(typ)
	if read == nil {
		return ""
	}
	const longest = 120
	for at := start; at < end && end-start <= longest; at++ { // any word may be its first number
		startsNumber := digitSet[text[at]] && !chars.IsDigit(chars.Last(text[:at])) && !isWithinNumber(text, at)
		if startsNumber || isLetter(rune(text[at])) && !isAlphanumeric(chars.Last(text[:at])) {
			if p := read(text, at, isEnglish); p.start == start && p.end == end {
				return p.value
			}
		}
	}
	return ""
}

var (
	rangeMarks = newVocabulary(`dash: -|–|—|~; to: to|through; and: and|or|&`)
	between    = newVocabulary(`between`)
	hyphens    = newVocabulary(`-|‑`)
)

// takeRangeMark takes in what may join the two ends of a range, and returns its kind. A
// dash that touches both is "joined". One that starts a line is a bullet.
func (c *cursor) takeRangeMark() (kind string) {
	after := *c
	kind, _ = after.next(rangeMarks)
	if mark := c.text[c.end:after.end]; kind == "dash" && strings.Contains(mark, "\n") {
		return ""
	} else if kind == "dash" && afterGap(mark, 0) == 0 && afterGap(c.text, after.end) == after.end {
		kind = "joined"
	}
	*c = after
	return kind
}

// takeHedge reports whether one stands before the phrase, and takes it in if it belongs within.
func (c *cursor) takeHedge(hedges vocabulary) bool {
	hedged := *c
	place, ok := hedged.previous(hedges)
	if place == "within" {
		*c = hedged
	}
	return ok
}

// standsAlone is like the function of that name, but lets a phrase end a range, as in 3pm-5pm.
func (c cursor) standsAlone() bool {
	return !isAlphanumeric(chars.Last(c.text[:c.start])) && standsAlone(c.text[c.start:], 0, c.end-c.start, ".:")
}
