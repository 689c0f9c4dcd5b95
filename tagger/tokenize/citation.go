package tokenize

import (
	"slices"
	"strings"
)

// isInCitation reports whether period i is within a legal citation.
func (p *paragraph) isInCitation(i int) bool {
	if !p.spaced(i+1) || !p.kind(i-1).isLetters() {
		return false
	}
	if word := p.textOf(i - 1); word == "v" || word == "vs" { // "Roe v. Wade"
		return p.spaced(i-1) && (p.kind(i-2).isCapitalised() || p.kind(i-2) == period)
	}
	return p.mayAbbreviateInCitation(i-1) && p.citationContinues(i)
}

// citationContinues reports whether a citation goes on after period i, which
// follows a word that may be abbreviated in one.
func (p *paragraph) citationContinues(i int) bool {
	next := p.textOf(i + 1)
	begun, afterInitial := p.followsCitation(i-1), p.isInitial(i-1)
	switch {
	case strings.Trim(next, "§¶") == "": // "U.S.C. § 1983"
		return true
	case p.kind(i-1) == lower: // "Const. art. III"
		return begun && (p.kind(i+1) == number || strings.Trim(next, "IVX") == "")
	case p.kind(i+1) == number: // "410 U.S. 113"
		return begun || !afterInitial
	case p.kind(i+1) == lower: // "Id. at 5"
		return next == "at" && p.kind(i+2) == number
	case p.isStarter(i+1) && p.kind(i+2) != period:
		return false
	case isLaw(next) || isLaw(p.textOf(i+2)): // "Civ. Code"
		return true
	case p.isCitationWord(i + 1): // "Fed. R.", "F. Supp."
		return begun || !afterInitial || !p.attached(i-1) && !p.isInitial(i+1)
	}
	return false
}

// mayAbbreviateInCitation reports whether segment i is an initial, or a word
// that citations abbreviate.
func (p *paragraph) mayAbbreviateInCitation(i int) bool {
	return p.isInitial(i) || classOf(p.textOf(i))&(inCitation|inName) != 0
}

// followsCitation reports whether a volume number or an abbreviation comes before
// the word that segment i ends. Dotted letters such as "U.S" count as one word.
func (p *paragraph) followsCitation(i int) bool {
	for p.attached(i) && p.kind(i-1) == period && p.isInitial(i-2) {
		i -= 2
	}
	return p.kind(i-1) == number || p.isFixedPeriod(i-1)
}

// isCitationWord reports whether segment i has a capital and a period, and may be part of a citation.
func (p *paragraph) isCitationWord(i int) bool {
	return p.kind(i) == title && p.kind(i+1) == period && p.mayAbbreviateInCitation(i)
}

func isLaw(word string) bool { return slices.Contains([]string{"Code", "Law", "Laws"}, word) }
