package tokenize

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/corpus"
)

// Limits on a contraction.
const maxContractionBytes, maxContractionWords = 64, 8

// minStems is how many words an ending must have followed to be trusted after others.
const minStems = 3

// contractions says how to take a token of several words apart. All its
// strings are folded.
type contractions struct {
	whole    map[string][]string // "du": de, le
	suffixes map[string][]string // words that may follow any other: "n't"; "-se": se
	capitals map[string]string   // the first words of whole, capitalised
}

func newContractions(whole, suffixes map[string][]string) *contractions {
	c := &contractions{whole, suffixes, map[string]string{}}
	for _, words := range whole {
		r, size := utf8.DecodeRuneInString(words[0])
		c.capitals[words[0]] = string(unicode.ToTitle(r)) + words[0][size:]
	}
	return c
}

// usable reports whether the words are fit to stand for a token.
func usable(token string, words []string) bool {
	return len(token) <= maxContractionBytes && 0 < len(words) && len(words) <= maxContractionWords &&
		!slices.ContainsFunc(words, func(word string) bool {
			return word == "" || len(word) > maxContractionBytes || !utf8.ValidString(word) || strings.ContainsFunc(word, isSpace)
		})
}

var englishClitics = newContractions(map[string][]string{"cannot": {"can", "not"}}, map[string][]string{
	"n't": {"n't"}, "'s": {"'s"}, "'m": {"'m"}, "'d": {"'d"}, "'re": {"'re"}, "'ve": {"'ve"}, "'ll": {"'ll"},
})

// isClitic reports whether the letters after an apostrophe are one of englishClitics.
func isClitic(word string) bool {
	var buffer [maxListedBytes]byte
	if len(word) > len("ll") {
		return false
	}
	switch string(appendFolded(buffer[:0], word)) {
	case "t", "s", "m", "d", "re", "ve", "ll":
		return true
	}
	return false
}

// expand appends the words of a token to dst, or the token if none are known.
func (c *contractions) expand(dst []Word, token Word) []Word {
	if len(token.Text) > maxContractionBytes {
		return append(dst, token)
	}
	var buffer [2 * maxContractionBytes]byte
	folded := appendFolded(buffer[:0], token.Text)
	if words, ok := c.whole[string(folded)]; ok {
		if spells(words, folded) {
			return cutOff(dst, token, words[1:])
		}
		return c.substitute(dst, token, words)
	}
	if isDecomposed(token.Text) {
		composed := norm.NFC.Bytes(slices.Clone(folded))
		if words, ok := c.whole[string(composed)]; ok && !spells(words, composed) {
			return c.substitute(dst, token, words)
		}
	}
	for i := 1; i < len(folded); i++ {
		if words, ok := c.suffixes[string(folded[i:])]; ok && spells(words, folded[i:]) {
			return cutOff(dst, token, words)
		} else if ok && isHyphenated(words, string(folded[i:])) {
			return cutAtHyphens(dst, token, len(words))
		}
	}
	return append(dst, token)
}

// isHyphenated reports whether an ending is the words, each after a hyphen.
func isHyphenated(words []string, ending string) bool { return ending == "-"+strings.Join(words, "-") }

// cutAtHyphens appends the token as a stem and its last n hyphenated words. As
// they do not spell it, each has its whole span.
func cutAtHyphens(dst []Word, token Word, n int) []Word {
	parts := strings.Split(token.Text, "-")
	stem := len(parts) - n
	if stem < 1 { // they were other dashes
		return append(dst, token)
	}
	dst = append(dst, Word{strings.Join(parts[:stem], "-"), token.Start, token.End, false})
	for _, word := range parts[stem:] {
		dst = append(dst, Word{word, token.Start, token.End, true})
	}
	return dst
}

// spells reports whether the words, run together, are the token.
func spells(words []string, token []byte) bool {
	for _, word := range words {
		if len(word) > len(token) || string(token[:len(word)]) != word {
			return false
		}
		token = token[len(word):]
	}
	return len(token) == 0
}

// cutOff appends the token as a stem and the words that it ends with.
// It counts characters, as folding changes their lengths in bytes.
func cutOff(dst []Word, token Word, endings []string) []Word {
	first := len(dst)
	for range len(endings) + 1 {
		dst = append(dst, token)
	}
	stem := &dst[first]
	for i := len(endings) - 1; i >= 0; i-- {
		n := len(stem.Text)
		for range utf8.RuneCountInString(endings[i]) {
			_, size := utf8.DecodeLastRuneInString(stem.Text[:n])
			n -= size
		}
		dst[first+1+i] = Word{stem.Text[n:], stem.Start + n, stem.End, true}
		stem.Text, stem.End = stem.Text[:n], stem.Start+n
	}
	return dst
}

// substitute appends words that the token stands for without spelling them.
func (c *contractions) substitute(dst []Word, token Word, words []string) []Word {
	for i, word := range words {
		if first, _ := utf8.DecodeRuneInString(token.Text); i == 0 && unicode.IsUpper(first) {
			word = c.capitals[word]
		}
		dst = append(dst, Word{word, token.Start, token.End, i > 0})
	}
	return dst
}

// learnContractions keeps each ending that follows several words, and the
// commonest reading of each token that those endings do not explain.
func learnContractions(sentences []*corpus.Sentence) *contractions {
	const separator = " "
	readings := map[string]map[string]int{}
	for _, s := range sentences {
		for _, token := range s.Tokens() {
			if token.End-token.Start < 2 {
				continue
			}
			var words []string
			for _, word := range s.Words()[token.Start:token.End] {
				words = append(words, string(appendFolded(nil, word)))
			}
			if form := string(appendFolded(nil, token.Form)); usable(form, words) {
				if readings[form] == nil {
					readings[form] = map[string]int{}
				}
				readings[form][strings.Join(words, separator)]++
			}
		}
	}

	whole, suffixes, stems := map[string][]string{}, map[string][]string{}, map[string]int{}
	for _, form := range slices.Sorted(maps.Keys(readings)) {
		counts := readings[form]
		best := slices.MaxFunc(slices.Sorted(maps.Keys(counts)), func(a, b string) int { return counts[a] - counts[b] })
		words := strings.Split(best, separator)
		whole[form] = words
		if ending, ok := strings.CutPrefix(form, words[0]); ok && (spells(words[1:], []byte(ending)) || isHyphenated(words[1:], ending)) {
			if stems[ending]++; stems[ending] == minStems {
				suffixes[ending] = words[1:]
			}
		}
	}
	byEnding := newContractions(nil, suffixes)
	maps.DeleteFunc(whole, func(form string, words []string) bool {
		found := byEnding.expand(nil, Word{Text: form, End: len(form)})
		return slices.EqualFunc(found, words, func(w Word, text string) bool { return w.Text == text })
	})
	return newContractions(whole, suffixes)
}
