package tokenize

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chaintag/chaintag/tagger/internal/chars"
)

// startsURL reports whether text starts with a web address. A bare one, such as
// "example.org/page", is recognised at the last part of its host, after a period.
func startsURL(text string, afterPeriod bool) bool {
	n := 0
	for isLetter(chars.ByteAt(text, n)) {
		n++
	}
	head, rest := text[:n], text[n:]
	switch chars.ByteAt(rest, 0) {
	case ':':
		return strings.HasPrefix(rest, "://") || head == "mailto" && isAlphanumeric(chars.ByteAt(rest, 1))
	case '.':
		return strings.EqualFold(head, "www") && isAlphanumeric(chars.ByteAt(rest, 1))
	case '/':
		return afterPeriod && slices.Contains(topDomains, head)
	}
	return false
}

var topDomains = []string{"com", "org", "net", "edu", "gov", "io", "co", "ly", "be", "dev", "uk", "de"}

// urlLength measures a web address, without the punctuation after it or any
// bracket that it did not open.
func urlLength(text string) (end int) {
	depth := 0
	for i, r := range text {
		switch {
		case r == '(' || r == '[':
			depth++
			continue
		case r == ')' || r == ']':
			depth--
			if depth < 0 {
				return end
			}
		case strings.ContainsRune(".,;:!?'*", r):
			continue
		case r <= ' ' || strings.ContainsRune("<>\"`", r),
			r >= utf8.RuneSelf && !unicode.In(r, unicode.L, unicode.M, unicode.N):
			return end
		}
		end = i + utf8.RuneLen(r)
	}
	return end
}

// Limits on the two parts of an e-mail address.
const maxLocalBytes, maxHostBytes = 64, 255

// findEmail looks for an e-mail address whose "@" is at byte i and starts rest.
// It returns the segment, already scanned, that starts it, and the byte that ends it.
func (s *scanner) findEmail(i int, rest string) (first, end int, ok bool) {
	first, host := s.localPartStart(i), hostLength(rest)
	if first == len(s.segments) || host == 0 {
		return 0, 0, false
	}
	return first, i + clusterEnd(rest[:min(len(rest), 2*maxHostBytes)], host), true
}

// localPartStart returns the first segment of the name before the "@" at byte i,
// or the number of segments if there is no name.
func (s *scanner) localPartStart(i int) int {
	first := len(s.segments)
	for j := first - 1; j >= 0 && i-s.segments[j].start <= maxLocalBytes; j-- {
		if s.segments[j].kind.isAlphanumeric() {
			first = j
		} else if !strings.Contains("..._-+%", s.textOf(j)) { // one of these signs, or up to three periods
			break
		}
		if !s.attached(j) {
			break
		}
	}
	return first
}

// hostLength measures an "@" and the host after it, or returns 0.
func hostLength(text string) (end int) {
	for i := 1; i <= maxHostBytes; i++ {
		switch c := chars.ByteAt(text, i); {
		case isAlphanumeric(c):
			end = i + 1
		case i > end || c != '.' && c != '-':
			return end
		}
	}
	return end
}

// handleLength measures "@name" or "#topic", or returns 0.
func handleLength(text string) int {
	name := text[1:]
	if first, _ := utf8.DecodeRuneInString(name); !unicode.IsLetter(first) && first != '_' {
		return 0
	}
	return len(text) - len(strings.TrimLeftFunc(name, func(r rune) bool {
		return r == '_' || unicode.In(r, unicode.L, unicode.M, unicode.Nd)
	}))
}

// entityLength measures an HTML escape such as "&amp;", or returns 0.
func entityLength(text string) int {
	for _, entity := range []string{"&amp;", "&lt;", "&gt;", "&quot;", "&nbsp;"} {
		if strings.HasPrefix(text, entity) {
			return len(entity)
		}
	}
	return 0
}

// emoticonLength measures a face such as ":-)", or returns 0.
func emoticonLength(text string, afterWord bool) (n int) {
	switch text[0] {
	case ':', ';', '=':
		n = smileyLength(text, afterWord)
	case '<', '^', '-', '>':
		for _, face := range []string{"<3", "^_^", "-_-", ">_<", ">.<"} {
			if !afterWord && strings.HasPrefix(text, face) {
				n = len(face)
			}
		}
	}
	if n == 0 {
		return 0
	}
	next, _ := utf8.DecodeRuneInString(text[n:])
	runsOn := unicode.IsLetter(next) || isDigit(chars.ByteAt(text, n)) || next == '/'
	isNumber := isDigit(text[n-1]) && isDigit(chars.ByteAt(text, n+1)) // "<3.5"
	if runsOn || isNumber {
		return 0
	}
	return n
}

// smileyLength measures the eyes that text starts with, any nose, and a mouth.
// It returns 0 if there is no mouth.
func smileyLength(text string, afterWord bool) int {
	n := 1
	if nose := chars.ByteAt(text, n); nose == '-' || nose == '\'' {
		n++
	}
	mouths := ")(DPpO/|]*"
	if afterWord {
		mouths = ")(DP"
	}
	mouth := chars.ByteAt(text, n)
	if strings.IndexByte(mouths, mouth) < 0 {
		return 0
	}
	n++
	for (mouth == ')' || mouth == '(') && chars.ByteAt(text, n) == mouth {
		n++
	}
	return n
}
