package tokenize

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A spacing describes the white space since the last visible character.
type spacing struct {
	lines int  // that it ends
	last  rune // its last character
}

// after returns the spacing once text has been read too.
func (s spacing) after(text string) spacing {
	for _, r := range text {
		if isSpace(r) {
			s = spacing{s.lines + lineEnds(s.last, r), r}
		} else {
			s = spacing{}
		}
	}
	return s
}

// MaxPieceBytes is the length of the longest [Piece].
const MaxPieceBytes = 64 << 10

// A Piece is a part of a text that can be split on its own.
type Piece struct {
	Text string
	// NewParagraph reports that the first sentence in Text opens a paragraph.
	// [Split] cannot know, and always says that it does.
	NewParagraph bool
}

// A Cutter cuts one text into pieces whose edges depend on the text alone.
// Pieces end at blank lines, so splitting them one by one equals splitting the
// whole text, unless a paragraph is too long for one piece.
// The zero value stands at the start of a text.
type Cutter struct {
	started bool    // a visible character has been cut
	before  spacing // the white space that ends what has been cut
}

// Cut returns the next piece, which rest starts with. Rest is all that is left
// of the text, or else more than [MaxPieceBytes] of it.
//
// The piece is all of rest if that fits. Otherwise it ends with the last
// paragraph that fits, or at the best place in a paragraph that is too long.
func (c *Cutter) Cut(rest string) Piece {
	if len(rest) > MaxPieceBytes {
		end := lastParagraphEnd(rest[:MaxPieceBytes])
		if end == 0 {
			end = bestCut(rest[:MaxPieceBytes+1])
		}
		rest = rest[:end]
	}
	start, _ := skipSpace(rest, 0)
	afterBlankLine := c.before.after(rest[:start]).lines > 1
	piece := Piece{Text: rest, NewParagraph: !c.started || afterBlankLine}
	visible := strings.TrimRightFunc(rest, isSpace)
	if visible != "" {
		*c = Cutter{started: true}
	}
	c.before = c.before.after(rest[len(visible):])
	return piece
}

// lastLineEnd returns where the last finished line of text ends, or 0.
func lastLineEnd(text string) int {
	i := strings.LastIndexFunc(text, func(r rune) bool { return lineEnds(0, r) > 0 })
	if i < 0 {
		return 0
	}
	_, size := utf8.DecodeRuneInString(text[i:])
	return i + size
}

// lastParagraphEnd returns where the last blank line of text ends, or 0.
func lastParagraphEnd(text string) int {
	for end := lastLineEnd(text); end > 0; {
		visible := strings.TrimRightFunc(text[:end], isSpace)
		if _, lines := skipSpace(text[:end], len(visible)); lines > 1 {
			return end
		}
		end = lastLineEnd(visible)
	}
	return 0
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
		return markKind(r) == strongStop
	}
	text = text[:len(text)-size]
	word := text[len(strings.TrimRightFunc(text, unicode.IsLetter)):]
	return utf8.RuneCountInString(word) != 1 && classOf(word)&abbreviation == 0
}

// A cutQuality ranks the places at which a paragraph can be cut, the worst first.
type cutQuality int

const (
	anywhere cutQuality = iota
	atClusterEnd
	atSpace
	atLineEnd
	atSentenceEnd
	atLineAndSentenceEnd
)

// bestCut returns the last of the best places to cut in the second half of text,
// short of its end.
func bestCut(text string) int {
	limit := runeBoundary(text, len(text)-utf8.UTFMax)
	best, quality := limit, anywhere
	for i := limit; i > len(text)/2 && quality < atLineAndSentenceEnd; {
		r, size := utf8.DecodeLastRuneInString(text[:i])
		if q := rateCut(text, i, r, quality); q > quality {
			best, quality = i, q
		}
		i -= size
	}
	return best
}

// rateCut rates a cut at byte i, after the character r. It skips the dearer
// tests where they could not beat the best so far.
func rateCut(text string, i int, r rune, best cutQuality) cutQuality {
	switch endsLine := lineEnds(0, r) > 0; {
	case endsLine && endsLikeSentence(text[:i]):
		return atLineAndSentenceEnd
	case endsLine:
		return atLineEnd
	case best >= atSentenceEnd:
		return anywhere
	case r == '。', r == ' ' && text[i] > ' ' && !isLower(text[i]) && endsLikeSentence(text[:i]):
		return atSentenceEnd
	case unicode.IsSpace(r):
		return atSpace
	case best == anywhere && r != zeroWidthJoiner && clusterEnd(text[:i+utf8.UTFMax], i) == i:
		return atClusterEnd
	}
	return anywhere
}
