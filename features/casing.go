package features

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chaintag/chaintag/internal/extract"
)

// The marks of casing(x). Those up to singleLetter are also a word's own case.
const (
	uncased = iota
	lowerCase
	titleCase
	upperCase
	singleLetter
	opening // title case where a sentence or a quotation starts
	allLower
	allUpper
	headline
)

// A word's note, as extract.Marker calls it, is its own case and two flags.
const (
	caseBits  = 7  // the mask of the case
	isLong    = 8  // over three bytes; headlines leave shorter words small
	opensNext = 16 // punctuation after which any word may have a capital
)

// casingMarker marks each token's case in its context. A capital means much in
// running text, little at the start, and nothing in a headline, so a sentence
// that is written all one way gives its own style to all its words.
var casingMarker = extract.Marker{
	Marks: []string{"", "lower", "title", "upper", "letter", "opening", "all lower", "all upper", "headline"},
	Note:  noteCase,
	Mark:  markAllCasing,
}

func markAllCasing(marks []int32, in *extract.MarkerInput) {
	for start, end := range extract.Sentences(in.Ends) {
		markCasing(marks[start:end], in.IDs[start:end], in.Notes)
	}
}

func noteCase(word string, _ uint64) uint32 {
	note := caseOf(word)
	if len(word) > 3 {
		return note | isLong
	}
	if note == uncased && strings.ContainsAny(word, `.!?:"“`) {
		return note | opensNext
	}
	return note
}

// caseOf classifies a word by its first two characters.
func caseOf(word string) uint32 {
	first, size := utf8.DecodeRuneInString(word)
	if unicode.IsLower(first) {
		return lowerCase
	}
	if !isCapital(first) {
		return uncased
	}
	switch second, _ := utf8.DecodeRuneInString(word[size:]); {
	case isCapital(second):
		return upperCase
	case unicode.IsLetter(second):
		return titleCase
	}
	return singleLetter
}

// markCasing marks the tokens of one sentence.
func markCasing(marks, words []int32, notes []uint32) {
	var counts [2 * opensNext]int // by note
	atOpening := true
	for t, word := range words {
		note := notes[word] % uint32(len(counts))
		counts[note]++
		marks[t] = int32(note & caseBits)
		if atOpening && marks[t] == titleCase {
			marks[t] = opening
		}
		atOpening = note&opensNext != 0 || atOpening && marks[t] == uncased
	}
	count := func(own int) int { return counts[own] + counts[own|isLong] }
	var style int32
	switch lower, title, upper := count(lowerCase), count(titleCase), count(upperCase); {
	case lower > 0 && title+upper == 0:
		style = allLower
	case upper > 1 && lower+title == 0:
		style = allUpper
	case title > 3 && title > lower && counts[lowerCase|isLong] == 0:
		style = headline
	default:
		return
	}
	for t, mark := range marks {
		if mark != uncased {
			marks[t] = style
		}
	}
}
