// Package wordfold merges spellings that a model should not tell apart. The
// tokenizer, the learner and the table must fold alike, so the rules live here.
package wordfold

import "strings"

// Append appends word to dst with each ASCII digit as 0 and curly quotes as
// straight ones. The result is never longer than word.
func Append(dst []byte, word string) []byte {
	for i := 0; i < len(word); i++ {
		c := word[i]
		switch {
		case '1' <= c && c <= '9':
			c = '0'
		case c != "’"[0]:
		case strings.HasPrefix(word[i:], "’"), strings.HasPrefix(word[i:], "‘"):
			c, i = '\'', i+len("’")-1
		case strings.HasPrefix(word[i:], "“"), strings.HasPrefix(word[i:], "”"):
			c, i = '"', i+len("“")-1
		}
		dst = append(dst, c)
	}
	return dst
}

// MayChange is a quick test that is false for most words that fold to themselves.
func MayChange(word string) bool {
	for i := range len(word) {
		if c := word[i]; '1' <= c && c <= '9' || c == "’"[0] {
			return true
		}
	}
	return false
}
