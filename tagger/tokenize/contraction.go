package tokenize

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Limits on a contraction.
const maxContractionBytes, maxContractionWords = 64, 8

// contractions says how to take a token of several words apart. All its
// strings are folded.
type contractions struct {
	whole    map[string][]string // "du": de, le
	suffixes map[string][]string // words that may follow any other: "n't"; "-se": se
	capitals map[string]string   // the first words of whole, capitalised
	clitics  *cliticIndex        // or nil; no CRF need mark these
}

func newContractions(whole, suffixes map[string][]string) *contractions {
	c := &contractions{whole: whole, suffixes: suffixes, capitals: map[string]string{}}
	for _, words := range whole {
		c.capitals[words[0]] = capitalised(words[0])
	}
	return c
}

func capitalised(word string) string {
	r, size := utf8.DecodeRuneInString(word)
	return string(unicode.ToTitle(r)) + word[size:]
}

// isValidContraction reports whether the words are fit to stand for a token.
func isValidContraction(token string, words []string) bool {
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
		suffix := folded[i:]
		words, ok := c.suffixes[string(suffix)]
		switch {
		case ok && spells(words, suffix):
			return cutOff(dst, token, words)
		case ok && isHyphenated(words, string(suffix)):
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
