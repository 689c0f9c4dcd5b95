package tokenize

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/segment"
)

// A scanner cuts text into atoms, a paragraph at a time.
type scanner struct {
	paragraph
	position int

	// Working memory for package segment.
	run      []byte
	segments [][]byte
	types    []int
}

func (s *scanner) reset(text string) {
	s.text = text
	s.position, _ = skipSpace(text, 0)
}

// nextParagraph reads the next paragraph's atoms, and reports whether it has any.
func (s *scanner) nextParagraph() bool {
	s.atoms = s.atoms[:0]
	text, i, before := s.text, s.position, hardBreak
	for i < len(text) {
		end, k := plainWord(text, i)
		if end > i {
			s.atoms = append(s.atoms, atom{start: i, end: end, kind: k, gap: before})
		} else {
			end = s.add(i, before)
		}
		if isVisibleASCII(at(text, end)) {
			i, before = end, noGap
			continue
		}
		if at(text, end) == ' ' && isVisibleASCII(at(text, end+1)) {
			i, before = end+1, space
			continue
		}
		next, ends := skipSpace(text, end)
		switch i = next; {
		case ends > 1:
			s.position = i
			return true
		case ends == 1:
			before = lineEnd
		case next > end:
			before = space
		default:
			before = noGap
		}
	}
	s.position = i
	return len(s.atoms) > 0
}

// plainWord is the fast path for most atoms. It returns the end of the ASCII
// word at i, or i if there is none or it may be the start of something longer.
func plainWord(text string, i int) (end int, k kind) {
	if k = lower; isUpper(text[i]) {
		k = title
	} else if !isLower(text[i]) {
		return i, k
	}
	end = i + 1
	for limit := min(len(text), i+maxWordBytes); end < limit && isLower(text[end]); {
		end++
	}
	if c := at(text, end); c != ' ' && (c >= utf8.RuneSelf || isUpper(c) || c == ':' || c == '/' || c == '.' && text[i]|0x20 == 'w') {
		return i, k
	}
	return end, k
}

// skipSpace returns the end of the white space at i, and the lines that it ends.
func skipSpace(text string, i int) (end, lines int) {
	for previous := rune(0); i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		if !isSpace(r) {
			break
		}
		lines += lineEnds(previous, r)
		previous, i = r, i+size
	}
	return i, lines
}

// add appends the atom that starts at i, and returns its end.
func (s *scanner) add(i int, before gap) int {
	rest := window(s.text[i:])
	r, _ := utf8.DecodeRuneInString(rest)
	var n int
	var k kind
	switch {
	case unicode.IsLetter(r):
		if n, k = s.url(rest, before), link; n == 0 {
			n, k = s.letters(rest)
		}
	case unicode.IsDigit(r):
		n, k = numberLength(rest), number
	case r == '@' && before == noGap && s.addAddress(i, rest):
		return s.atoms[len(s.atoms)-1].end
	default:
		n, k = mark(rest, before == noGap && s.kind(len(s.atoms)-1).isAlphanumeric())
	}
	n = clusterEnd(rest, n)
	s.atoms = append(s.atoms, atom{start: i, end: i + n, kind: k, gap: before, decomposed: isDecomposed(rest[:n])})
	return i + n
}

// window returns as many whole characters of s as an atom may hold.
func window(s string) string { return s[:runeBoundary(s, maxWordBytes)] }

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

// clusterEnd moves n past whatever belongs to the character before s[n].
func clusterEnd(s string, n int) int {
	for joined := false; at(s, n) >= utf8.RuneSelf; {
		r, size := utf8.DecodeRuneInString(s[n:])
		if !extends(r) && (!joined || !unicode.Is(unicode.S, r) && !isPictograph(r)) {
			break
		}
		joined, n = r == joiner, n+size
	}
	return n
}

// letters measures the word that text starts with.
func (s *scanner) letters(text string) (n int, k kind) {
	const firstComplex = 0x590 // before it lie Latin, Greek, Cyrillic and Armenian
	capitals, small, simple := 0, 0, true
	first, _ := utf8.DecodeRuneInString(text)
	if isUnspaced(first) {
		return unspacedLength(text), unspaced
	}
	for n < len(text) {
		r, size := utf8.DecodeRuneInString(text[n:])
		if unicode.IsLower(r) {
			small++
		} else if unicode.IsUpper(r) {
			capitals++
		} else if !extends(r) && (!unicode.IsLetter(r) || isUnspaced(r)) {
			break
		} else if r >= firstComplex {
			simple = false
		}
		n += size
	}
	if !simple {
		n = s.firstSegment(text[:n])
	}
	switch {
	case capitals+small == 0:
		return n, caseless
	case capitals > 1 && small == 0:
		return n, upper
	case capitals > 0:
		return n, title
	}
	return n, lower
}

// firstSegment measures the first word of a run of letters by Unicode's rules.
// The run must be valid UTF-8, or package segment would drop bytes.
func (s *scanner) firstSegment(run string) int {
	s.run = append(s.run[:0], run...)
	var err error
	s.segments, s.types, _, err = segment.SegmentWordsDirect(s.run, s.segments[:0], s.types[:0])
	// The package takes letters newer than its tables for marks, one by one.
	if err != nil || len(s.segments) == 0 || s.types[0] == segment.None {
		return len(run)
	}
	return len(s.segments[0])
}

// unspacedLength measures a character, with the Thai and Lao vowels that are
// written beside it and cannot stand alone.
func unspacedLength(text string) int {
	r, n := utf8.DecodeRuneInString(text)
	if next, size := utf8.DecodeRuneInString(text[n:]); strings.ContainsRune("เแโใไເແໂໃໄ", r) && unicode.IsLetter(next) {
		n += size
	}
	for {
		n = clusterEnd(text, n)
		r, size := utf8.DecodeRuneInString(text[n:])
		if size == 0 || !strings.ContainsRune("ะาำະາຳ", r) {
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

// mark measures an atom that starts with neither a letter nor a digit.
func mark(text string, afterWord bool) (n int, k kind) {
	if n := emoticonLength(text, afterWord); n > 0 {
		return n, emoji
	}
	r, n := utf8.DecodeRuneInString(text)
	switch k = markKind(r); {
	case (r == '@' || r == '#') && !afterWord:
		if handle := handleLength(text); handle > 0 {
			return handle, link
		}
	case r == '&':
		if entity := entityLength(text); entity > 0 {
			return entity, symbol
		}
	case isFlagLetter(r):
		if next, size := utf8.DecodeRuneInString(text[n:]); isFlagLetter(next) {
			return n + size, emoji
		}
	case r == '?' || r == '!':
		return len(text) - len(strings.TrimLeft(text, "?!")), stop
	}
	if at(text, n) != text[0] || !strings.ContainsRune(".-*=_+#~<>/$^`'…—", r) {
		return n, k
	}
	n = len(text) - len(strings.TrimLeft(text, text[:n]))
	switch {
	case n == utf8.RuneLen(r):
	case k == period:
		k = ellipsis
	case k == hyphen:
		k = dash
	case k == apostrophe:
		k = quote
	}
	return n, k
}
