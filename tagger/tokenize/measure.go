package tokenize

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chaintag/chaintag/tagger/internal/chars"
)

// measureLetters returns the length and kind of the run of letters that text
// starts with, and whether its script may have word boundaries within the run.
func measureLetters(text string) (n int, k kind, complexScript bool) {
	const firstComplex = 0x590 // before it lie Latin, Greek, Cyrillic and Armenian
	capitals, small := 0, 0
	for n < len(text) {
		r, size := utf8.DecodeRuneInString(text[n:])
		if unicode.IsLower(r) {
			small++
		} else if unicode.IsUpper(r) {
			capitals++
		} else if extendsCluster(r) || unicode.IsLetter(r) && !isUnspaced(r) {
			complexScript = complexScript || r >= firstComplex
		} else {
			break
		}
		n += size
	}
	switch {
	case capitals+small == 0:
		k = caseless
	case capitals > 1 && small == 0:
		k = upper
	case capitals > 0:
		k = title
	default:
		k = lower
	}
	return n, k, complexScript
}

// unspacedLength measures a character, with the Thai and Lao vowels that are
// written beside it and cannot stand alone.
func unspacedLength(text string) int {
	const vowelsBefore, vowelsAfter = "เแโใไເແໂໃໄ", "ะาำະາຳ"
	r, n := utf8.DecodeRuneInString(text)
	if next, size := utf8.DecodeRuneInString(text[n:]); strings.ContainsRune(vowelsBefore, r) && unicode.IsLetter(next) {
		n += size
	}
	for {
		n = clusterEnd(text, n)
		r, size := utf8.DecodeRuneInString(text[n:])
		if size == 0 || !strings.ContainsRune(vowelsAfter, r) {
			return n
		}
		n += size
	}
}

// numberLength measures digits, with any points, commas and colons among them.
func numberLength(text string) (end int) {
	for i, r := range text {
		switch {
		case unicode.IsDigit(r):
			end = i + utf8.RuneLen(r)
		case i > end || r != '.' && r != ',' && r != ':':
			return end
		}
	}
	return end
}

// measureMark returns the length and kind of a segment that starts with neither
// a letter nor a digit.
func measureMark(text string, afterWord bool) (n int, k kind) {
	if n := emoticonLength(text, afterWord); n > 0 {
		return n, emoji
	}
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case (r == '@' || r == '#') && !afterWord:
		if n := handleLength(text); n > 0 {
			return n, link
		}
	case r == '&':
		if n := entityLength(text); n > 0 {
			return n, symbol
		}
	case isFlagLetter(r):
		if next, nextSize := utf8.DecodeRuneInString(text[size:]); isFlagLetter(next) {
			return size + nextSize, emoji
		}
	case r == '?' || r == '!':
		return len(text) - len(strings.TrimLeft(text, "?!")), strongStop
	}

	const repeatable = ".-*=_+#~<>/$^`'…—" // a run of one of these is one segment
	n, k = size, markKind(r)
	if chars.ByteAt(text, size) == text[0] && strings.ContainsRune(repeatable, r) {
		n = len(text) - len(strings.TrimLeft(text, text[:size]))
	}
	if n > size {
		k = k.repeated()
	}
	return n, k
}

// repeated returns the kind of a run of marks of kind k.
func (k kind) repeated() kind {
	switch k {
	case period:
		return ellipsis
	case hyphen:
		return dash
	case apostrophe:
		return quote
	}
	return k
}
