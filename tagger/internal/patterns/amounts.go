package patterns

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/chaintag/chaintag/tagger/internal/chars"
)

// An amount is a number, with its scale and its unit if it has them.
type amount struct {
	cursor
	numeral
	unscaled           numeral
	before, after      unit // as they are written on each side
	hasScale, hasMarks bool // the marks are those of thousands or decimals
}

var (
	// A hedge leaves a value open. As in OntoNotes, most are a part of the phrase.
	hedges = newVocabulary(`within: about|around|approximately|roughly|nearly|almost|just over|under|just under|some|an estimated|more than|less than|fewer than|at least|up to;
		before: over|above|below|as much as|as little as|as high as|as low as|close to|upwards of|approx.|approx|circa|~|≈|±|≤|≥`)
	minusSigns = newVocabulary(`-|−|–`)
)

func readMoney(text string, at int, isEnglish bool) phrase {
	return readAmount(text, at, isEnglish, prefixes, currencies)
}

func readPercent(text string, at int, isEnglish bool) phrase {
	return readAmount(text, at, isEnglish, nil, percents)
}

// readAmount reads one that has a unit from before, which may be nil, or from after.
func readAmount(text string, at int, isEnglish bool, before, after vocabulary) phrase {
	a := amount{cursor: cursor{text, at, at}}
	hasPoint := strings.HasSuffix(text[:at], ".") && !isAlphanumeric(chars.Last(text[:at-1])) && chars.Last(text[:at-1]) != '.'
	if hasPoint {
		a.start--
	}
	isNegative := a.takeSign()
	a.takePrefix(before)
	if !a.takeRest(isEnglish, after) {
		return phrase{}
	}
	if hasPoint {
		a.isOpen = a.isOpen || a.hasMarks
		a.exponent -= len(a.digits)
	}
	isRange := a.takeRange(isEnglish, before, after)
	unit := a.unit(isEnglish)
	if unit == "" || !a.standsAlone() {
		return phrase{}
	}
	isNegative = a.takeSign() || isNegative
	isOpen := a.takeHedge(hedges) || isRange || a.isOpen || a.isAfter(numberWords) ||
		a.mayBeThousands && !a.hasScale && unit != percent || unit.code() == "" && unit != percent
	p := phrase{cursor: a.cursor, isSure: a.isSure()}
	if !isOpen {
		a.exponent += unit.exponent()
		p.value = strings.TrimSpace(a.String() + " " + unit.code())
	}
	if !isOpen && isNegative {
		p.value = "-" + p.value
	}
	return p
}

// takeSign takes in a minus sign that touches the amount and nothing else, and reports whether
// there was one. At the start of a line it may be a bullet.
func (a *amount) takeSign() bool {
	signed := a.cursor
	if beforeGap(a.text, a.start) < a.start || !signed.takePrevious(minusSigns) {
		return false
	}
	before := chars.Last(a.text[:signed.start])
	isAfterCurrency := unicode.Is(unicode.Sc, before) && !chars.IsDigit(chars.Last(strings.TrimSuffix(a.text[:signed.start], string(before))))
	if !strings.ContainsRune(" \u00a0\t(=:", before) && !isAfterCurrency {
		a.isOpen = a.isOpen || signed.start == 0 || before == '\n'
		return false
	}
	a.cursor = signed
	return true
}

func (a *amount) takePrefix(units vocabulary) {
	if units == nil {
		return
	}
	prefixed := a.cursor
	meaning, ok := prefixed.previous(units)
	end := beforeGap(a.text, a.start)
	if !ok || belongsToEarlier(a.text, prefixed.start, end) || end < a.start && end-prefixed.start == 1 && unit(meaning).isWeak() {
		return
	}
	a.cursor, a.before = prefixed, unit(meaning)
	// Some other country's dollar, as in Z$5.
	if start := runStart(a.text[:a.start], a.start, isCapital); start < a.start && a.start-start <= len("USD") {
		a.start, a.before = start, unknownCurrency
	}
}

// takeRest takes in the number, and the scale and unit after it.
func (a *amount) takeRest(isEnglish bool, units vocabulary) bool {
	start := a.end
	n, ok := a.takeNumeral(isEnglish)
	if !ok {
		return false
	}
	n.isOpen = n.isOpen || a.isOpen
	a.numeral, a.unscaled, a.hasMarks = n, n, strings.ContainsAny(a.text[start:a.end], ".,")
	a.hasScale = a.takeScale(&a.numeral, isEnglish)
	suffixed := a.cursor
	suffixed.takeNext(hyphens)
	from := afterGap(a.text, suffixed.end)
	if meaning, ok := suffixed.next(units); ok && (unit(meaning) == percent || a.goesWith(unit(meaning), from, suffixed.end)) {
		a.cursor, a.after = suffixed, unit(meaning)
		a.takeCents()
	}
	return true
}

