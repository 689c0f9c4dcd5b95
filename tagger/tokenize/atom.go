package tokenize

import (
	"unicode"
	"unicode/utf8"
)

// An atom is a piece of text that no token boundary falls within: a run of
// letters, a number, a mark, a link or an emoji.
type atom struct {
	start, end int
	kind       kind
	gap        gap  // before it
	decomposed bool // it has an accent as a character of its own

	role       role
	contracted bool // it ends a token of several words
	firm       bool // no model may change its role
}

// A paragraph is the atoms between two blank lines.
type paragraph struct {
	text  string // the whole input
	atoms []atom
}

// word returns the text of atom i, or "" if there is none.
func (p paragraph) word(i int) string {
	if uint(i) >= uint(len(p.atoms)) {
		return ""
	}
	return p.text[p.atoms[i].start:p.atoms[i].end]
}

// kind returns the kind of atom i, or edge if there is none.
func (p paragraph) kind(i int) kind {
	if uint(i) >= uint(len(p.atoms)) {
		return edge
	}
	return p.atoms[i].kind
}

// attached reports whether atom i touches the one before.
func (p paragraph) attached(i int) bool {
	return uint(i) < uint(len(p.atoms)) && p.atoms[i].gap == noGap
}

// A role is what an atom does to the token and sentence before it.
type role uint8

const (
	continues role = iota
	startsToken
	startsSentence
	roles // how many there are
)

// A gap is the white space between two atoms.
type gap uint8

const (
	noGap     gap = iota
	space         // or the end of a wrapped line
	lineEnd       // until resolveLineEnds makes it a space or a hardBreak
	hardBreak     // no sentence crosses it
	gaps          // how many there are
)

// A kind is a class of atoms. Stored models depend on the numbers.
type kind uint8

const (
	lower    kind = iota // word
	title                // Word, McWord, W
	upper                // WORD
	caseless             // a word in a script that has spaces but no capitals
	number
	unspaced // a character of a script without spaces
	link     // a URL, an e-mail address, a handle or a hashtag
	emoji    // or emoticon
	period
	ellipsis
	stop // ? ! 。 and their like
	comma
	colon // or semicolon
	hyphen
	dash
	apostrophe
	quote
	opener
	closer
	symbol
	edge // beyond the paragraph
	kinds
)

func (k kind) isLetters() bool      { return k <= caseless }
func (k kind) isAlphanumeric() bool { return k <= number }
func (k kind) isCapitalised() bool  { return k == title || k == upper }
func (k kind) isTerminal() bool     { return period <= k && k <= stop }
func (k kind) mayClose() bool       { return k == apostrophe || k == quote || k == closer }

// mayEnd reports whether the rules let a sentence end with an atom of this kind.
func (k kind) mayEnd() bool { return k.isTerminal() || k.mayClose() || k == emoji }

// markKind classifies a character that is no letter, digit or space.
func markKind(r rune) kind {
	switch r {
	case '.':
		return period
	case '…':
		return ellipsis
	case '?', '!':
		return stop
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
		return stop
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
	byteOrderMark = '\uFEFF'
	joiner        = '\u200D'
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

// extends reports whether r belongs to the character before it, as accents,
// variation selectors, joiners and skin tones do.
func extends(r rune) bool {
	return r >= 0xAD && r != byteOrderMark && (unicode.In(r, unicode.M, unicode.Cf) || 0x1F3FB <= r && r <= 0x1F3FF)
}

// isDecomposed reports whether s may have a combining accent: a character
// from U+0300 to U+037F.
func isDecomposed(s string) bool {
	for i := range len(s) {
		if s[i]|1 == 0xCD {
			return true
		}
	}
	return false
}

func isPictograph(r rune) bool {
	return 0x1F000 <= r && r <= 0x1FAFF || 0x2600 <= r && r <= 0x27BF || 0x2B00 <= r && r <= 0x2B55
}

func isFlagLetter(r rune) bool { return 0x1F1E6 <= r && r <= 0x1F1FF }

func isUnspaced(r rune) bool {
	return r >= 0xE00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Thai, unicode.Hiragana, unicode.Katakana,
		unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

func isLower(c byte) bool        { return c-'a' < 26 }
func isUpper(c byte) bool        { return c-'A' < 26 }
func isLetter(c byte) bool       { return isLower(c | 0x20) }
func isDigit(c byte) bool        { return c-'0' < 10 }
func isVisibleASCII(c byte) bool { return c-'!' <= '~'-'!' }
func isAlphanumeric(c byte) bool { return isLetter(c) || isDigit(c) }

// at returns s[i], or 0 past the end.
func at(s string, i int) byte {
	if uint(i) < uint(len(s)) {
		return s[i]
	}
	return 0
}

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
