package redact

import (
	"html"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/chaintag/chaintag/tagger/internal/align"
	"github.com/chaintag/chaintag/tagger/internal/chars"
	"github.com/chaintag/chaintag/tagger/internal/patterns"
)

// maxNesting is how many times a text may have been escaped.
const maxNesting = 5

// decode returns what a text says once its escapes, colour codes and odd forms
// of characters are gone, and the runs of each round of that, the first first.
func decode(text string) (string, []align.Runs) {
	var rounds []align.Runs
	for range maxNesting {
		var d disguises
		plain, runs := rewrite(text, d.read)
		if runs == nil {
			break
		}
		text, rounds = plain, append(rounds, runs)
	}
	return text, rounds
}

// An escapeReader returns the meaning and the length of the escape at an offset,
// or the length 0. It is asked about the bytes of mayEscape, in order.
type escapeReader func(source string, at int) (text string, size int)

var mayEscape = func() (set [256]bool) {
	for c := range set {
		set[c] = c >= 0xC2 || strings.ContainsRune("\x1b\\%&#^:\"", rune(c))
	}
	return set
}()

// rewrite replaces the escapes of a source. The runs are nil if it has none.
func rewrite(source string, read escapeReader) (string, align.Runs) {
	var text strings.Builder
	var runs align.Runs
	done := 0
	for at := 0; at < len(source); at++ {
		if !mayEscape[source[at]] {
			continue
		}
		meaning, size := read(source, at)
		if size == 0 {
			continue
		}
		if runs == nil {
			text.Grow(len(source))
		}
		if done < at {
			text.WriteString(source[done:at])
			runs.Add(at-done, at-done)
		}
		text.WriteString(meaning)
		runs.Add(len(meaning), size)
		done = at + size
		at = done - 1
	}
	if runs == nil {
		return source, nil
	}
	text.WriteString(source[done:])
	runs.Add(len(source)-done, len(source)-done)
	return text.String(), runs
}

// disguises reads the escapes of a text whose format is not known.
type disguises struct {
	urlEnd, pathEnd int // of the latest web address, and of the latest Windows path
}

func (d *disguises) read(source string, at int) (string, int) {
	rest := source[at:]
	switch rest[0] {
	case ':':
		d.noteColon(source, at)
		return "", 0
	case '\\':
		if start, end := patterns.DomainUserAt(source, at); start < end || at < d.pathEnd {
			return "", 0
		}
		if size := terminalCode(rest); size > 0 {
			return "", size
		}
		return backslashEscape(rest)
	case '%':
		if at >= d.urlEnd && patterns.IsInPassword(source, at) {
			return "", 0
		}
		text, size := encodedRune(rest, "%")
		if at < d.urlEnd && strings.ContainsAny(text, " \t\r\n\"<>[]{}|\\^`,;") {
			text = "+" // which does not end the address
		}
		return text, size
	case '&':
		return characterReference(rest)
	case '\x1b', '#', '^':
		return "", terminalCode(rest)
	}
	r, size := utf8.DecodeRuneInString(rest)
	if plain := plainRune(r); plain != r {
		return string(plain), size
	}
	if isInvisible(r) {
		return "", size
	}
	return "", 0
}

func (d *disguises) noteColon(source string, at int) {
	rest := source[at+1:]
	isDrive := at > 0 && 'A' <= source[at-1] && source[at-1] <= 'Z' && !isWordRune(chars.Last(source[:at-1]))
	switch {
	case at >= d.urlEnd && strings.HasPrefix(rest, "//"):
		d.urlEnd = at + 1 + indexAny(rest, " \t\r\n\"<")
	case at >= d.pathEnd && isDrive && strings.HasPrefix(rest, `\`) && !strings.HasPrefix(strings.TrimLeft(rest, `\`), "n"):
		d.pathEnd = at + 1 + indexAny(rest, " \t\r\n\"")
	}
}

// terminalCode returns the length of the colour or cursor code that a text starts with, or 0.
func terminalCode(text string) int {
	for _, start := range []string{"\x1b[", "\x1b(", `\e[`, `\033[`, "#033[", "^[["} {
		if parameters, ok := strings.CutPrefix(text, start); ok {
			if final := strings.TrimLeft(parameters, "0123456789;:?"); final != "" && '@' <= final[0] && final[0] <= '~' {
				return len(text) - len(final) + 1
			}
		}
	}
	return 0
}

// backslashEscape reads the escapes of JSON, and those that logs add to them.
func backslashEscape(text string) (string, int) {
	const letters, meanings = `nrtbf"'/\`, "\n\r\t\b\f\"'/\\"
	if len(text) < 2 {
		return "", 0
	}
	if i := strings.IndexByte(letters, text[1]); i >= 0 {
		return meanings[i : i+1], 2
	}
	if r, ok := hexAfter(text, `\u`, 4); ok {
		if low, ok := hexAfter(text[6:], `\u`, 4); ok && utf16.DecodeRune(r, low) != unicode.ReplacementChar {
			return string(utf16.DecodeRune(r, low)), 12
		}
		return string(r), 6
	}
	if r, ok := hexAfter(text, `\U`, 8); ok {
		return string(r), 10
	}
	return encodedRune(text, `\x`)
}

// encodedRune reads a character whose bytes in UTF-8 are each a prefix and two hexadecimal digits.
func encodedRune(text, prefix string) (string, int) {
	var encoded []byte
	for size := 0; ; {
		b, ok := hexAfter(text[size:], prefix, 2)
		if !ok {
			return "", 0
		}
		encoded, size = append(encoded, byte(b)), size+len(prefix)+2
		if utf8.Valid(encoded) {
			return string(encoded), size
		}
		if utf8.FullRune(encoded) {
			return "", 0
		}
	}
}

func hexAfter(text, prefix string, digits int) (rune, bool) {
	rest, ok := strings.CutPrefix(text, prefix)
	if !ok || len(rest) < digits {
		return 0, false
	}
	n, err := strconv.ParseUint(rest[:digits], 16, 31)
	return rune(n), err == nil
}

// characterReference reads one of HTML, such as "&#64;".
func characterReference(text string) (string, int) {
	const longest = 10
	size := strings.IndexByte(text[:min(len(text), longest)], ';') + 1
	if meaning := html.UnescapeString(text[:size]); utf8.RuneCountInString(meaning) == 1 {
		return meaning, size
	}
	return "", 0
}

// plainRune returns the ASCII form of a digit, of a space or hyphen that does
// not break, and of the full-width characters that data is written in.
func plainRune(r rune) rune {
	const fullWidth = '０' - '0'
	switch {
	case r == '\u00a0' || r == '\u2009' || r == '\u202f' || r == '\u3000':
		return ' '
	case '\u2010' <= r && r <= '\u2012' || r == '\u2212':
		return '-'
	case '！' <= r && r <= '～' && !strings.ContainsRune("！，；？", r):
		return r - fullWidth
	case r >= utf8.RuneSelf && unicode.IsDigit(r):
		zero := r
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + (r-zero)%10
	}
	return r
}

func isInvisible(r rune) bool {
	return r >= '\u00ad' && unicode.In(r, unicode.Cf, unicode.Variation_Selector)
}
