package names

import (
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Fold returns a text in small letters, without the accents of alphabets.
func Fold(text string) string {
	switch {
	case isASCII(text):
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
