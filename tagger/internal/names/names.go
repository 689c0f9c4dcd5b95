// Package names links the forms of one name in a document: a surname to the
// full name, an acronym to what it stands for, a company to its legal name.
package names

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// The types of entity whose names have several forms.
const (
	Person       = "PER"
	Organisation = "ORG"
)

// A Name is the fullest form of a name.
type Name struct {
	// Text is how the document writes it.
	Text string
	// Key is the same in any document that has this name, whatever its case,
	// accents, punctuation and titles, and whether or not the surname comes first.
	Key string
}

// An Index holds the names of one document. The zero value is empty.
type Index struct {
	seen   map[mention]bool
	byWord map[mention][]*form // by each word, joined ones too
}

type mention struct{ typ, text string }

// A form is one way to write a name.
type form struct {
	text   string
	words  []string // folded; a person's surname is last
	joined []string // the single words made of those: an acronym, or handles
}

// maxSharers bounds the time of a look-up. A word that more names share tells none apart.
const maxSharers = 256

// Add notes a mention of a name.
func (x *Index) Add(typ, text string) {
	if typ != Person && typ != Organisation || x.seen[mention{typ, text}] {
		return
	}
	if x.seen == nil {
		x.seen, x.byWord = map[mention]bool{}, map[mention][]*form{}
	}
	f := parse(typ, strings.Clone(text))
	x.seen[mention{typ, f.text}] = true
	for _, word := range slices.Concat(f.words, f.joined) {
		if at := (mention{typ, word}); len(x.byWord[at]) < maxSharers {
			x.byWord[at] = append(x.byWord[at], f)
		}
	}
}

// Fullest returns the fullest form of a name among those added. A name that
// could be either of two, such as a surname that they share, stays as it is.
func (x *Index) Fullest(typ, text string) Name {
	own := parse(typ, text)
	var sharers []*form // of its rarest word
	for _, word := range own.words {
		if forms := x.byWord[mention{typ, word}]; len(word) > 1 && (sharers == nil || len(forms) < len(sharers)) {
			sharers = forms
		}
	}
	fuller := slices.DeleteFunc(slices.Clone(sharers), func(f *form) bool { return !f.covers(typ, own) })
	best := own
	if len(fuller) > 0 {
		best = slices.MaxFunc(fuller, compareFullness)
	}
	if slices.ContainsFunc(fuller, func(f *form) bool { return !best.covers(typ, f) }) {
		best = own
	}
	return Name{best.text, strings.Join(best.words, " ")}
}

// compareFullness prefers more of the name, then capitals and small letters, then more text.
func compareFullness(a, b *form) int {
	rank := func(f *form) []int {
		cased := 0
		if !f.isCaseless() {
			cased = 1
		}
		return []int{len(strings.Join(f.words, " ")), cased, len(f.text)}
	}
	return slices.Compare(rank(a), rank(b))
}

func (f *form) isCaseless() bool {
	return !strings.ContainsFunc(f.text, unicode.IsUpper) || !strings.ContainsFunc(f.text, unicode.IsLower)
}

// covers reports whether short may be a way to write f.
func (f *form) covers(typ string, short *form) bool {
	switch {
	case slices.Equal(f.words, short.words):
		return true
	case len(short.words) == 1 && slices.Contains(f.joined, short.words[0]):
		return typ == Person || short.isCaseless()
	case typ != Person:
		return false
	case len(short.words) > 1 && generation(f.words) != generation(short.words):
		return false
	case short.isCaseless() && len(short.words) == 2 && abbreviates([]string{short.words[1], short.words[0]}, f.words):
		return true // as in winter_hope.pdf
	}
	return abbreviates(short.words, f.words)
}

// abbreviates reports whether short has some of the words of full, or their initials, in order.
func abbreviates(short, full []string) bool {
	for _, word := range full {
		if len(short) > 0 && (short[0] == word || len(short[0]) == 1 && short[0][0] == word[0]) {
			short = short[1:]
		}
	}
	return len(short) == 0
}

