package tokenize

import (
	"unicode"
	"unicode/utf8"

	uax29 "github.com/blevesearch/segment"

	"github.com/chaintag/chaintag/internal/wordfold"
	"github.com/chaintag/chaintag/tagger/internal/chars"
)

// A scanner cuts text into segments, a paragraph at a time.
type scanner struct {
	paragraph
	position int // where the next paragraph starts

	// Working memory for firstUnicodeWord.
	run       []byte
	words     [][]byte
	wordTypes []int
}

func (s *scanner) reset(text string) {
	s.text = text
	s.position, _ = skipSpace(text, 0)
}

// nextParagraph reads the next paragraph's segments, and reports whether it has any.
func (s *scanner) nextParagraph() bool {
	s.segments = s.segments[:0]
	text, i, before := s.text, s.position, hardBreak
	for i < len(text) {
		end, k := plainWord(text, i)
		if end > i {
			s.add(i, end, k, before)
		} else {
			end = s.addSegment(i, before)
		}

		// Fast paths for the usual gaps: none, and one space.
		if isVisibleASCII(chars.ByteAt(text, end)) {
			i, before = end, noGap
			continue
		}
		if chars.ByteAt(text, end) == ' ' && isVisibleASCII(chars.ByteAt(text, end+1)) {
			i, before = end+1, space
			continue
		}

		next, lines := skipSpace(text, end)
		switch {
		case lines > 1:
			s.position = next
			return true
		case lines == 1:
			before = lineEnd
		case next > end:
			before = space
		default:
			before = noGap
		}
		i = next
	}
	s.position = i
	return len(s.segments) > 0
}

// plainWord is the fast path for most segments. It returns the end of the ASCII
// word at i, or i if there is none or it may be the start of something longer.
func plainWord(text string, i int) (end int, k kind) {
	switch {
	case isUpper(text[i]):
		k = title
	case isLower(text[i]):
		k = lower
	default:
		return plainCharacter(text, i)
	}
	end = i + 1
	limit := min(len(text), i+maxWordBytes)
	for end < limit && isLower(text[end]) {
		end++
	}
	next := chars.ByteAt(text, end)
	if next == ' ' {
		return end, k
	}
	mayBeLonger := next >= utf8.RuneSelf || isUpper(next)
	mayBeURL := next == ':' || next == '/' || next == '.' && text[i]|lowerCaseBit == 'w'
	if mayBeLonger || mayBeURL {
		return i, k
	}
	return end, k
}

// plainCharacter is plainWord for a character that plainly stands alone: a comma or
// period before a space, or a Chinese or Japanese letter before another.
func plainCharacter(text string, i int) (end int, k kind) {
	r, size := utf8.DecodeRuneInString(text[i:])
	switch next, _ := utf8.DecodeRuneInString(text[i+size:]); {
	case next == ' ' && (r == ',' || r == '.'):
		return i + size, markKind(r)
	case wordfold.IsHanOrKana(r) && wordfold.IsHanOrKana(next):
		return i + size, unspaced
	}
	return i, k
}

// addSegment appends the segment that starts at i, and returns its end.
func (s *scanner) addSegment(i int, before gap) int {
	rest := s.text[i:]
	rest = rest[:runeBoundary(rest, maxWordBytes)]
	r, _ := utf8.DecodeRuneInString(rest)
	if r == '@' && before == noGap {
		if first, end, ok := s.findEmail(i, rest); ok {
			s.mergeIntoLink(first, end)
			return end
		}
	}
	var n int
	var k kind
	switch {
	case unicode.IsLetter(r):
		n, k = s.measureWord(rest, before)
	case unicode.IsDigit(r):
		n, k = numberLength(rest), number
	default:
		afterWord := before == noGap && s.kind(len(s.segments)-1).isAlphanumeric()
		n, k = measureMark(rest, afterWord)
	}
	n = clusterEnd(rest, n)
	s.add(i, i+n, k, before).decomposed = isDecomposed(rest[:n])
	return i + n
}

// add appends a segment. It sets the fields in place, as a copy would wait for them.
func (s *scanner) add(start, end int, k kind, before gap) *segment {
	s.segments = append(s.segments, segment{})
	added := &s.segments[len(s.segments)-1]
	added.start, added.end, added.kind, added.gap = start, end, k, before
	return added
}

// mergeIntoLink replaces the segments from first on by one link, up to byte end.
func (s *scanner) mergeIntoLink(first, end int) {
	s.segments = s.segments[:first+1]
	s.segments[first].end = end
	s.segments[first].kind = link
}

// measureWord returns the length and kind of a segment that starts with a letter.
func (s *scanner) measureWord(text string, before gap) (n int, k kind) {
	afterPeriod := before == noGap && s.kind(len(s.segments)-1) == period
	if startsURL(text, afterPeriod) {
		return urlLength(text), link
	}
	if first, _ := utf8.DecodeRuneInString(text); isUnspaced(first) {
		return unspacedLength(text), unspaced
	}
	n, k, complexScript := measureLetters(text)
	if complexScript {
		n = s.firstUnicodeWord(text[:n])
	}
	return n, k
}

// firstUnicodeWord measures the first word of a run of letters by the rules of
// UAX #29. The run must be valid UTF-8, or the library would drop bytes.
func (s *scanner) firstUnicodeWord(run string) int {
	s.run = append(s.run[:0], run...)
	var err error
	s.words, s.wordTypes, _, err = uax29.SegmentWordsDirect(s.run, s.words[:0], s.wordTypes[:0])
	// The library takes letters newer than its tables for marks, one by one.
	if err != nil || len(s.words) == 0 || s.wordTypes[0] == uax29.None {
		return len(run)
	}
	return len(s.words[0])
}
