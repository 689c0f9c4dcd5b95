// Package patterns finds what has an exact form: addresses, and the numbers of
// telephones, cards and accounts.
package patterns

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Finder yields the ranges of bytes at which a text has one kind of thing.
// They may overlap.
type Finder func(text string) iter.Seq2[int, int]

// ByType has a finder for each type of entity.
var ByType = map[string]Finder{"EMAIL": emails, "URL": urls, "IP": ips, "PHONE": phones, "CARD": cards, "IBAN": ibans}

// runAround returns the longest range around an offset whose characters all belong.
func runAround(text string, at int, belongs func(rune) bool) (start, end int) {
	return len(strings.TrimRightFunc(text[:at], belongs)), len(text) - len(strings.TrimLeftFunc(text[at:], belongs))
}

// runs yields each longest range of characters that belong and that holds one
// of the triggers. Looking for those spares most of the text a closer look.
func runs(text, triggers string, belongs func(rune) bool) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for done := 0; ; {
			i := strings.IndexAny(text[done:], triggers)
			if i < 0 {
				return
			}
			start, end := runAround(text[done:], i, belongs)
			if !yield(done+start, done+end) {
				return
			}
			done += max(end, i+1)
		}
	}
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }
func isAlphanumeric(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// standsAlone reports whether a range is no part of a longer word or number,
// which goes on through one of the joiners, as in "0.1234".
func standsAlone(text string, start, end int, joiners string) bool {
	before, size := utf8.DecodeLastRuneInString(text[:start])
	beforeThat, _ := utf8.DecodeLastRuneInString(text[:start-size])
	after, size := utf8.DecodeRuneInString(text[end:])
	afterThat, _ := utf8.DecodeRuneInString(text[end+size:])
	continues := func(next, further rune) bool {
		return isAlphanumeric(next) || strings.ContainsRune(joiners, next) && isDigit(further)
	}
	return !continues(before, beforeThat) && !continues(after, afterThat)
}

// lookBehind is how many bytes before a number may say what it is.
const lookBehind = 24

func textBefore(text string, at int) string { return text[max(0, at-lookBehind):at] }
