package tokenize

import (
	"unicode"
	"unicode/utf8"

	"github.com/chaintag/chaintag/tagger/internal/chars"
)

// markKind classifies a character that is no letter, digit or space.
func markKind(r rune) kind {
	switch r {
	case '.':
		return period
	case '…':
		return ellipsis
	case '?', '!':
		return strongStop
	case ',', '，', '、', '،':
		return comma
	case ':', ';', '：', '；':
		return colon
	case '-', '‐', '‑':
		return hyphen
	case '\'', '’', '`', '´':
		return apostrophe
	case '"', '“', '”', '‘', '«', '»', '‹', '›':
		return quote
	case '(', '[', '{', '¿', '¡':
		return opener
	case ')', ']', '}':
		return closer
	}
	switch {
	case r < utf8.RuneSelf:
		return symbol
	case isPictograph(r):
		return emoji
	case unicode.Is(unicode.Sentence_Terminal, r):
		return strongStop
	case unicode.Is(unicode.Pd, r):
		return dash
	case unicode.Is(unicode.Ps, r):
		return opener
	case unicode.Is(unicode.Pe, r):
		return closer
	}
	return symbol
}

const (
	byteOrderMark   = '\uFEFF'
	zeroWidthJoiner = '\u200D'
)

func isSpace(r rune) bool { return unicode.IsSpace(r) || r == byteOrderMark }

// lineEnds returns how many lines r ends when it follows previous.
// Two with only white space between them end a paragraph.
func lineEnds(previous, r rune) int {
	switch r {
	case '\n':
		if previous == '\r' {
			return 0
		}
		return 1
	case '\r', '\v', '\f', '\u0085', '\u2028':
		return 1
	case '\u2029':
		return 2
	}
	return 0
}

// skipSpace returns the end of the white space at i, and the lines that it ends.
func skipSpace(text string, i int) (end, lines int) {
	for previous := rune(0); i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		if !isSpace(r) {
			break
		}
		lines += lineEnds(previous, r)
		previous = r
		i += size
	}
	return i, lines
}

// runeBoundary returns the last place up to n that is not inside a character.
func runeBoundary(s string, n int) int {
	if n >= len(s) {
		return len(s)
	}
	for i := n; i > n-utf8.UTFMax; i-- {
		if utf8.RuneStart(s[i]) {
			return i
		}
	}
	return n
}

// clusterEnd moves n to the end of the grapheme cluster that s[:n] ends in.
func clusterEnd(s string, n int) int {
	afterJoiner := false
	for chars.ByteAt(s, n) >= utf8.RuneSelf {
		r, size := utf8.DecodeRuneInString(s[n:])
		joined := afterJoiner && (unicode.Is(unicode.S, r) || isPictograph(r))
		if !joined && !extendsCluster(r) {
			break
		}
		afterJoiner = r == zeroWidthJoiner
		n += size
	}
	return n
}

// extendsCluster reports whether r belongs to the character before it, as
// accents, variation selectors, joiners and skin tones do.
func extendsCluster(r rune) bool {
	const softHyphen = '\u00AD' // the first that does
	return r >= softHyphen && r != byteOrderMark && (unicode.In(r, unicode.M, unicode.Cf) || isSkinTone(r))
}

func isSkinTone(r rune) bool { return 0x1F3FB <= r && r <= 0x1F3FF }

// isDecomposed reports whether s may have a combining accent: a character
// from U+0300 to U+037F.
func isDecomposed(s string) bool {
	for i := range len(s) {
		if s[i] == 0xCC || s[i] == 0xCD { // their first bytes in UTF-8
			return true
		}
	}
	return false
}

func isPictograph(r rune) bool {
	return 0x1F000 <= r && r <= 0x1FAFF || 0x2600 <= r && r <= 0x27BF || 0x2B00 <= r && r <= 0x2B55
}

func isFlagLetter(r rune) bool { return 0x1F1E6 <= r && r <= 0x1F1FF }

func isHan(r rune) bool { return 0x4E00 <= r && r <= 0x9FFF || unicode.Is(unicode.Han, r) }

// isUnspaced reports whether r is of a script that is written without spaces.
func isUnspaced(r rune) bool {
	const firstThai = 0xE00 // the others come later
	return r >= firstThai && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Thai, unicode.Hiragana, unicode.Katakana,
		unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// lowerCaseBit is set in a small ASCII letter, and clear in its capital.
const lowerCaseBit = 0x20

func isLower(c byte) bool        { return c-'a' < 26 }
func isUpper(c byte) bool        { return c-'A' < 26 }
func isLetter(c byte) bool       { return isLower(c | lowerCaseBit) }
func isDigit(c byte) bool        { return c-'0' < 10 }
func isVisibleASCII(c byte) bool { return c-'!' <= '~'-'!' }
func isAlphanumeric(c byte) bool { return isLetter(c) || isDigit(c) }

// foldRune makes capitals and the forms of the apostrophe count as one.
func foldRune(r rune) rune {
	if r == '’' || r == '`' || r == '´' {
		return '\''
	}
	return unicode.ToLower(r)
}

// appendFolded appends s to dst, character for character, as foldRune has it.
func appendFolded(dst []byte, s string) []byte {
	for _, r := range s {
		dst = utf8.AppendRune(dst, foldRune(r))
	}
	return dst
}
