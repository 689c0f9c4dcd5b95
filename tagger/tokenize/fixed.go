package tokenize

import (
	"slices"
	"strings"
)

// Treebanks have too few examples of some things to learn them from, and those
// few are misleading. There the rules fix a segment's role: no model may change it.

// applyFixedRules fixes the role of segment i, if one of these rules covers it.
// The current sentence began at segment first.
func (p *paragraph) applyFixedRules(i, first int) {
	s := &p.segments[i]
	switch {
	case s.gap == noGap && p.alwaysJoins(i, first):
		s.role, s.fixed = continues, true
	case s.gap == space && p.isFixedPeriod(i-1):
		s.role, s.fixed = startsToken, true
		if p.endsTimeAndSentence(i-1, first) {
			s.role = startsSentence
		}
	}
}

// alwaysJoins reports whether segment i, which touches the one before, is in its
// token whatever the treebank.
func (p *paragraph) alwaysJoins(i, first int) bool {
	switch p.kind(i) {
	case number:
		return p.isModelNumber(i)
	case lower:
		return p.kind(i-1) == number && slices.Contains(ordinalEndings, p.textOf(i))
	case period:
		return p.endsUnlistedAbbreviation(i, first) || p.abbreviatesName(i) || p.isInCitation(i) || p.endsTimeAndSentence(i, first)
	}
	return false
}

// isFixedPeriod reports whether these rules took segment i for an abbreviation's period.
func (p *paragraph) isFixedPeriod(i int) bool { return p.kind(i) == period && p.segments[i].fixed }

var ordinalEndings = []string{"st", "nd", "rd", "th", "d"}

// isModelNumber reports whether number i is part of a name such as "mp3", and
// not of "Mar01". Scripts without spaces have conventions of their own.
func (p *paragraph) isModelNumber(i int) bool {
	return p.kind(i-1).isCased() && classOf(p.textOf(i-1)) == 0 && p.kind(i-2) != unspaced && p.kind(i+1) != unspaced
}

// endsUnlistedAbbreviation reports whether period i is as in "the Mech. & Elec.
// building": after a short word, a writer who uses capitals goes on without one.
func (p *paragraph) endsUnlistedAbbreviation(i, first int) bool {
	const longest = len("Purchs")
	word, next := p.textOf(i-1), p.textOf(i+1)
	looksAbbreviated := len(word) <= longest && (p.kind(i-1) == title || lacksVowels(word))
	if !looksAbbreviated || !p.spaced(i+1) {
		return false
	}
	if next == "&" {
		return true
	}
	usesCapitals := p.kind(first) == title && first < i-1
	return usesCapitals && p.kind(i+1) == lower && classOf(next)&subject == 0
}

// abbreviatesName reports whether period i ends a word such as "Natl." or "Mfg."
// in the middle of a name. An unlisted one shows by having no vowel.
func (p *paragraph) abbreviatesName(i int) bool {
	if p.kind(i-1) != title || !p.spaced(i+1) || p.isStarter(i+1) || !p.kind(i+1).isAlphanumeric() {
		return false
	}
	word := p.textOf(i - 1)
	c := classOf(word)
	return c&inName != 0 ||
		c == 0 && lacksVowels(word) ||
		len(word) <= len("Purch") && p.isLegalForm(i+1)
}

func lacksVowels(word string) bool {
	const consonants = "bcdfghjklmnpqrstvwxz"
	return len(word) > 1 && strings.ContainsRune(consonants, rune(word[0]|lowerCaseBit)) && strings.Trim(word[1:], consonants) == ""
}

func (p *paragraph) isLegalForm(i int) bool {
	return slices.Contains([]string{"Co", "Corp", "Inc", "Ltd"}, p.textOf(i)) && p.kind(i+1) == period
}

// endsTimeAndSentence reports whether period i ends both a time of day and a
// sentence, as in "It sails at 7 p.m. Tilda knows".
func (p *paragraph) endsTimeAndSentence(i, first int) bool {
	const timeSegments = 4 // "7", "p", ".", "m"
	if p.kind(i+1) != title || i-first < timeSegments || !p.spaced(i+1) {
		return false
	}
	dotted := p.text[p.segments[i-3].start:p.segments[i].start]
	switch {
	case !strings.EqualFold(dotted, "a.m") && !strings.EqualFold(dotted, "p.m"):
		return false
	case classOf(p.textOf(first))&preposition != 0: // "At 7 p.m. Tilda left"
		return false
	case classOf(p.textOf(i+1))&calendar != 0: // "7 p.m. Friday"
		return false
	case strings.EqualFold(p.textOf(i+2), "time"), strings.EqualFold(p.textOf(i+3), "time"): // "7 p.m. New York time"
		return false
	}
	return true
}
