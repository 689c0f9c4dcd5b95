package words

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/segment"
)

// This is a second word splitter, beside tagger/tokenize, for two reasons. The
// rbm packages do not depend on the tagger. And the two cut differently, as at
// hyphens, so a change would alter the table that a text gives. This one needs
// neither sentences nor offsets, and works on folded text.

// appendWords cuts a valid field much as treebanks do: at Unicode's word
// boundaries and around clitics, but not inside abbreviations or rows of dots.
func appendWords(words []string, field string) []string {
	if isOneWord(field) {
		return append(words, field)
	}
	first := len(words)
	segmenter := segment.NewWordSegmenterDirect([]byte(field))
	for segmenter.Segment() {
		part := field[:len(segmenter.Bytes())]
		field = field[len(part):]
		if last := len(words) - 1; last >= first && continues(words[last], part) {
			words[last] += part
		} else if at := cliticBoundary(part); at > 0 {
			words = append(words, part[:at], part[at:])
		} else {
			words = append(words, part)
		}
	}
	return words
}

// isOneWord also keeps whole the words of Chinese or Thai that has been given spaces.
func isOneWord(field string) bool {
	if strings.HasPrefix(field, "http://") || strings.HasPrefix(field, "https://") || slices.Contains(clitics, field) {
		return true
	}
	const maxBytes = 36 // 12 characters of those scripts
	endsWord := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) }
	return len(field) <= maxBytes && !strings.ContainsFunc(field, endsWord)
}

var abbreviations = strings.Fields(`Apr Aug Ave Bros Capt Co Col Corp Dec Dr Feb Gen Gov Inc Jan Jr Lt Ltd
	Mr Mrs Ms Mt Nov Oct Prof Rep Rev Sen Sept Sgt Sr St etc vs`)

// continues reports whether part belongs to the word just before it.
func continues(word, part string) bool {
	const maxBytes = 16
	if len(part) != 1 || len(word) > maxBytes {
		return false
	}
	if strings.Contains(".-!?*=", part) && strings.Trim(word, part) == "" {
		return true
	}
	if part != "." {
		return false
	}
	last, size := utf8.DecodeLastRuneInString(word)
	rest := word[:len(word)-size]
	isInitial := rest == "" && unicode.IsUpper(last)
	isDotted := strings.HasSuffix(rest, ".") && unicode.IsLetter(last) // "U.S"
	return isInitial || isDotted || slices.Contains(abbreviations, word)
}

var clitics = []string{"'s", "n't", "'re", "'ve", "'ll", "'d", "'m"}

// cliticBoundary returns where to cut words like "don't" and "l'eau", or 0.
func cliticBoundary(word string) int {
	apostrophe := strings.IndexByte(word, '\'')
	if apostrophe < 0 {
		return 0
	}
	for _, clitic := range clitics {
		if at := len(word) - len(clitic); at > 0 && strings.EqualFold(word[at:], clitic) {
			return at
		}
	}
	// An elided word is short, comes before a vowel or an h, and is not the O of "O'Hara".
	mayBeElided := apostrophe <= len("dell") && word[0] != 'O' && word[0] != 'o'
	next, _ := utf8.DecodeRuneInString(word[apostrophe+1:])
	if mayBeElided && strings.ContainsRune("aàâeéèêiîoôuyh", unicode.ToLower(next)) {
		return apostrophe + 1
	}
	return 0
}
