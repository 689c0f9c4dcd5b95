package patterns

import (
	"iter"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/chaintag/chaintag/internal/lazy"
	"github.com/chaintag/chaintag/tagger/internal/chars"
)

// dates finds those that are written in numbers, with a time of day that is joined on. It leaves timestamps.
func dates(text string) iter.Seq2[int, int] {
	return refined(runs(text, digitSet, chars.IsDigit), func(start, last int) (_, end int) {
		if isCompactDate(text[start:last]) && cueBefore(text, start) == birthCue {
			return start, last
		}
		if end = start + dateAt(text, start); end == start {
			return 0, 0
		}
		clock := clockAt(text, end)
		isVersion := text[last] == '.' && cueBefore(text, start) == publicCue
		if clock == 0 && !standsAlone(text, start, end, ".") || isVersion || isMoment(text, start, end) {
			return 0, 0
		}
		return start, end + clock
	})
}

//nolint:misspell // they are in many languages
var (
	foreignMonths = newVocabulary(`januar|jänner|februar|märz|april|mai|juni|juli|august|september|oktober|november|dezember|
		janvier|février|mars|avril|juin|juillet|août|septembre|octobre|novembre|décembre|
		enero|febrero|marzo|abril|mayo|junio|julio|agosto|septiembre|octubre|noviembre|diciembre|
		janeiro|fevereiro|março|maio|junho|julho|setembro|outubro|novembro|dezembro|
		gennaio|febbraio|aprile|maggio|giugno|luglio|settembre|ottobre|dicembre|januari|februari|maart|mei|augustus|december|
		января|февраля|марта|апреля|мая|июня|июля|августа|сентября|октября|ноября|декабря`)
	dayMarks, ofMonth = newVocabulary(`.|º|°|er|-го`), newVocabulary(`de|del`)
	reigns            = newVocabulary(`明治|大正|昭和|平成|令和|民國|民国`)
	reignDate         = lazy.Regexp(`^\d+年\d\d?月\d\d?日`)
)

// foreignDates finds the name of a month with its day or year, in languages other than English, and dates that count the years of a reign.
func foreignDates(text string) iter.Seq2[int, int] {
	return refined(runs(text, digitSet, chars.IsDigit), func(start, last int) (int, int) {
		c := cursor{text, start, last}
		if c.takePrevious(reigns) {
			return c.start, start + len(reignDate().FindString(ahead(text, start, lookBehind)))
		}
		if IsYear(text[start:last]) {
			c.takePrevious(ofMonth)
			if c.takePrevious(foreignMonths) && standsAlone(text, start, last, "") {
				return c.start, last
			}
			return 0, 0
		}
		c.takeNext(dayMarks)
		c.takeNext(ofMonth)
		if !isUpTo(text[start:last], 31) || isAlphanumeric(chars.Last(text[:start])) || !c.takeNext(foreignMonths) {
			return 0, 0
		}
		withYear := c
		withYear.takeNext(ofMonth)
		if IsYear(withYear.takeDigits()) {
			return start, withYear.end
		}
		return start, c.end
	})
}

// clockAt returns the length of the time of day, with its zone, that goes on from a date at an offset, or 0.
func clockAt(text string, at int) int {
	end := at + shapeAt(text[at:], "T99:99:99", " 99:99:99", ":99:99:99", "_99:99:99", "T99:99")
	if end == at {
		return 0
	}
	if shapeAt(text[end:], ".9", ",999") > 0 {
		end = digitSet.skip(text, end+1)
	}
	return end - at + shapeAt(text[end:], "Z", "+99:99", "-99:99", "+9999", "-9999", " +9999", " -9999", " UTC", " GMT")
}

// isMoment reports whether a date has a time in seconds, and no word of birth before it.
// Midnight is how databases write a mere date.
func isMoment(text string, start, end int) bool {
	hasSeconds := clockAt(text, end) > 0 && shapeAt(text[end+1:], "99:99:99") > 0 && shapeAt(text[end+1:], "00:00:00") == 0
	before, _ := clauseAround(text, start, end)
	return hasSeconds && !mentions(before, birthCue) && cueBefore(text, start) != birthCue
}

