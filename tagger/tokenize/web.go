package tokenize

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// url measures the web address that text starts with, or returns 0. In a bare
// one, such as "example.org/page", it starts at the last part of the host.
func (s *scanner) url(text string, before gap) int {
	n := 0
	for isLetter(at(text, n)) {
		n++
	}
	head, rest := text[:n], text[n:]
	switch at(rest, 0) {
	case ':':
		if !strings.HasPrefix(rest, "://") && (head != "mailto" || !isAlphanumeric(at(rest, 1))) {
			return 0
		}
	case '.':
		if !strings.EqualFold(head, "www") || !isAlphanumeric(at(rest, 1)) {
			return 0
		}
	case '/':
		if before != noGap || s.kind(len(s.atoms)-1) != period || !slices.Contains(topDomains, head) {
			return 0
		}
	default:
		return 0
	}
	return urlLength(text)
}

var topDomains = []string{"com", "org", "net", "edu", "gov", "io", "co", "ly", "be", "dev", "uk", "de"}

// urlLength leaves out the punctuation after an address, and any bracket that
// it did not open.
func urlLength(text string) (end int) {
	depth := 0
	for i, r := range text {
		switch {
		case r == '(' || r == '[':
			depth++
			continue
		case r == ')' || r == ']':
			if depth--; depth < 0 {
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

// addAddress makes one atom of the e-mail address whose "@" is at i and starts
// rest. It reports whether there is one.
func (s *scanner) addAddress(i int, rest string) bool {
	const maxLocalBytes, maxHostBytes = 64, 255
	host := 0
	for n := 1; n <= maxHostBytes; n++ {
		if c := at(rest, n); isAlphanumeric(c) {
			host = n + 1
		} else if host != n || c != '.' && c != '-' {
			break
		}
	}
	first := len(s.atoms)
	for j := first - 1; j >= 0 && i-s.atoms[j].start <= maxLocalBytes; j-- {
		if s.atoms[j].kind.isAlphanumeric() {
			first = j
		} else if word := s.word(j); !strings.Contains("..._-+%", word) {
			break
		}
		if !s.attached(j) {
			break
		}
	}
	if host == 0 || first == len(s.atoms) {
		return false
	}
	s.atoms = s.atoms[:first+1]
	s.atoms[first].end, s.atoms[first].kind = i+clusterEnd(rest[:min(len(rest), 2*maxHostBytes)], host), link
	return true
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
		n = 1
		if c := at(text, n); c == '-' || c == '\'' {
			n++
		}
		mouths := ")(DPpO/|]*"
		if afterWord {
			mouths = ")(DP"
		}
		mouth := at(text, n)
		if strings.IndexByte(mouths, mouth) < 0 {
			return 0
		}
		for n++; (mouth == ')' || mouth == '(') && at(text, n) == mouth; {
			n++
		}
	case '<', '^', '-', '>':
		for _, face := range []string{"<3", "^_^", "-_-", ">_<", ">.<"} {
			if !afterWord && strings.HasPrefix(text, face) {
				n = len(face)
			}
		}
	}
	if n == 0 || isAlphanumeric(at(text, n)) || at(text, n) == '/' || isDigit(text[n-1]) && isDigit(at(text, n+1)) {
		return 0
	}
	if r, _ := utf8.DecodeRuneInString(text[n:]); unicode.IsLetter(r) {
		return 0
	}
	return n
}