var (
	titles      = strings.Fields("mr mrs ms miss mx dr prof sir dame rev herr frau mme mlle sra dra")
	generations = strings.Fields("jr sr ii iii iv")
	legalForms  = strings.Fields("inc incorporated corp corporation co company ltd limited plc llc lp llp sa nv bv ag gmbh spa srl")
	joiners     = strings.Fields("the of and for de du des der la und fur")
)

// IsTitle reports whether a word in small letters goes with a name and is no part of it, as "dr" and "jr" do.
func IsTitle(word string) bool {
	return slices.Contains(titles, word) || slices.Contains(generations, word)
}

func generation(words []string) string {
	if last := words[len(words)-1]; slices.Contains(generations, last) {
		return last
	}
	return ""
}

func parse(typ, text string) *form {
	f := &form{text: text}
	switch typ {
	case Person:
		f.words = personWords(text)
		f.joined = Handles(f.words)
	case Organisation:
		f.words = trim(wordsOf(strings.ReplaceAll(text, ".", "")), []string{"the"}, legalForms)
		f.joined = acronyms(f.words)
	default:
		f.words = wordsOf(text)
	}
	if len(f.words) == 0 {
		f.words = []string{text + " "} // never empty
	}
	return f
}

// Handles returns the usual ways to make one word of a person's, such as "smiller".
func Handles(words []string) []string {
	const minBytes = 6 // a shorter one is too often something else
	if len(words) < 2 {
		return nil
	}
	first, last := words[0], words[len(words)-1]
	handles := []string{first + last, last + first, initial(first) + last, last + initial(first), first + initial(last)}
	return slices.DeleteFunc(handles, func(handle string) bool { return len(handle) < minBytes })
}

// acronyms returns that of an organisation's words, if there are several.
func acronyms(words []string) []string {
	var acronym strings.Builder
	for _, word := range words {
		if !slices.Contains(joiners, word) {
			acronym.WriteString(initial(word))
		}
	}
	if len(words) < 2 {
		return nil
	}
	return []string{acronym.String()}
}

func initial(word string) string {
	_, size := utf8.DecodeRuneInString(word)
	return word[:size]
}

func personWords(text string) []string {
	surname, rest, _ := strings.Cut(text, ",")
	given := wordsOf(rest)
	if len(given) == 1 && IsTitle(given[0]) {
		return trim(wordsOf(text), titles, nil)
	}
	return trim(append(given, wordsOf(surname)...), titles, nil)
}

// trim drops some words from the start and some from the end, but leaves one.
func trim(words, leading, trailing []string) []string {
	for len(words) > 1 && slices.Contains(leading, words[0]) {
		words = words[1:]
	}
	for len(words) > 1 && slices.Contains(trailing, words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	return words
}

// wordsOf returns the words of a name in small letters, without accents or a possessive.
func wordsOf(text string) []string {
	text = strings.TrimSuffix(strings.TrimSuffix(text, "'s"), "’s")
	return strings.FieldsFunc(Fold(text), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) })
}

// Fold returns a text in small letters, without the accents of alphabets.
func Fold(text string) string {
	switch {
	case !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }):
		return strings.ToLower(text)
	case !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxLatin1 }):
		folded := foldedLatin1()
		return strings.Map(func(r rune) rune { return folded[r] }, text)
	}
	return strings.Map(func(r rune) rune {
		if '\u0300' <= r && r <= '\u036f' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text))
}

// foldedLatin1 spares the commonest accents their decomposition, which is slow.
var foldedLatin1 = sync.OnceValue(func() []rune {
	folded := make([]rune, unicode.MaxLatin1+1)
	for r := range folded {
		folded[r] = unicode.ToLower([]rune(norm.NFD.String(string(rune(r))))[0])
	}
	return folded
})
