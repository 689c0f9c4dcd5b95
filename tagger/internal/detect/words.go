package detect

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A Feature is the hash of a word, of one of its ends, or of its rarest letter.
type Feature uint32

// The kinds of feature.
const (
	wholeWord = iota
	prefix
	suffix
	shortSuffix
	rareLetter
)

func feature(kind, value uint64) Feature {
	const odd = 0x9e3779b97f4a7c15
	mixed := (value<<3 | kind) * odd
	return Feature((mixed ^ mixed>>29) * odd >> 32)
}

// The kinds of character besides letters.
const (
	space       rune = -1 - iota
	punctuation      // may stand around a word
	symbol           // such as a digit or a slash, which no word of prose touches
	ignored          // such as a mark of stress or a soft hyphen
	unspaced         // a letter of a script that puts no spaces between words
)

// capital is added to the small form of a Latin capital.
const capital = 1 << 24

// classify returns the small form of a letter, or else the kind of a character.
func classify(r rune) rune {
	switch {
	case 0x4e00 <= r && r <= 0x9fff, 0x3041 <= r && r <= 0x30fa, 0xac00 <= r && r <= 0xd7a3, 0xe01 <= r && r <= 0xe4e:
		return unspaced // Han, kana, Hangul and Thai
	case unicode.IsSpace(r), r >= 0x3000 && unicode.IsPunct(r), r >= 0x2000 && unicode.In(r, unicode.So, unicode.Sk):
		return space // or as good as one, like an emoji
	case r == '\'', r == '’':
		return '\'' // which, like a hyphen, is a letter after another
	case r == '-':
		return r
	case 0x300 <= r && r <= 0x36f, r == '\u00ad', r >= 0x2000 && unicode.In(r, unicode.Cf, unicode.Variation_Selector):
		return ignored
	case unicode.IsPunct(r) && !strings.ContainsRune(`#%&/@\_{}`, r):
		return punctuation
	case r >= 0x2000 || !unicode.IsLetter(r) && !unicode.IsMark(r):
		return symbol
	case unicode.IsUpper(r) && unicode.Is(unicode.Latin, r):
		return unicode.ToLower(r) | capital
	}
	return unicode.ToLower(r)
}

// classes has what classify says of Latin, Greek and Cyrillic.
var classes = sync.OnceValue(func() (table *[0x500]rune) {
	table = new([0x500]rune)
	for r := range table {
		table[r] = classify(rune(r))
	}
	return table
})

// A Word is one of prose, without the punctuation around it.
type Word struct {
	Feature Feature
	Text    string
}

func (w Word) isLatin() bool { return w.Text != "" && w.Text < "\u0250" }

// Words calls use for each word of a text, and returns how many other tokens there
// are: numbers, addresses, code, and words with a Latin capital, since a name says
// little of the text around it. The first word may start with one.
func Words(text string, use func(Word)) (others int) {
	const multiplier = 1099511628211
	classes := classes()
	var hash uint64
	start, end, isProse, isFirst := 0, 0, true, true // of the token so far
	for at, size := 0, 0; at <= len(text); at += size {
		r := ' ' // which ends the last token
		size = 1
		if at < len(text) {
			r = rune(text[at])
		}
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(text[at:])
		}
		var class rune
		if int(r) < len(classes) {
			class = classes[r]
		} else {
			class = classify(r)
		}
		switch {
		case class >= 'a' || class > 0 && hash != 0:
			if hash == 0 {
				start, end = at, at
			}
			isProse = isProse && at == end && (class < capital || start == at && isFirst)
			hash = hash*multiplier + uint64(class&^capital)
			for end = at + size; end < len(text) && text[end]-'a' <= 'z'-'a'; end++ { // as most letters are
				hash = hash*multiplier + uint64(text[end])
			}
			size = end - at
		case class == space, class == unspaced:
			if !isProse {
				others++
			} else if hash != 0 {
				use(Word{feature(wholeWord, hash), text[start:end]})
			}
			if class == unspaced {
				use(Word{Feature: feature(wholeWord, uint64(r))})
			}
			hash, isProse, isFirst = 0, true, isFirst && hash == 0
		case class == ignored:
			end += size
		case class == symbol:
			isProse = false
		}
	}
	return others
}

// AppendParts appends the features of the word's spelling.
func (w Word) AppendParts(dst []Feature) []Feature {
	const letterBits = 13 // letters end at U+2000
	classes := classes()
	var head, tail uint64
	length, rarest := 0, rune(0)
	for _, r := range w.Text {
		if int(r) < len(classes) {
			r = classes[r] &^ capital
		}
		tail = tail<<letterBits | uint64(r)
		length++
		if length <= 3 {
			head = tail
		}
		rarest = max(rarest, r) // as Unicode has the common letters of a script first
	}
	if rarest >= utf8.RuneSelf {
		dst = append(dst, feature(rareLetter, uint64(rarest)))
	}
	if length > 0 {
		dst = append(dst, feature(prefix, head), feature(suffix, tail%(1<<(4*letterBits))), feature(shortSuffix, tail%(1<<(2*letterBits))))
	}
	return dst
}
