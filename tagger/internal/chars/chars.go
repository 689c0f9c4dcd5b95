// Package chars has the small questions about text that finding and redacting share.
package chars

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// First returns the first character of a text, or [utf8.RuneError] if it is empty.
func First(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

// Last is like [First], for the last character.
func Last(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}

// IsDigit holds for the digits of ASCII alone.
func IsDigit(r rune) bool { return '0' <= r && r <= '9' }

// Count returns how many of a text's characters pass a test.
func Count(text string, counts func(rune) bool) (n int) {
	for _, r := range text {
		if counts(r) {
			n++
		}
	}
	return n
}

// IsUnspaced holds for the letters of scripts that put no space between a word and a number or an address.
func IsUnspaced(r rune) bool {
	return r >= 'ก' && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}

// SingleSpaced returns a text's words with one space between them.
func SingleSpaced(text string) string {
	previous := ' '
	for _, r := range text {
		if (r <= ' ' || r >= utf8.RuneSelf) && (r != ' ' || previous == ' ') && unicode.IsSpace(r) {
			return strings.Join(strings.Fields(text), " ")
		}
		previous = r
	}
	return strings.TrimSuffix(text, " ")
}

// ByteAt returns 0 for an offset outside the text.
func ByteAt(text string, i int) byte {
	if uint(i) < uint(len(text)) {
		return text[i]
	}
	return 0
}
