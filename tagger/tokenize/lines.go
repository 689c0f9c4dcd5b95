package tokenize

import (
	"strings"
	"unicode/utf8"
)

// Prose is wrapped at a width between these, in characters.
const narrowestWrap, widestWrap = 50, 132

// A line is the segments from first to last, inclusive.
type line struct {
	first, last int
	width       int
}

// A lineStyle describes the lines of a paragraph as a whole.
type lineStyle struct {
	wrapped    bool // they look like prose that was wrapped at one width
	punctuated bool // some line ends in a stop
}

// resolveLineEnds decides which line ends only wrap a sentence, and which
// close a heading, a list item or a message. Treebanks do not record line
// ends, so this is never learned. It returns its working memory.
func (p *paragraph) resolveLineEnds(lines []line) []line {
	lines = p.appendLines(lines[:0])
	if len(lines) == 1 {
		return lines
	}
	for i, l := range lines {
		lines[i].width = p.width(l.first, l.last)
	}
	style := p.styleOf(lines)
	for i, next := range lines[1:] {
		p.segments[next.first].gap = space
		if p.breaksAfter(lines, i, style) {
			p.segments[next.first].gap = hardBreak
		}
	}
	return lines
}

// appendLines appends the paragraph's lines, as yet without their widths.
func (p *paragraph) appendLines(lines []line) []line {
	first := 0
	for i := range p.segments {
		if p.segments[i].gap == lineEnd {
			lines = append(lines, line{first: first, last: i - 1})
			first = i
		}
	}
	return append(lines, line{first: first, last: len(p.segments) - 1})
}

func (p *paragraph) styleOf(lines []line) lineStyle {
	widest, punctuated := 0, false
	for _, l := range lines {
		widest = max(widest, l.width)
		punctuated = punctuated || p.endsInStop(l.last)
	}
	full, ends := 0, len(lines)-1
	for i := range ends {
		if p.isFull(lines, i) {
			full++
		}
	}
	// The period of "Inc." does not make a signature prose.
	isProse := widest >= narrowestWrap || punctuated && !p.isGreeting(lines[0])
	return lineStyle{wrapped: isProse && 2*full >= ends, punctuated: punctuated}
}

// width counts the characters from one segment to another. Where they are
// plainly more than a wrapped line holds, it counts bytes, which is quicker.
func (p *paragraph) width(first, last int) int {
	text := p.text[p.segments[first].start:p.segments[last].end]
	if len(text) > 3*widestWrap {
		return len(text)
	}
	return utf8.RuneCountInString(text)
}

// breaksAfter reports whether no sentence runs on from line i to the next.
func (p *paragraph) breaksAfter(lines []line, i int, style lineStyle) bool {
	l, next := lines[i], lines[i+1]
	full, narrow := p.isFull(lines, i), l.width < narrowestWrap
	last, nextIsLower := p.kind(l.last), p.kind(next.first) == lower
	switch {
	case p.standsAlone(l) || p.standsAlone(next) || p.startsItem(next.first):
		return true
	case last == comma:
		return p.isGreeting(l) && !nextIsLower && (!full || !style.wrapped && i == 0)
	case last == hyphen, last == lower && classOf(p.textOf(l.last))&connective != 0:
		return false
	case nextIsLower:
		// Messages, unlike prose, may start with a small letter.
		casual := !style.punctuated || p.kind(0) == lower || p.endsInStop(l.last)
		return casual && !style.wrapped && (!full || narrow)
	}
	return !full || !style.wrapped && narrow
}

// isGreeting reports whether a line is like "Thanks," or "Dear Ms Reed,".
func (p *paragraph) isGreeting(l line) bool { return p.kind(l.last) == comma && l.last-l.first < 4 }

// isFull reports whether line i looks wrapped: with the next word, it would
// be nearly as wide as its neighbours.
func (p *paragraph) isFull(lines []line, i int) bool {
	width := 0
	for _, l := range lines[max(0, i-1):min(len(lines), i+3)] {
		width = max(width, l.width)
	}
	next := lines[i+1]
	last := next.first
	for last < next.last && p.attached(last+1) {
		last++
	}
	needed := lines[i].width + 1 + p.width(next.first, last)
	return lines[i].width <= widestWrap && 4*needed > 3*min(width, widestWrap)
}

// standsAlone recognises a Markdown heading, table row, rule or fence, a line of
// markup, and a header of an e-mail.
func (p *paragraph) standsAlone(l line) bool {
	switch word := p.textOf(l.first); word[0] {
	case '#':
		return p.kind(l.first) == symbol && !p.attached(l.first+1)
	case '|':
		return true
	case '<':
		return p.slice(l.first, l.last+1).isMarkup()
	case '`', '~':
		return len(word) >= len("```")
	case '=', '-', '_', '*':
		return l.first == l.last
	default:
		return p.textOf(l.first+1) == ":" && classOf(word)&header != 0 && p.kind(l.first) == title
	}
}

// startsItem reports whether segment i is a bullet or a list item's number.
func (p *paragraph) startsItem(i int) bool {
	if p.isItemNumber(i) {
		mark := p.textOf(i + 1)
		return (mark == "." || mark == ")") && p.attached(i+1) && p.spaced(i+2)
	}
	bullet := p.textOf(i)
	return utf8.RuneCountInString(bullet) == 1 && strings.Contains("-*+•◦‣▪●", bullet) && !p.attached(i+1)
}

// isMarkup reports whether the segments start with an HTML or XML tag and end with one.
func (p *paragraph) isMarkup() bool {
	return p.textOf(0) == "<" && p.attached(1) && (p.kind(1) == lower || p.textOf(1) == "/") && p.textOf(len(p.segments)-1) == ">"
}
