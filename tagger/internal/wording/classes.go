package wording

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/chaintag/chaintag/features"
)

// A level says what the classes of a named level of the word table stand for. A
// class is only a number, so it is known by the words in it.
type level struct {
	likeness string            // to the examples
	meanings map[string]string // of the class of each of these typical words
}

var (
	usualTag = level{"is usually the same part of speech as", map[string]string{
		"idea": "is usually a noun", "ideas": "is usually a plural noun", "Chicago": "is usually a proper noun",
		"became": "is usually a verb in the past", "becomes": "is usually a verb in the present", "becoming": "is usually a verb in -ing",
		"taken": "is usually a participle", "large": "is usually an adjective", "quickly": "is usually an adverb",
		"of": "is usually a preposition", "the": "is usually a determiner", "they": "is usually a pronoun", "seven": "is usually a number",
	}}
	levels = map[string]level{
		"tag":  usualTag,
		"tags": usualTag,
		"case": {"has a capital about as often as", map[string]string{
			"because": "seldom has a capital", "Chicago": "nearly always has a capital", "NASA": "is usually in capitals",
		}},
		"name": {"has the same place in names as", map[string]string{
			"because": "is seldom in a name", "Susan": "is usually a first name", "Jones": "is usually a surname", "Nixon": "is usually a surname",
			"Spain": "is usually a place", "NASA": "is usually an organisation", "Corporation": "usually ends an organisation's name",
		}},
		"types": {"is in the same kinds of name as", map[string]string{
			"because": "is seldom in a name", "Susan": "is usually in a person's name",
			"Spain": "is usually in a place's name", "Corporation": "is usually in an organisation's name",
		}},
		"person": {"is as common a first name or surname as", map[string]string{
			"because": "is not a known first name or surname", "Susan": "is usually a first name", "Jones": "is usually a surname",
		}},
		"company": {"is as well known a company as", map[string]string{
			"because": "is not a known company", "Microsoft": "is a well-known company",
		}},
		"lists": {"is on the same lists of names as", map[string]string{"because": "is on no list of names"}},
	}
)

// levelNamed takes a level that has a number, or is one of topics, for clusters of words that are used alike.
func levelNamed(name string) level {
	if known, ok := levels[name]; ok {
		return known
	}
	if kind := strings.TrimRight(name, "0123456789"); kind == "" || kind == "topic" {
		return level{likeness: "is used like"}
	}
	return level{likeness: "is in the same class of " + quote(name) + " as"}
}

const unknownClass = "?"

// class is predicate for the function of that name.
func (r reading) class() (predicate, detail string) {
	word, class, name := r.operand().value(), r.value(), r.parameter()
	if word != r.root().value() {
		detail = " (as " + quote(word) + ")"
	}
	if class == unknownClass {
		return "is a rare word", detail
	}
	index := r.classes.index(name, func(word string) string { return r.node().String(r.argument().node().String(word)) })
	if meaning := index.meanings[class]; meaning != "" {
		return meaning, detail
	}
	if examples := index.examples(class, word); examples != "" {
		return index.likeness, " " + examples + detail
	}
	return "is a word of a rare kind", detail
}

// A classGlossary has an index for each level that it has been asked about.
type classGlossary struct {
	table   *features.WordTable
	indexes sync.Map // from the name of a level to its *classIndex
}

// A classIndex says what is known of the classes of one level.
type classIndex struct {
	likeness  string
	meanings  map[string]string // empty where typical words disagree
	commonest map[classAndCase][]string
}

type classAndCase struct {
	class         string
	isCapitalised bool
}

const (
	maxExamples = 2
	// familiarWords is how many of the table's words, which start with the commonest, may be examples.
	familiarWords = 50_000
)

func (g *classGlossary) index(name string, classOf func(word string) string) *classIndex {
	stored, _ := g.indexes.Load(name)
	if x, ok := stored.(*classIndex); ok {
		return x
	}
	l := levelNamed(name)
	x := &classIndex{l.likeness, map[string]string{}, map[classAndCase][]string{}}
	for word, meaning := range l.meanings {
		class := classOf(word)
		if other, ok := x.meanings[class]; ok && other != meaning {
			meaning = ""
		}
		x.meanings[class] = meaning
	}
	for row := range min(g.table.Len(), familiarWords) {
		word := g.table.Word(row)
		if key := (classAndCase{classOf(word), isCapitalised(word)}); len(x.commonest[key]) <= maxExamples {
			x.commonest[key] = append(x.commonest[key], word)
		}
	}
	g.indexes.Store(name, x)
	return x
}

// examples lists other words of a word's class, first those that are written as it is.
func (x *classIndex) examples(class, word string) string {
	var quoted []string
	for _, other := range slices.Concat(x.commonest[classAndCase{class, isCapitalised(word)}], x.commonest[classAndCase{class, !isCapitalised(word)}]) {
		if len(quoted) < maxExamples && !strings.EqualFold(other, word) {
			quoted = append(quoted, quote(other))
		}
	}
	return strings.Join(quoted, " or ")
}

func isCapitalised(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first)
}