// Timestamps finds the dates with a time in seconds that logs have, which are nobody's data.
func Timestamps(text string) iter.Seq2[int, int] {
	const longestDate = len("10/Oct/2023")
	return refined(literal(":")(text), func(colon, _ int) (start, end int) {
		end = colon - len("T12")
		if end < 0 || clockAt(text, end) == 0 {
			return 0, 0
		}
		for start = max(0, end-longestDate); start < end; start++ {
			date := text[start:end]
			isNamed := hasShape(date, "Aaa  9", "Aaa 9", "Aaa 99", "9 Aaa 9999", "99 Aaa 9999") && strings.Contains(months, strings.ToLower(strings.Trim(date, digits+" ")))
			if (isNamed || dateAt(text, start) == len(date)) && isMoment(text, start, end) {
				return start, end + clockAt(text, end)
			}
		}
		return 0, 0
	})
}

// touchesTimestamp reports whether a range overlaps one.
func touchesTimestamp(text string, start, end int) bool {
	const reach = 96 // the timestamp, and the clause that may speak of birth
	from := max(0, start-reach)
	for first, last := range Timestamps(text[from:min(len(text), end+reach)]) {
		if from+first < end && start < from+last {
			return true
		}
	}
	return false
}

const months = "jan feb mar apr may jun jul aug sep oct nov dec"

func dateAt(text string, at int) (length int) {
	_, length = datePartsAt(text, at)
	return length
}

// datePartsAt returns the numbers of the date at an offset, and its length or 0. It has
// three parts with the same mark between them, or with 年, 月 and 日.
func datePartsAt(text string, at int) (parts [3]string, length int) {
	const longest = len("2024年12月31日")
	rest := ahead(text, at, longest)
	if size := digitSet.skip(rest, 0); size == 0 || size > 4 || chars.First(rest[size:]) == ' ' {
		return parts, 0
	}
	var marks [3]rune
	for i := range parts {
		size := digitSet.skip(rest, length) - length
		parts[i] = rest[length : length+size]
		if name := strings.ToLower(ahead(rest, length, 3)); i == 1 && chars.Count(name, isSmall) == 3 && strings.Contains(months, name) {
			parts[i], size = strconv.Itoa(strings.Index(months, name)/4+1), len(name)
		}
		length += size
		marks[i], size = utf8.DecodeRuneInString(rest[length:])
		if i < 2 && !strings.ContainsRune("-/.‐‑–年月", marks[i]) {
			return parts, 0
		}
		if i < 2 || marks == [3]rune{'年', '月', '日'} {
			length += size
		}
	}
	a, b, c := parts[0], parts[1], parts[2]
	isShortYear := len(c) == 2 && (marks[0] == '/' || len(a) == 2 && (len(b) == 2 || length > len("31-1-24")))
	isValid := IsYear(a) && isUpTo(b, 12) && isUpTo(c, 31) ||
		(IsYear(c) || isShortYear) && (isUpTo(a, 31) && isUpTo(b, 12) || isUpTo(a, 12) && isUpTo(b, 31))
	if !isValid || marks[0] != marks[1] && marks[0] != '年' {
		return parts, 0
	}
	return parts, length
}

// IsYear reports whether some digits are a year from 1800 to 2099.
func IsYear(digits string) bool { return len(digits) == 4 && "1800" <= digits && digits < "2100" }

func isUpTo(digits string, most int) bool {
	if digits == "" || len(digits) > 2 {
		return false
	}
	n, _ := strconv.Atoi(digits)
	return 1 <= n && n <= most
}

// isCompactDate holds for the likes of 20240115.
func isCompactDate(digits string) bool {
	return hasShape(digits, "99999999") && IsYear(digits[:4]) && isUpTo(digits[4:6], 12) && isUpTo(digits[6:], 31)
}

// isTimestamp holds for what starts as 20240115093005 does, and for the seconds,
// or a thousandth or less of them, from 1970 to a time between 2014 and 2033.
func isTimestamp(code string) bool {
	digits := code[:digitSet.skip(code, 0)]
	switch len(digits) {
	case 8, 12, 14, 17:
		return isCompactDate(digits[:8])
	case 10, 13, 16, 19:
		return "14" <= digits && digits < "2"
	}
	return false
}
