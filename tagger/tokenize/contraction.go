package tokenize

import (
	"unicode/utf8"
)

// Limits on a contraction.
const maxContractionBytes, maxContractionWords = 64, 8

// contractions says how to take a token of several words apart. All its
// strings are folded.
type contractions struct {
	whole    map[string][]string // "du": de, le
	suffixes map[string][]string // words that may follow any other: "n't"
}

var englishClitics = &contractions{suffixes: map[string][]string{
	"n't": {"n't"}, "'s": {"'s"}, "'m": {"'m"}, "'d": {"'d"}, "'re": {"'re"}, "'ve": {"'ve"}, "'ll": {"'ll"},
}}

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
		return substitute(dst, token, words)
	}
	for i := 1; i < len(folded); i++ {
		if words, ok := c.suffixes[string(folded[i:])]; ok {
			return cutOff(dst, token, words)
		}
	}
	return append(dst, token)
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
func substitute(dst []Word, token Word, words []string) []Word {
	for i, word := range words {
		dst = append(dst, Word{word, token.Start, token.End, i > 0})
	}
	return dst
}
