package tokenize

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// A spacing describes the white space since the last visible character.
type spacing struct {
	lines int  // that it ends
	last  rune // its last character
}

func (s *spacing) add(r rune) {
	if isSpace(r) {
		*s = spacing{s.lines + lineEnds(s.last, r), r}
	} else {
		*s = spacing{}
	}
}

func (s spacing) after(text string) spacing {
	for _, r := range text {
		s.add(r)
	}
	return s
}

// A cutter holds the text that has been read but not given out.
type cutter struct {
	pending []byte
	before  spacing // at its start

	scanned         int     // how much of it has been looked at
	spacing         spacing // at that point
	paragraph, line int     // where the last of each ends, or 0
}

func newCutter() *cutter {
	start := spacing{lines: 2} // as after a blank line
	return &cutter{before: start, spacing: start}
}

// scan notes the ends of lines and paragraphs, as far as a piece may reach.
func (c *cutter) scan() {
	text, i := c.pending[:min(len(c.pending), maxPieceBytes)], c.scanned
	for i < len(text) && utf8.FullRune(text[i:]) {
		r, size := utf8.DecodeRune(text[i:])
		i += size
		c.spacing.add(r)
		if lineEnds(0, r) > 0 {
			if c.line = i; c.spacing.lines > 1 {
				c.paragraph = i
			}
		}
		for c.spacing.lines == 0 && i < len(text) && text[i]-' ' <= '~'-' ' {
			i++
		}
	}
	c.scanned = i
}

// next returns the length of the piece that is ready, or 0.
func (c *cutter) next(atEnd bool) int {
	c.scan()
	switch {
	case atEnd && len(c.pending) <= maxPieceBytes:
		return len(c.pending)
	case c.paragraph == 0 && len(c.pending) > maxPieceBytes:
		return bestCut(string(c.pending[:maxPieceBytes+1]))
	}
	return c.paragraph
}

// take gives out the first n bytes.
func (c *cutter) take(n int) Piece {
	text := string(c.pending[:n])
	start, _ := skipSpace(text, 0)
	piece := Piece{text, c.before.after(text[:start]).lines > 1}
	end := c.before
	if visible := strings.TrimRightFunc(text, isSpace); visible != "" {
		end, text = spacing{}, text[len(visible):]
	}
	end = end.after(text)
	*c = cutter{pending: append(c.pending[:0], c.pending[n:]...), before: end, spacing: end}
	return piece
}

// patience returns how long to wait for more before giving out the finished
// lines, or 0 if there are none.
func (c *cutter) patience() time.Duration {
	switch {
	case c.line == 0:
		return 0
	case c.spacing.lines == 0:
		return idleMidLine
	case endsLikeSentence(string(c.pending[max(0, c.line-lookBack):c.line])):
		return idleAfterStop
	}
	return idleAfterLine
}

// lookBack is how many bytes are enough to see how a line ends.
const lookBack = 32

// endsLikeSentence reports whether text ends with a stop that is not an
// abbreviation's, leaving aside quotes, brackets and white space.
func endsLikeSentence(text string) bool {
	text = strings.TrimRightFunc(text[max(0, len(text)-lookBack):], func(r rune) bool {
		return isSpace(r) || markKind(r).mayClose()
	})
	r, size := utf8.DecodeLastRuneInString(text)
	if r != '.' {
		return markKind(r) == stop
	}
	text = text[:len(text)-size]
	word := text[len(strings.TrimRightFunc(text, unicode.IsLetter)):]
	return utf8.RuneCountInString(word) != 1 && wordClass(word)&abbreviation == 0
}

// bestCut returns the best place to cut in the second half of text, short of its end.
func bestCut(text string) int {
	const (
		anywhere = iota
		atCluster
		atSpace
		atLineEnd
		atSentenceEnd
		atBothEnds
	)
	limit := runeBoundary(text, len(text)-utf8.UTFMax)
	best, quality := limit, anywhere
	for i := limit; i > len(text)/2 && quality < atBothEnds; {
		r, size := utf8.DecodeLastRuneInString(text[:i])
		q := anywhere
		switch endsLine := lineEnds(0, r) > 0; {
		case endsLine && endsLikeSentence(text[:i]):
			q = atBothEnds
		case endsLine:
			q = atLineEnd
		case quality >= atSentenceEnd:
		case r == '。', r == ' ' && text[i] > ' ' && !isLower(text[i]) && endsLikeSentence(text[:i]):
			q = atSentenceEnd
		case isSpace(r):
			q = atSpace
		case quality == anywhere && r != joiner && clusterEnd(text, i) == i:
			q = atCluster
		}
		if q > quality {
			best, quality = i, q
		}
		i -= size
	}
	return best
}
