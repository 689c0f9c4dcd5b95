package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chaintag/chaintag/tagger/internal/chars"
)

// isWordRune reports whether a character is a letter, a mark or a digit.
func isWordRune(r rune) bool { return isLetter(r) || chars.IsDigit(r) }

func isKeyRune(r rune) bool { return isWordRune(r) || r == '_' || r == '-' }

func isLetter(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z'
	}
	return unicode.IsLetter(r) || unicode.IsMark(r)
}

// indexAny is like [strings.IndexAny], but returns the length of a text that has none.
func indexAny(text, wanted string) int {
	if i := strings.IndexAny(text, wanted); i >= 0 {
		return i
	}
	return len(text)
}

// prefixOf returns the longest start of a text whose characters all belong.
func prefixOf(text string, belongs func(rune) bool) string {
	for i, r := range text {
		if !belongs(r) {
			return text[:i]
		}
	}
	return text
}

func countDigits(text string) int { return chars.Count(text, chars.IsDigit) }

// trimRange narrows a range of a text to leave out the given characters at both ends.
func trimRange(text string, start, end int, cutset string) (int, int) {
	start = end - len(strings.TrimLeft(text[start:end], cutset))
	return start, start + len(strings.TrimRight(text[start:end], cutset))
}

// wholeWords widens a range to the words that it touches, but not back beyond a floor.
func wholeWords(text string, floor, start, end int) (int, int) {
	joins := func(r rune) bool { return isWordRune(r) && !chars.IsUnspaced(r) }
	if joins(chars.First(text[start:])) {
		start = floor + len(strings.TrimRightFunc(text[floor:start], joins))
	}
	if joins(chars.Last(text[:end])) {
		end += len(prefixOf(text[end:], joins))
	}
	return start, end
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
