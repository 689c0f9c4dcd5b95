package names

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/chaintag/chaintag/tagger/internal/chars"
)

// A kind is a type of entity, as far as it bears on the forms of a name.
type kind uint8

const (
	other kind = iota
	person
	organisation
	place
	kinds
)

func kindOf(typ string) kind {
	switch typ {
	case Person, "PERSON":
		return person
	case Organisation, "ORGANIZATION":
		return organisation
	case Place, "LOCATION", "GPE":
		return place
	}
	return other
}

// A form is one way to write a name.
type form struct {
	mention
	words []word // a person's surname is last
	legal []word // that end a company's name, such as "Inc."
	alias hash   // the acronym that the document defines for it, or 0

	fullest  string
	linkedAt int // the changes to the index when that was found
}

// parse appends the form's words to some others.
func parse(m mention, all []word) (form, []word) {
	f, first, text := form{mention: m}, len(all), m.text
	switch m.kind {
	case person:
		if surname, given, ok := strings.Cut(text, ","); ok && !IsTitle(strings.ToLower(strings.Trim(given, " ."))) {
			all, text = appendWords(all, given), surname
		}
	case organisation, place:
		text = strings.ReplaceAll(strings.TrimSuffix(text, "."), ".", "")
	}
	all = appendWords(all, text)
	if len(all) == first {
		all = append(all, word{m.text + " ", hashOf(m.text, " ")}) // never empty
	}
	f.words = slices.Clip(all[first:])
	for len(f.words) > 1 && (m.kind == person && f.words[0].isIn(titles) || m.kind >= organisation && f.words[0].isIn(articles)) {
		f.words = f.words[1:]
	}
	if m.kind == organisation {
		f.words, f.legal = cutEnding(f.words, legalForms)
	}
	return f, all
}

// cutEnding parts some words from those at their end that are in a set, but leaves one.
func cutEnding(words []word, set []hash) (start, ending []word) {
	n := len(words)
	for n > 1 && words[n-1].isIn(set) {
		n--
	}
	if n == len(words) {
		return words, nil
	}
	return words[:n], words[n:]
}

// core returns a hash of the words without those such as "Holdings". For one word, it is that word's.
func (f *form) core() hash {
	words, _ := cutEnding(f.words, descriptors)
	h := emptyHash
	for _, w := range words {
		h = h.with(w.text)
	}
	return h
}

// covers reports whether short may be a way to write f.
func (f *form) covers(short *form) bool {
	switch {
	case slices.EqualFunc(f.words, short.words, word.equals):
		return true
	case short.mayBeJoined() && (f.alias == short.words[0].hash || slices.Contains(f.appendJoined(make([]hash, 0, mostJoined)), short.words[0].hash)):
		return true
	case f.kind == organisation:
		n := len(short.words)
		return short.legal == nil && n < len(f.words) && slices.EqualFunc(f.words[:n], short.words, word.equals) && f.core() == short.core()
	case f.kind != person:
		return false
	case len(short.words) > 1 && f.generation() != short.generation():
		return false
	case len(short.words) == 2 && isCaseless(short.text) && abbreviates([]word{short.words[1], short.words[0]}, f.words):
		return true // as in winter_hope.pdf
	}
	return abbreviates(short.words, f.words)
}

// abbreviates reports whether short has some of the words of full, or their initials, in order.
func abbreviates(short, full []word) bool {
	for _, w := range full {
		if len(short) > 0 && (short[0].equals(w) || short[0].hash == hashOf(initial(w.text))) {
			short = short[1:]
		}
	}
	return len(short) == 0
}

func (f *form) generation() hash {
	if last := f.words[len(f.words)-1]; last.isIn(generations) {
		return last.hash
	}
	return 0
}

// compareFullness prefers more of the name, then capitals and small letters, then more text that can be seen.
func compareFullness(a, b *form) int {
	rank := func(f *form) (rank int) {
		for _, w := range f.words {
			rank += 2 * (len(w.text) + 1)
		}
		if !isCaseless(f.text) {
			rank++
		}
		return rank
	}
	invisible := func(f *form) int { return chars.Count(f.text, func(r rune) bool { return !unicode.IsGraphic(r) }) }
	return cmp.Or(rank(a)-rank(b), invisible(b)-invisible(a), len(a.text)-len(b.text), strings.Compare(b.text, a.text))
}

func isCaseless(text string) bool {
	return !strings.ContainsFunc(text, unicode.IsUpper) || !strings.ContainsFunc(text, unicode.IsLower)
}
