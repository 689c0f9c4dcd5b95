package tokenize

import (
	"slices"
	"strings"
)

// isInCitation reports whether stop i is within something like "Roe v. Wade",
// "410 U.S. 113", "Fed. R. Civ. P. 12" or "Id. at 5".
func (p paragraph) isInCitation(i int) bool {
	word, next := p.word(i-1), p.word(i+1)
	switch {
	case !p.spaced(i+1) || !p.kind(i-1).isLetters():
		return false
	case word == "v" || word == "vs":
		return p.spaced(i-1) && (p.kind(i-2).isCapitalised() || p.kind(i-2) == period)
	case !p.isInitial(i-1) && wordClass(word)&(citing|clipped) == 0:
		return false
	case strings.Trim(next, "§¶") == "":
		return true
	}
	follows := p.followsCitation(i - 1)
	switch {
	case p.kind(i-1) == lower:
		return follows && (p.kind(i+1) == number || strings.Trim(next, "IVX") == "")
	case p.kind(i+1) == number:
		return follows || !p.isInitial(i-1)
	case p.kind(i+1) == lower:
		return next == "at" && p.kind(i+2) == number
	case p.isStarter(i+1) && p.kind(i+2) != period:
		return false
	}
	return isLaw(next) || isLaw(p.word(i+2)) || p.isCitingWord(i+1) && (follows || !p.isInitial(i-1) || !p.attached(i-1) && !p.isInitial(i+1))
}

// followsCitation reports whether a volume or an abbreviation comes before the
// word, or the letters with stops between them, that atom i ends.
func (p paragraph) followsCitation(i int) bool {
	for p.attached(i) && p.kind(i-1) == period && p.isInitial(i-2) {
		i -= 2
	}
	return p.kind(i-1) == number || p.kind(i-1) == period && p.atoms[i-1].firm
}

// isCitingWord reports whether atom i has a capital and a stop, and may be part of a citation.
func (p paragraph) isCitingWord(i int) bool {
	return p.kind(i) == title && p.kind(i+1) == period && (p.isInitial(i) || wordClass(p.word(i))&(citing|clipped) != 0)
}

func isLaw(word string) bool { return slices.Contains([]string{"Code", "Law", "Laws"}, word) }
