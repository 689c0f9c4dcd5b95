package tokenize

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// applyRules gives each atom its role. A learned model takes most of these as advice.
func (p paragraph) applyRules() {
	sentence := 0 // its first atom
	for i := range p.atoms {
		a := &p.atoms[i]
		switch {
		case a.gap == hardBreak:
			a.role = startsSentence
		case a.gap == noGap && p.joins(i):
			a.role = continues
			a.contracted = p.atoms[i-1].kind == apostrophe && !p.attachedLetters(i+1) && isClitic(p.word(i))
		case p.atoms[i-1].kind.mayEnd() && p.startsSentence(i, sentence):
			a.role = startsSentence
		default:
			a.role = startsToken
		}
		if p.settleFirmly(i, sentence); a.role == startsSentence {
			sentence = i
		}
		if a.end-a.start == len("cannot") && p.text[a.start]|0x20 == 'c' {
			a.contracted = strings.EqualFold(p.word(i), "cannot")
		}
	}
}

func (p paragraph) attachedLetters(i int) bool { return p.attached(i) && p.kind(i).isLetters() }

// joins reports whether atom i, which touches the one before, is in its token.
func (p paragraph) joins(i int) bool {
	before, k := p.kind(i-1), p.kind(i)
	switch {
	case before == unspaced && k == unspaced:
		return sameSyllabary(p.word(i-1), p.word(i))
	case before.isAlphanumeric() && k.isAlphanumeric():
		return true
	case before.isAlphanumeric():
		return p.bridges(i) || k == period && p.abbreviates(i-1) || k == apostrophe && p.elides(i-1)
	case k.isAlphanumeric() || k == link:
		return p.atoms[i-1].role == continues && p.bridges(i-1)
	}
	return false
}

// sameSyllabary keeps runs of Thai or kana whole, for want of a dictionary.
// Each Chinese character stands alone.
func sameSyllabary(a, b string) bool {
	r, _ := utf8.DecodeRuneInString(a)
	s, _ := utf8.DecodeRuneInString(b)
	return !unicode.Is(unicode.Han, r) && !unicode.Is(unicode.Han, s) &&
		unicode.Is(unicode.Hiragana, r) == unicode.Is(unicode.Hiragana, s)
}

// bridges reports whether mark i holds its two neighbours in one token.
func (p paragraph) bridges(i int) bool {
	before, after := p.kind(i-1), p.kind(i+1)
	if !p.attached(i+1) || !before.isAlphanumeric() || !after.isAlphanumeric() && after != link {
		return false
	}
	switch p.kind(i) {
	case hyphen:
		return true
	case apostrophe:
		return after.isLetters() && !p.elides(i-1)
	case period: // "U.S", "Ph.D" and "example.org", but not "end.Next"
		return after == lower || after == link || before.isLetters() && after.isLetters() &&
			(p.isInitial(i+1) && p.word(i+2) == "." || p.isInitial(i-1) && p.isInitial(i+1) || before == upper && after == upper)
	}
	switch p.word(i) {
	case "_", "·":
		return true
	case "/":
		return before == number && after == number
	case "&":
		return before.isCapitalised() && after.isCapitalised() && len(p.word(i-1))+len(p.word(i+1)) <= len("ATT")
	}
	return false
}

// elides reports whether atom i is a short word that leans on the next, as in "l'eau".
func (p paragraph) elides(i int) bool {
	return p.attachedLetters(i+2) && p.kind(i-1) != apostrophe && wordClass(p.word(i))&elided != 0 && !isClitic(p.word(i+2))
}

// isInitial reports whether atom i is a single letter.
func (p paragraph) isInitial(i int) bool {
	word := p.word(i)
	_, size := utf8.DecodeRuneInString(word)
	return p.kind(i) <= title && clusterEnd(word, size) == len(word)
}

// abbreviates reports whether the full stop after atom i is part of the word.
func (p paragraph) abbreviates(i int) bool { return p.abbreviation(i) != 0 }

// abbreviation returns leading, trailing or 0 for the atom i before a full stop.
func (p paragraph) abbreviation(i int) class {
	if !p.kind(i).isLetters() {
		return 0
	}
	c, next := wordClass(p.word(i)), p.kind(i+2)
	switch {
	case p.isInitial(i) && p.atoms[i].role == continues:
		if p.kind(i-1) != period {
			return 0
		}
		if dotted := p.text[p.atoms[i-2].start:p.atoms[i].end]; strings.EqualFold(dotted, "e.g") || strings.EqualFold(dotted, "i.e") {
			return leading
		}
		return trailing
	case c&leading != 0, c&numbering != 0 && next == number, p.word(i) == "v":
		return leading
	case c&honorific != 0 && p.kind(i).isCapitalised() && next.isCapitalised() && !p.isStarter(i+2):
		return leading
	case c&trailing != 0:
		return trailing
	case p.isInitial(i) && p.kind(i) == title && next != edge && !p.isStarter(i+2) && (p.word(i) != "I" || p.kind(i-1) != lower):
		return leading
	}
	return 0
}

// isStarter reports whether atom i is a word such as "The", and not the initial in "J. A. Smith".
func (p paragraph) isStarter(i int) bool {
	return p.kind(i).isCapitalised() && wordClass(p.word(i))&starter != 0 && (!p.isInitial(i) || p.kind(i+1) != period)
}

// startsSentence reports whether atom i ends the sentence that began at atom first.
func (p paragraph) startsSentence(i, first int) bool {
	const maxMarks = 4 // quotes and brackets on either side of the boundary
	end, next := i-1, i
	if p.isCitation(i) {
		return false
	}
	for p.isCitation(end - 2) {
		end -= 3
	}
	for n := 0; n < maxMarks && p.kind(end).mayClose() && p.attached(end); n++ {
		end--
	}
	if !p.kind(end).isTerminal() && p.kind(end) != emoji {
		return false
	}
	for next-i < maxMarks && (p.kind(next) == opener || p.kind(next) == quote || p.kind(next) == apostrophe) {
		next++
	}
	k := p.kind(next)
	switch {
	case p.attached(i):
		wide := len(p.word(end)) > 1 && p.word(end)[0] >= utf8.RuneSelf && p.kind(end) == stop
		return wide && (p.kind(i) <= link || p.kind(i) == opener || p.word(i) == "“") || end == i-1 && p.kind(end) != emoji && p.isStarter(i)
	case k > link && k != symbol && k != dash && k != hyphen:
		return false
	case p.kind(end) == emoji || p.kind(end) == ellipsis:
		return p.isStarter(next) && end > first
	case p.atoms[end].role == continues:
		return p.abbreviation(end-1) == trailing && p.isStarter(next)
	case end == first+1 && p.kind(first) == number && len(p.word(first)) <= 2:
		return false // the number of a list item
	case k == lower: // only where the writer uses no capitals
		return p.kind(first) == lower && end == i-1
	}
	return true
}

// isCitation reports whether atom i opens a mark such as "[12]".
func (p paragraph) isCitation(i int) bool {
	return p.kind(i+1) == number && p.word(i) == "[" && p.word(i+2) == "]"
}
