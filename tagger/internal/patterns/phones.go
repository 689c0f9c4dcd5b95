package patterns

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const digits = "0123456789"

// Typesetters part the groups of a number with other spaces and hyphens too.
const (
	space     = `[\p{Zs}]`
	hyphen    = `[-‐‑‒–]`
	separator = `(?:` + space + `|` + hyphen + `|\.)`
)

func countDigits(text string) (n int) {
	for _, r := range text {
		if isDigit(r) {
			n++
		}
	}
	return n
}

// digitRuns yields the runs of digits and their punctuation that have at least so many digits.
func digitRuns(text string, least int) iter.Seq2[int, int] {
	belongs := func(r rune) bool {
		return strings.ContainsRune(digits+" -+()./", r) || r > unicode.MaxASCII && unicode.In(r, unicode.Zs, unicode.Pd)
	}
	return func(yield func(start, end int) bool) {
		for start, end := range runs(text, digits, belongs) {
			if countDigits(text[start:end]) >= least && !yield(start, end) {
				return
			}
		}
	}
}

const areaCode = `(?:\(\d{1,5}\)` + separator + `?)`

var (
	// phonePattern matches what is a telephone number wherever it stands.
	phonePattern = lazyRegexp(
		`(?:(?:\+` + space + `?|\b)1` + separator + `?)?(?:\(\d{3}\)` + separator + `?|\b\d{3}(?:` + separator + `|/))\d{3}` + separator + `\d{4}` + // North American
			`|(?:\+` + space + `?[1-9]\d{0,2}|\(\+[1-9]\d{0,2}\))` + separator + `?` + areaCode + `?\d{1,12}(?:` + separator + `\d{2,8}){0,5}` + // international
			`|(?:\(0\d{1,4}\)` + separator + `?|\b0[1-9]\d{0,3}(?:` + space + `|` + hyphen + `|/))(?:\d{6,8}|\d{3,4}` + separator + `\d{3,4})` + // with a trunk prefix
			`|\b0[1-9](?:` + separator + `\d\d){4}`) // in pairs
	// anyNumber is a telephone number only if a word before it says so.
	anyNumber   = lazyRegexp(areaCode + `?\d+(?:` + separator + `\d{2,}){0,5}`)
	extension   = lazyRegexp(`^(?i),?` + space + `?(?:x|ext\.?|extension)` + space + `?\d{1,6}\b`)
	datePattern = lazyRegexp(`^(?:\d{4}\D\d\d\D\d\d|\d\d?\D\d\d\D\d{4}|(?:1\d|20)\d\d\D(?:1\d|20)\d\d)(?:\D|$)`)
)

const longestPhoneBytes = 64

// The lengths of a telephone number, in digits.
const shortestLocal, shortestFull, longestPhone = 7, 9, 15

func phones(text string) iter.Seq2[int, int] {
	isFull := func(start, end int) bool {
		isDecimal := text[start] == '+' && strings.Count(text[start:end], ".") == 1 && text[start+2] == '.' && text[start+1] != '1'
		return countDigits(text[start:end]) >= shortestFull && !isDecimal
	}
	isNoDate := func(start, end int) bool { return !datePattern().MatchString(text[start:end]) }
	return func(yield func(start, end int) bool) {
		for from, to := range digitRuns(text, shortestLocal) {
			yieldMatches := func(pattern func() *regexp.Regexp, accept func(start, end int) bool) bool {
				for _, match := range pattern().FindAllStringIndex(text[from:to], -1) {
					start := from + match[0]
					end := endOfPhone(text, start, from+match[1])
					if end > start && accept(start, end) && !yield(start, end) {
						return false
					}
				}
				return true
			}
			if countDigits(text[from:to]) >= shortestFull && !yieldMatches(phonePattern, isFull) {
				return
			}
			if endsWithPhoneCue(textBefore(text, from)) && !yieldMatches(anyNumber, isNoDate) {
				return
			}
		}
	}
}

var (
	phoneCues = strings.Fields("phone telephone cellphone tel ph fax mobile cell call dial ring text whatsapp hotline")
	fillers   = strings.Fields("me us him her them at on is number no nr")
)

// endsWithPhoneCue reports whether a text ends as "Tel." and "call us at" do.
func endsWithPhoneCue(text string) bool {
	for _, word := range slices.Backward(strings.FieldsFunc(strings.ToLower(text), isGap)) {
		if !slices.Contains(fillers, word) {
			return slices.Contains(phoneCues, word)
		}
	}
	return false
}

// endOfPhone drops the last groups of a match until it may be a whole number, and
// adds any extension. It returns start if too little is left.
func endOfPhone(text string, start, end int) int {
	number := text[start:min(end, start+longestPhoneBytes)]
	for ; countDigits(number) >= shortestLocal; number = withoutLastGroup(number) {
		end = start + len(number)
		end += len(extension().FindString(text[end:min(len(text), end+lookBehind)]))
		if countDigits(number) <= longestPhone && standsAlone(text, start, end, ".-") {
			return end
		}
	}
	return start
}
