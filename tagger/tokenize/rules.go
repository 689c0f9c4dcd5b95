package tokenize

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// applyRules gives each segment its role. A model may change those that are not fixed.
func (p *paragraph) applyRules() {
	first := 0 // of the current sentence
	for i := range p.segments {
		s := &p.segments[i]
		// The one English contraction without an apostrophe.
		s.contracted = s.end-s.start == len("cannot") && p.text[s.start]|lowerCaseBit == 'c' && strings.EqualFold(p.textOf(i), "cannot")
		switch {
		case s.gap == space && !p.segments[i-1].kind.mayEnd(): // as most are; no other rule applies
			s.role = startsToken
			continue
		case s.gap == hardBreak:
			s.role = startsSentence
		case s.gap == noGap && p.joins(i):
			s.role = continues
			if p.segments[i-1].kind == apostrophe && !p.attachedLetters(i+1) && isClitic(p.textOf(i)) {
				s.contracted = true
			}
		case p.segments[i-1].kind.mayEnd() && p.isSentenceBoundary(i, first):
			s.role = startsSentence
		default:
			s.role = startsToken
		}
		p.applyFixedRules(i, first)
		if s.role == startsSentence {
			first = i
		}
	}
}

func (p *paragraph) attachedLetters(i int) bool { return p.attached(i) && p.kind(i).isLetters() }

// joins reports whether segment i, which touches the one before, is in its token.
func (p *paragraph) joins(i int) bool {
	before, k := p.kind(i-1), p.kind(i)
	switch {
	case before == unspaced && k == unspaced:
		return sameSyllabary(p.textOf(i-1), p.textOf(i))
	case before.isAlphanumeric() && k.isAlphanumeric():
		return true
	case before.isAlphanumeric():
		return p.bridges(i) || k == period && p.abbreviationClass(i-1) != 0 || k == apostrophe && p.elides(i-1)
	case k.isAlphanumeric() || k == link:
		return p.segments[i-1].role == continues && p.bridges(i-1)
	}
	return false
}

// sameSyllabary reports whether two characters of scripts without spaces stay
// together. For want of a dictionary, runs of Thai or of one kana do, and each
// Chinese character stands alone.
func sameSyllabary(a, b string) bool {
	r, _ := utf8.DecodeRuneInString(a)
	s, _ := utf8.DecodeRuneInString(b)
	return !isHan(r) && !isHan(s) && unicode.Is(unicode.Hiragana, r) == unicode.Is(unicode.Hiragana, s)
}

// bridges reports whether mark i holds its two neighbours in one token.
func (p *paragraph) bridges(i int) bool {
	before, after := p.kind(i-1), p.kind(i+1)
	if !p.attached(i+1) || !before.isAlphanumeric() || !after.isAlphanumeric() && after != link {
		return false
	}
	switch p.kind(i) {
	case hyphen:
		return true
	case apostrophe:
		return after.isLetters() && !p.elides(i-1)
	case period: // "example.org" and "U.S", but not "end.Next"
		return after == lower || after == link || p.isInDottedAbbreviation(i)
	}
	switch p.textOf(i) {
	case "_", "·":
		return true
	case "/":
		return before == number && after == number
	case "&":
		return before.isCapitalised() && after.isCapitalised() && len(p.textOf(i-1))+len(p.textOf(i+1)) <= len("ATT")
	}
	return false
}

// elides reports whether segment i is an elided word before an apostrophe, as in "l'eau".
func (p *paragraph) elides(i int) bool {
	return p.attachedLetters(i+2) && p.kind(i-1) != apostrophe && classOf(p.textOf(i))&elided != 0 && !isClitic(p.textOf(i+2))
}
