package wordfold

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	softHyphen     = '\u00ad'
	zeroWidthSpace = '\u200b'
	nonJoiner      = '\u200c'
	joiner         = '\u200d'
	wordJoiner     = '\u2060'
	byteOrderMark  = '\ufeff'
	acute          = '\u0301'
	grave          = '\u0300'
)

// Normalise makes words alike that a reader cannot tell apart, or only by stress marks.
func Normalise(word string) string {
	for _, r := range word {
		if !isPlain(r) {
			return norm.NFC.String(visiblePart(word))
		}
	}
	return word
}

// isPlain holds for the usual characters that are visible, and compose with none of each other.
func isPlain(r rune) bool {
	return r < '\u0300' && r != softHyphen || '\u0400' <= r && r <= '\u045f' || IsHanOrKana(r)
}

// IsHanOrKana holds for the usual letters of Chinese and Japanese.
func IsHanOrKana(r rune) bool {
	return '\u4e00' <= r && r <= '\u9fa5' || 'ぁ' <= r && r <= 'ゖ' || 'ァ' <= r && r <= 'ヺ'
}

// visiblePart returns a word without the characters that a reader does not see,
// unless it has no others or is not UTF-8.
func visiblePart(word string) string {
	previous := rune(0)
	visible := strings.Map(func(r rune) rune {
		if IsHint(previous, r) || r == zeroWidthSpace || unicode.Is(unicode.Bidi_Control, r) {
			return -1
		}
		previous = r
		return r
	}, word)
	if visible == "" || !utf8.ValidString(word) {
		return word
	}
	return visible
}

// IsHint reports whether r, after the visible character previous, only tells a
// typesetter where to break or join a word, or a reader which Cyrillic vowel to stress.
func IsHint(previous, r rune) bool {
	switch r {
	case joiner, nonJoiner:
		return !isSpeltWithJoiners(previous)
	case acute:
		return strings.ContainsRune("аеёиоуыэюяєії", unicode.ToLower(previous))
	case grave: // ѐ and ѝ are letters
		return strings.ContainsRune("аёоуыэюяєії", unicode.ToLower(previous))
	}
	return r == softHyphen || r == wordJoiner || r == byteOrderMark
}

// MayHaveHints is a quick test that is false for most texts.
func MayHaveHints(text string) bool {
	for _, hint := range [...]string{string(softHyphen), string(nonJoiner), string(joiner), string(wordJoiner), string(byteOrderMark)} {
		// Most letters share their first byte with others, so the last is rarer.
		if strings.IndexByte(text, hint[len(hint)-1]) >= 0 && strings.Contains(text, hint) {
			return true
		}
	}
	return strings.IndexByte(text, string(acute)[0]) >= 0 // or a grave
}

// isSpeltWithJoiners reports whether r is an emoji, or of a script such as
// Persian's or Hindi's, in which a joiner is a part of the spelling.
func isSpeltWithJoiners(r rune) bool {
	const firstArabic = 0x600
	return r >= firstArabic && !unicode.IsSpace(r) && !unicode.IsPunct(r) &&
		!unicode.In(r, unicode.Latin, unicode.Greek, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul) && r != 'ー'
}
