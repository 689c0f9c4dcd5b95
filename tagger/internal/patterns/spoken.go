package patterns

import (
	"iter"
	"slices"
	"strings"
	"sync"
)

// digitWords are those for digits, and for saying one twice or thrice, in
// English, German, French, Spanish, Portuguese, Italian and Dutch.
const digitWords = `zero oh nought one two three four five six seven eight nine double triple
	null eins zwei zwo drei vier fünf sechs sieben acht neun zéro un deux trois quatre cinq sept huit neuf
	cero uno dos tres cuatro cinco seis siete ocho nueve um dois três quatro sete oito nove
	due tre quattro cinque sei sette otto nul een twee drie vijf zes zeven negen`

// A wordSet is asked about every word of a text, so it turns most away by their outline.
type wordSet struct {
	words    []string
	outlines [1 << 13]bool
}

// outline joins a word's length and its first and last letters, in either case.
func outline(word string) int {
	return len(word)&7<<10 | int(word[0]&31)<<5 | int(word[len(word)-1]&31)
}

func (s *wordSet) has(word string) bool {
	return word != "" && s.outlines[outline(word)] && slices.ContainsFunc(s.words, func(member string) bool {
		return len(member) == len(word) && strings.EqualFold(member, word)
	})
}

var spokenDigits = sync.OnceValue(func() *wordSet {
	s := &wordSet{words: strings.Fields(digitWords)}
	for _, word := range s.words {
		s.outlines[outline(word)] = true
	}
	return s
})

func spokenPhones(text string) iter.Seq2[int, int] {
	return accepted(spokenNumbers(text), func(start, end int) bool { return isSpokenPhone(text, start, end) })
}

func spokenIdentifiers(text string) iter.Seq2[int, int] {
	return accepted(spokenNumbers(text), func(start, end int) bool {
		c := cueBefore(text, start)
		isNamed := c > filler && c < userCue
		return (isNamed || countWords(text[start:end]) >= shortestPhone) && !isSpokenPhone(text, start, end)
	})
}

func isSpokenPhone(text string, start, end int) bool {
	const longest = 13
	size, c := countWords(text[start:end]), cueBefore(text, start)
	return shortestPhone <= size && size <= longest && (c == phoneCue || c <= numberCue)
}

var betweenDigits = bytesOf(" ,-.\r\n")

func countWords(text string) int { return len(strings.FieldsFunc(text, betweenDigits.has)) }

var inDigitWords = bytesOf(alphanumerics + "éêü")

// spokenNumbers yields the runs of three or more words for digits.
func spokenNumbers(text string) iter.Seq2[int, int] {
	const fewest = 3
	return func(yield func(start, end int) bool) {
		digits := spokenDigits()
		for at := inDigitWords.next(text, 0); at < len(text); at = inDigitWords.next(text, at) {
			start, end, size := at, at, 0
			for from := at; ; from = betweenDigits.skip(text, at) {
				at = inDigitWords.skip(text, from)
				if !digits.has(text[from:at]) {
					break
				}
				end, size = at, size+1
			}
			if size >= fewest && !yield(start, end) {
				return
			}
		}
	}
}
