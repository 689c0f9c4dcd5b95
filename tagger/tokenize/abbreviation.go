package tokenize

import (
	"strings"
	"unicode/utf8"
)

// isInitial reports whether segment i is a single letter.
func (p *paragraph) isInitial(i int) bool {
	text := p.textOf(i)
	_, size := utf8.DecodeRuneInString(text)
	return (p.kind(i) == lower || p.kind(i) == title) && clusterEnd(text, size) == len(text)
}

// isInDottedAbbreviation reports whether period i is within a word such as
// "Ph.D.", "U.S" or "ASP.NET".
func (p *paragraph) isInDottedAbbreviation(i int) bool {
	before, after := p.kind(i-1), p.kind(i+1)
	if !before.isLetters() || !after.isLetters() {
		return false
	}
	if p.isInitial(i + 1) {
		return p.textOf(i+2) == "." || p.isInitial(i-1)
	}
	return before == upper && after == upper
}

// abbreviationClass says whether segment i and the period after it are an
// abbreviation. It returns nonFinal, maybeFinal, or 0 if they are not.
func (p *paragraph) abbreviationClass(i int) class {
	if !p.kind(i).isLetters() {
		return 0
	}
	c, next := classOf(p.textOf(i)), p.kind(i+2)
	switch {
	case p.isInitial(i) && p.segments[i].role == continues:
		return p.dottedClass(i)
	case c&nonFinal != 0, c&beforeNumber != 0 && next == number, p.textOf(i) == "v":
		return nonFinal
	case c&honorific != 0 && p.kind(i).isCapitalised() && next.isCapitalised() && !p.isStarter(i+2):
		return nonFinal
	case c&maybeFinal != 0:
		return maybeFinal
	case p.isInitialOfName(i):
		return nonFinal
	}
	return 0
}

// dottedClass is abbreviationClass for a letter that ends a longer token, as in "U.S".
func (p *paragraph) dottedClass(i int) class {
	if p.kind(i-1) != period {
		return 0
	}
	dotted := p.text[p.segments[i-2].start:p.segments[i].end]
	if strings.EqualFold(dotted, "e.g") || strings.EqualFold(dotted, "i.e") {
		return nonFinal
	}
	return maybeFinal
}

// isInitialOfName reports whether segment i, before a period, is like the "J" of
// "J. Smith", and unlike the last word of "So did I."
func (p *paragraph) isInitialOfName(i int) bool {
	isPronoun := p.textOf(i) == "I" && p.kind(i-1) == lower
	return p.kind(i) == title && p.isInitial(i) && !isPronoun && p.kind(i+2) != edge && !p.isStarter(i+2)
}
