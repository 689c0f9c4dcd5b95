package patterns

import (
	"iter"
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

// numerals yields the runs of digits and their punctuation that have at least so many digits.
func numerals(text string, least int) iter.Seq2[int, int] {
	belongs := func(r rune) bool {
		return isDigit(r) || unicode.In(r, unicode.Zs, unicode.Pd) || strings.ContainsRune("+()./", r)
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
	// phoneForm matches what is a telephone number wherever it stands.
	phoneForm = lazily(
		`(?:(?:\+` + space + `?|\b)1` + separator + `?)?(?:\(\d{3}\)` + separator + `?|\b\d{3}(?:` + separator + `|/))\d{3}` + separator + `\d{4}` + // North American
			`|(?:\+` + space + `?[1-9]\d{0,2}|\(\+[1-9]\d{0,2}\))` + separator + `?` + areaCode + `?\d{1,12}(?:` + separator + `\d{2,8}){0,5}` + // international
			`|(?:\(0\d{1,4}\)` + separator + `?|\b0[1-9]\d{0,3}(?:` + space + `|` + hyphen + `|/))(?:\d{6,8}|\d{3,4}` + separator + `\d{3,4})` + // with a trunk prefix
			`|\b0[1-9](?:` + separator + `\d\d){4}`) // in pairs
	// anyNumber is one if a word before it says so.
	anyNumber = lazily(areaCode + `?\d+(?:` + separator + `\d{2,}){0,5}`)
	phoneWord = lazily(`(?i)\b(?:(?:tele|cell)?phone|tel|ph|fax|mobile|cell|call|dial|ring|text|whatsapp|hotline)\b` +
		`(?:\W+(?:me|us|him|her|them|at|on|is|number|no|nr)\b)*\W*$`)
	extension = lazily(`^(?i),?` + space + `?(?:x|ext\.?|extension)` + space + `?\d{1,6}\b`)
	dateForm  = lazily(`^(?:\d{4}\D\d\d\D\d\d|\d\d?\D\d\d\D\d{4}|(?:19|20)\d\d\D(?:19|20)\d\d)(?:\D|$)`)
)

// The lengths of a telephone number, in digits.
const shortestLocal, shortestFull, longestPhone = 7, 9, 15

func phones(text string) iter.Seq2[int, int] {
	isFull := func(start, end int) bool {
		isDecimal := text[start] == '+' && strings.Count(text[start:end], ".") == 1 && text[start+2] == '.' && text[start+1] != '1'
		return countDigits(text[start:end]) >= shortestFull && !isDecimal
	}
	isAnnounced := func(start, end int) bool {
		return countDigits(text[start:end]) >= shortestLocal && phoneWord().MatchString(textBefore(text, start)) && !dateForm().MatchString(text[start:end])
	}
	return func(yield func(start, end int) bool) {
		for _, found := range []iter.Seq2[int, int]{
			matchesIn(text, numerals(text, shortestFull), phoneForm, isFull),
			matchesIn(text, numerals(text, shortestLocal), anyNumber, isAnnounced),
		} {
			for start, end := range found {
				end = start + len(firstGroups(text[start:end], longestPhone))
				end += len(extension().FindString(text[end:min(len(text), end+lookBehind)]))
				if standsAlone(text, start, end, ".-") && !yield(start, end) {
					return
				}
			}
		}
	}
}

// firstGroups drops the last groups of a number until it has at most so many digits.
func firstGroups(number string, most int) string {
	for countDigits(number) > most {
		number = strings.TrimRightFunc(strings.TrimRight(number, digits), func(r rune) bool { return !isDigit(r) })
	}
	return number
}