// goesWith reports whether a currency that follows is the amount's own.
func (a *amount) goesWith(currency unit, start, end int) bool {
	isNext := chars.IsDigit(chars.First(a.text[afterGap(a.text, end):])) && !belongsToEarlier(a.text, start, end)
	return !isNext && (a.before == "" || !currency.isWeak() && !strings.Contains(a.text[a.end:start], "\n"))
}

// belongsToEarlier reports whether a currency between two numbers goes with the first, as in "500 EUR 600 EUR"
// but not in "in 2019 EUR 500".
func belongsToEarlier(text string, start, end int) bool {
	before := text[:beforeGap(text, start)]
	earlier := before[runStart(before, len(before), chars.IsDigit):]
	touchesEarlier, touchesLater := len(before) == start, afterGap(text, end) == end
	switch sign := chars.Last(text[:end]); {
	case earlier == "" || touchesLater:
		return false
	case touchesEarlier:
		return true
	default:
		isDate := (IsYear(earlier) || isUpTo(earlier, 31)) && !isWithinNumber(text, len(before)-len(earlier))
		return sign != '$' && sign != '£' && !isDate && !strings.Contains(text[len(before):start], "\n") || strings.Contains(text[end:afterGap(text, end)], "\n")
	}
}

var and, cents = newVocabulary(`and`), newVocabulary(`cent|cents|pence`)

// takeCents takes in the end of "5 dollars and 20 cents".
func (a *amount) takeCents() {
	after := a.cursor
	after.takeNext(and)
	if n, ok := after.takeNumeral(true); ok && after.takeNext(cents) && a.after != percent {
		a.cursor = after
		a.isOpen = a.isOpen || n.isOpen || a.exponent != 0 || n.exponent != 0 || len(n.digits) > 2
		a.digits, a.exponent = a.digits+strings.Repeat("0", max(0, 2-len(n.digits)))+n.digits, -2
	}
}

// takeRange takes in a higher amount that a dash joins on, or whose scale or unit is meant for both.
func (a *amount) takeRange(isEnglish bool, before, after vocabulary) bool {
	high := amount{cursor: a.cursor}
	mark := high.takeRangeMark()
	if mark == "" {
		return false
	}
	hasPrefix := before != nil && high.takeNext(before)
	if !high.takeRest(isEnglish, after) {
		return false
	}
	hasUnit, isBetween := a.before != "" || a.after != "", mark == "and" && a.isAfter(between)
	sharesScale := high.hasScale && !a.hasScale && a.after == "" && a.float() < high.unscaled.float()
	sharesUnit := a.float() < high.float() && (!hasUnit && !hasPrefix && high.after != "" || hasUnit && !hasPrefix && high.after == "" && high.hasScale)
	isJoined := mark == "joined" && (hasUnit || !hasPrefix && high.after != "" && !IsYear(a.digits))
	if !isJoined && !sharesUnit && (!sharesScale || !hasUnit) || mark == "and" && !isBetween && !hasUnit {
		return false
	}
	a.end, a.after, a.hasScale = high.end, cmp.Or(high.after, a.after), a.hasScale || high.hasScale
	if isBetween {
		a.takePrevious(between)
	}
	return true
}

// unit returns the one that the amount is in, or "" if it has none.
func (a *amount) unit(isEnglish bool) unit {
	u := cmp.Or(a.after, a.before)
	switch {
	case u == dollar && a.before != "":
		u = a.before // C$5 million dollars
	case a.before != "" && a.before != dollar && a.before.code() != "" && a.before.code() != u.code():
		return unknownCurrency
	}
	if u == dollar && !isEnglish {
		return unknownCurrency
	}
	return u
}

// isSure holds unless the unit may be something else: R92 may be a model, but R92 million is money.
func (a *amount) isSure() bool {
	scale := a.text[runStart(a.text, a.end, isLetter):a.end]
	isLarge := a.hasScale && (len(scale) > 1 || scale == "m") || a.hasMarks && len(a.digits) > 3
	return a.after != "" && !a.after.isWeak() || a.before != "" && (!a.before.isWeak() || isLarge)
}
