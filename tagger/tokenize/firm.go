package tokenize

import (
	"slices"
	"strings"
)

// Treebanks have too few examples of some things to learn them from, and those
// few are misleading. There the rules are firm: no model may revise them.

// settleFirmly overrules the role of atom i, in the sentence that began at atom
// first, if a firm rule covers it.
func (p paragraph) settleFirmly(i, first int) {
	a := &p.atoms[i]
	switch {
	case a.kind == number && a.gap == noGap && p.isModelNumber(i):
		a.role, a.firm = continues, true
	case a.kind == lower && a.gap == noGap && p.kind(i-1) == number && slices.Contains(ordinalEndings, p.word(i)):
		a.role, a.firm = continues, true
	case a.kind == period && a.gap == noGap && (p.clipsWord(i, first) || p.abbreviatesName(i) || p.isInCitation(i) || p.closesSentence(i, first)):
		a.role, a.firm = continues, true
	case a.gap == space && p.atoms[i-1].firm && p.kind(i-1) == period:
		a.role, a.firm = startsToken, true
		if p.closesSentence(i-1, first) {
			a.role = startsSentence
		}
	}
}

var ordinalEndings = []string{"st", "nd", "rd", "th", "d"}

// isModelNumber reports whether number i is part of a name such as "mp3", and
// not of "Mar01". Scripts without spaces have conventions of their own.
func (p paragraph) isModelNumber(i int) bool {
	return p.kind(i-1) <= upper && wordClass(p.word(i-1)) == 0 && p.kind(i-2) != unspaced && p.kind(i+1) != unspaced
}

// clipsWord reports whether stop i marks an unlisted abbreviation, as in "the
// Mech. & Elec. building": a writer who uses capitals goes on without one.
func (p paragraph) clipsWord(i, first int) bool {
	const longest = len("Purchs")
	if p.kind(i-1) != title && !lacksVowels(p.word(i-1)) || len(p.word(i-1)) > longest || !p.spaced(i+1) {
		return false
	}
	return p.word(i+1) == "&" ||
		p.kind(i+1) == lower && wordClass(p.word(i+1))&subject == 0 && p.kind(first) == title && i-1 > first
}

// abbreviatesName reports whether stop i ends a word such as "Natl." or "Mfg."
// in the middle of a name. An unlisted one shows by having no vowel.
func (p paragraph) abbreviatesName(i int) bool {
	if p.kind(i-1) != title || !p.spaced(i+1) || p.isStarter(i+1) || !p.kind(i+1).isAlphanumeric() {
		return false
	}
	word := p.word(i - 1)
	class := wordClass(word)
	return class&clipped != 0 || class == 0 && lacksVowels(word) || len(word) <= len("Purch") && p.isLegalForm(i+1)
}

func lacksVowels(word string) bool {
	const consonants = "bcdfghjklmnpqrstvwxz"
	return len(word) > 1 && strings.ContainsRune(consonants, rune(word[0]|0x20)) && strings.Trim(word[1:], consonants) == ""
}

func (p paragraph) isLegalForm(i int) bool {
	return slices.Contains([]string{"Co", "Corp", "Inc", "Ltd"}, p.word(i)) && p.kind(i+1) == period
}

// closesSentence reports whether stop i ends both a time of day and a sentence,
// as in "It sails at 7 p.m. Tilda knows", but not in "At 7 p.m. Tilda left",
// "7 p.m. Friday" or "7 p.m. New York time".
func (p paragraph) closesSentence(i, first int) bool {
	if p.kind(i+1) != title || i-first < len("7p.m") || !p.spaced(i+1) {
		return false
	}
	mark := p.text[p.atoms[i-3].start:p.atoms[i].start]
	return (strings.EqualFold(mark, "a.m") || strings.EqualFold(mark, "p.m")) &&
		wordClass(p.word(first))&preposition == 0 && wordClass(p.word(i+1))&calendar == 0 &&
		!strings.EqualFold(p.word(i+2), "time") && !strings.EqualFold(p.word(i+3), "time")
}

// spaced reports whether plain white space comes before atom i.
func (p paragraph) spaced(i int) bool { return i < len(p.atoms) && p.atoms[i].gap == space }
