package textio

import (
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable makes s safe to show on a terminal. Control characters (tabs and
// line ends too), direction overrides and invalid bytes become Go escapes.
func Printable(s string) string { return escapeControls(s, "") }

// escapeControls is [Printable], but spares some characters.
func escapeControls(s, spared string) string {
	var b strings.Builder
	done := 0
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		override := '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
		if unicode.IsControl(r) && !strings.ContainsRune(spared, r) || override || r == utf8.RuneError && size == 1 {
			b.WriteString(s[done:i])
			b.WriteString(strings.Trim(strconv.QuoteToASCII(s[i:i+size]), `"`))
			done = i + size
		}
		i += size
	}
	if done == 0 {
		return s
	}
	return b.String() + s[done:]
}

// Plural returns a count with its noun, as in "1 column" and "2 columns".
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Terminal returns a writer that makes all but tabs and line ends [Printable].
func Terminal(w io.Writer) io.Writer { return &terminal{w: w} }

type terminal struct {
	w     io.Writer
	runes runeBuffer
}

func (t *terminal) Write(p []byte) (int, error) {
	if _, err := io.WriteString(t.w, escapeControls(string(t.runes.next(p)), "\t\n")); err != nil {
		return 0, err
	}
	return len(p), nil
}
