package morph

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A casing is what an edit first does to a word's capitals.
type casing int

// Of several that fit a word, the first is taken, as it fits more other words.
const (
	lower casing = iota
	title
	asWritten
	casings
)

func (c casing) apply(word string) string {
	switch c {
	case lower:
		return strings.ToLower(word)
	case title:
		first, size := utf8.DecodeRuneInString(word)
		if rest := strings.ToLower(word[size:]); rest != word[size:] || unicode.ToTitle(first) != first {
			return string(unicode.ToTitle(first)) + rest
		}
	}
	return word
}

// A replacement replaces one string with another.
type replacement struct{ old, new string }

// An edit turns a word into its lemma. After the casing, it replaces the word's
// ending, and then a string in the stem: "Häuser" loses "er" and has "a" for "ä".
type edit struct {
	casing       casing
	ending, stem replacement
	leftmost     bool // the stem's string is the first such, not the last
}

// apply returns the lemma, or "" if the edit does not fit the word.
func (e edit) apply(word string) string { return e.replace(e.casing.apply(word)) }

// replace is apply for a word that has the edit's casing.
func (e edit) replace(word string) string {
	stem, fits := strings.CutSuffix(word, e.ending.old)
	if !fits {
		return ""
	}
	if e.stem.old == "" {
		return stem + e.ending.new
	}
	at := strings.LastIndex(stem, e.stem.old)
	if e.leftmost {
		at = strings.Index(stem, e.stem.old)
	}
	if at < 0 {
		return ""
	}
	return stem[:at] + e.stem.new + stem[at+len(e.stem.old):] + e.ending.new
}

func (e edit) size() int {
	return utf8.RuneCountInString(e.ending.old + e.ending.new + e.stem.old + e.stem.new)
}

// editFor returns the smallest edit that turns a word into a lemma.
func editFor(word, lemma string) (best edit) {
	best = edit{casing: asWritten, ending: replacement{word, lemma}}
	consider := func(e edit) {
		isBetter := e.size() < best.size() || e.size() == best.size() && e.casing < best.casing
		if isBetter && e.apply(word) == lemma {
			best = e
		}
	}
	for c := range casings {
		ending, _ := trimCommonPrefix(c.apply(word), lemma)
		consider(edit{casing: c, ending: ending})
		for _, e := range stemEdits(ending) {
			e.casing = c
			consider(e)
			e.leftmost = true
			consider(e)
		}
	}
	return best
}

// trimCommonPrefix returns what is left of two strings after their common start, and
// the characters in that.
func trimCommonPrefix(a, b string) (rest replacement, common int) {
	for a != "" {
		_, size := utf8.DecodeRuneInString(a)
		if !strings.HasPrefix(b, a[:size]) {
			break
		}
		a, b, common = a[size:], b[size:], common+1
	}
	return replacement{a, b}, common
}

// stemEdits lists the ways to make a replacement as a short one at its start, a
// common part, and another at its end.
func stemEdits(whole replacement) (edits []edit) {
	const longest, leastCommon = 5, 1
	old, target := []rune(whole.old), []rune(whole.new)
	for i := 1; i <= min(longest, len(old)); i++ {
		for j := 0; j <= min(longest, len(target)); j++ {
			if ending, common := trimCommonPrefix(string(old[i:]), string(target[j:])); common >= leastCommon {
				edits = append(edits, edit{ending: ending, stem: replacement{string(old[:i]), string(target[:j])}})
			}
		}
	}
	return edits
}
