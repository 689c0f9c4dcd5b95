package tokenize

import (
	"strings"
	"unicode/utf8"
)

// Prose is wrapped at a width between these, in characters.
const narrowestWrap, widestWrap = 50, 132

// A line is the atoms from first to last, inclusive.
type line struct {
	first, last int
	width       int
}

// resolveLineEnds decides which line ends only wrap a sentence, and which
// close a heading, a list item or a message. Treebanks do not record line
// ends, so this is never learned. It returns its working memory.
func (p paragraph) resolveLineEnds(lines []line) []line {
	lines = append(lines[:0], line{})
	for i := range p.atoms {
		if p.atoms[i].gap == lineEnd {
			lines[len(lines)-1].last = i - 1
			lines = append(lines, line{first: i})
		}
	}
	if len(lines) == 1 {
		return lines
	}
	lines[len(lines)-1].last = len(p.atoms) - 1

	widest, full, punctuated := 0, 0, false
	for i, l := range lines {
		lines[i].width = p.width(l.first, l.last)
		widest = max(widest, lines[i].width)
		punctuated = punctuated || p.endsInStop(l.last)
	}
	for i := range lines[1:] {
		if p.isFull(lines, i) {
			full++
		}
	}
	// The stop of "Inc." does not make a signature prose.
	wrapped := 2*full >= len(lines)-1 && (widest >= narrowestWrap || punctuated && !p.isGreeting(lines[0]))

	for i, next := range lines[1:] {
		p.atoms[next.first].gap = space
		if p.breaksAfter(lines, i, wrapped, punctuated) {
			p.atoms[next.first].gap = hardBreak
		}
	}
	return lines
}

// width counts the characters from one atom to another, until it is plainly
// more than a wrapped line holds.
func (p paragraph) width(first, last int) int {
	text := p.text[p.atoms[first].start:p.atoms[last].end]
	if len(text) > 3*widestWrap {
		return len(text)
	}
	return utf8.RuneCountInString(text)
}

// breaksAfter reports whether no sentence runs on from line i to the next.
func (p paragraph) breaksAfter(lines []line, i int, wrapped, punctuated bool) bool {
	l, next := lines[i], lines[i+1]
	full, small := p.isFull(lines, i), p.kind(next.first) == lower
	switch {
	case p.standsAlone(l) || p.standsAlone(next) || p.startsItem(next.first):
		return true
	case p.kind(l.last) == comma:
		return p.isGreeting(l) && !small && (!full || !wrapped && i == 0)
	case p.kind(l.last) == hyphen || p.kind(l.last) == lower && wordClass(p.word(l.last))&connective != 0:
		return false
	case small:
		// Messages, unlike prose, may start with a small letter.
		casual := !punctuated || p.kind(0) == lower || p.endsInStop(l.last)
		return casual && !wrapped && (!full || l.width < narrowestWrap)
	}
	return !full || !wrapped && l.width < narrowestWrap
}

// isGreeting reports whether a line is like "Thanks," or "Dear Ms Reed,".
func (p paragraph) isGreeting(l line) bool { return p.kind(l.last) == comma && l.last-l.first < 4 }

// isFull reports whether line i looks wrapped: with the next word, it would
// be nearly as wide as its neighbours.
func (p paragraph) isFull(lines []line, i int) bool {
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
func (p paragraph) standsAlone(l line) bool {
	switch word := p.word(l.first); word[0] {
	case '#':
		return p.kind(l.first) == symbol && !p.attached(l.first+1)
	case '|':
		return true
	case '<':
		return paragraph{p.text, p.atoms[l.first : l.last+1]}.isMarkup()
	case '`', '~':
		return len(word) >= len("```")
	case '=', '-', '_', '*':
		return l.first == l.last
	default:
		return p.word(l.first+1) == ":" && wordClass(word)&header != 0 && p.kind(l.first) == title
	}
}

// startsItem reports whether atom i is a bullet or a list item's number.
func (p paragraph) startsItem(i int) bool {
	word := p.word(i)
	if p.kind(i) == number {
		return len(word) <= 2 && p.attached(i+1) && (p.word(i+1) == "." || p.word(i+1) == ")") &&
			!p.attached(i+2) && i+2 < len(p.atoms) && p.atoms[i+2].gap == space
	}
	return utf8.RuneCountInString(word) == 1 && strings.Contains("-*+•◦‣▪●", word) && !p.attached(i+1)
}

// endsInStop reports whether atom i is a stop, or closes a quotation after one.
func (p paragraph) endsInStop(i int) bool {
	const maxClosers = 4
	for n := 0; n < maxClosers && p.kind(i).mayClose(); n++ {
		i--
	}
	return p.kind(i).isTerminal()
}

// isMarkup reports whether the atoms start with an HTML or XML tag and end with one.
func (p paragraph) isMarkup() bool {
	return p.word(0) == "<" && p.attached(1) && (p.kind(1) == lower || p.word(1) == "/") && p.word(len(p.atoms)-1) == ">"
}
