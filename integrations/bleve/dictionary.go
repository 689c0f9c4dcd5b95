package tagbleve

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
)

const upos, lemma = "upos", "lemma"

// A dictionary says what a word can be, from its spelling alone.
type dictionary struct {
	tags   *tagger.Tagger
	lemmas map[string]*tagger.Tagger // by the part of speech that each is held to; nil if none are wanted
}

func newDictionary(t *tagger.Tagger, withLemmas bool) (d dictionary, err error) {
	if withLemmas {
		d.lemmas = map[string]*tagger.Tagger{}
		if _, err := t.With(tagger.Options{Layers: []string{lemma}}); err != nil {
			return d, err
		}
	}
	d.tags, err = t.With(tagger.Options{Layers: []string{upos}})
	if err != nil || !withLemmas {
		return d, err
	}
	const overruling = 100
	for _, tag := range d.allTags() {
		d.lemmas[tag], err = t.With(tagger.Options{Layers: []string{lemma}, Bias: map[string]float64{tag: overruling}})
		if err != nil {
			return d, err
		}
	}
	return d, nil
}

func (d dictionary) allTags() (tags []string) {
	for _, m := range d.tags.Models() {
		tags = append(tags, m.Labels(upos)...)
	}
	return tags
}

// A reading is a part of speech that a word can have in one spelling.
type reading struct {
	spelling, tag string
	probability   float64
}

// readings returns those of a word in small letters, the likeliest first: between
// unknown words, and then alone in each spelling.
func (d dictionary) readings(word string) []reading {
	const unknown = "qzx"
	spellings := d.spellings(word)
	readings := d.readingsIn(unknown, spellings[0], unknown)
	for _, spelling := range spellings {
		readings = append(readings, d.readingsIn(spelling)...)
	}
	return readings
}

// spellings returns a word without a capital and with one, but not in a spelling that is far rarer than the other.
func (d dictionary) spellings(word string) []string {
	const farRarer = 8
	first, size := utf8.DecodeRuneInString(word)
	capitalised := string(unicode.ToTitle(first)) + word[size:]
	switch small, capital := d.rank(word), d.rank(capitalised); {
	case small/farRarer > capital:
		return []string{capitalised}
	case capital/farRarer > small || capitalised == word:
		return []string{word}
	}
	return []string{word, capitalised}
}

// rank is 0 for the commonest word, and greatest for one that is unknown.
func (d dictionary) rank(word string) int {
	if table := d.tags.WordTable(); table != nil && table.Find(word) >= 0 {
		return table.Find(word)
	}
	return math.MaxInt
}

// readingsIn returns those of the word in the middle.
func (d dictionary) readingsIn(words ...string) (readings []reading) {
	const plausible = 0.03
	a, err := d.tags.Analyse(&corpus.Sentence{Columns: [][]string{words}}, upos)
	if err != nil {
		return nil // only a model that cannot tag text fails, and NewTokenizer refuses that
	}
	tags, middle := a.Labels(), len(words)/2
	for i, p := range a.Marginals(middle) {
		if p >= plausible {
			readings = append(readings, reading{words[middle], tags[i], p})
		}
	}
	slices.SortStableFunc(readings, func(a, b reading) int { return cmp.Compare(b.probability, a.probability) })
	return readings
}

// lemmasOf returns the lemmas of a word, the likeliest first. It follows each to its
// own, so that "buildings", "building" and "built" meet in "build".
func (d dictionary) lemmasOf(word string, passed ...string) (roots []string) {
	const maxSteps = 4
	if i := slices.Index(passed, word); i >= 0 {
		return []string{slices.Min(passed[i:])} // the same from wherever the circle is entered
	}
	if len(passed) < maxSteps {
		for _, other := range d.otherLemmas(word) {
			for _, root := range d.lemmasOf(other, append(passed, word)...) {
				roots = appendNew(roots, root)
			}
		}
	}
	if roots == nil {
		return []string{word}
	}
	return roots
}

// otherLemmas returns the lemmas of a word's readings that differ from it.
func (d dictionary) otherLemmas(word string) (lemmas []string) {
	for _, r := range d.readings(word) {
		s, err := d.lemmas[r.tag].TagWords(r.spelling)
		if err != nil || r.tag == "PRON" { // or "US" would be "we"
			continue
		}
		other := s.Tokens[0].Label(lemma)
		if term := termOf(other); term != word && d.isCredible(other, r.spelling) {
			lemmas = appendNew(lemmas, term)
		}
	}
	return lemmas
}

// isCredible refuses the lemmas that an unlikely reading invents. One that the word
// table lacks must be of a rare word, and differ from it only in its ending.
func (d dictionary) isCredible(lemma, word string) bool {
	const commonWords, ending = 10_000, 2
	letters := []rune(termOf(lemma))
	if d.tags.WordTable() == nil || d.rank(lemma) < math.MaxInt {
		return len(letters) > 0
	}
	return d.rank(word) >= commonWords && len(letters) > ending && strings.HasPrefix(termOf(word), string(letters[:len(letters)-ending]))
}

func appendNew(list []string, s string) []string {
	if slices.Contains(list, s) {
		return list
	}
	return append(list, s)
}

// termOf returns a word in small letters, without a full stop that may or may not be its own.
func termOf(word string) string {
	return strings.TrimRight(strings.ReplaceAll(strings.ToLower(word), "’", "'"), ".")
}
