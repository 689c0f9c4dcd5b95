package redact

import (
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/chaintag/chaintag/tagger/internal/chars"
	"github.com/chaintag/chaintag/tagger/internal/patterns"
)

// ForeignWords are those of a text's paragraphs in other languages, in order, each with its UPOS as its type.
// The first language's model takes their nouns for names, and whole clauses for addresses.
type ForeignWords []Span

// AppendWithoutProse appends what may be personal in a span of that model. The span is cut at
// each ordinary word without a capital, and a piece stays if it has a name or a number; of an address, both.
func (f ForeignWords) AppendWithoutProse(dst []Span, text string, s Span) []Span {
	words := f[sort.Search(len(f), func(i int) bool { return f[i].End > s.Start }):]
	words = words[:sort.Search(len(words), func(i int) bool { return words[i].Start >= s.End })]
	isForeign := len(words) > 0 && words[0].Start <= s.Start && s.End <= words[len(words)-1].End
	value := text[s.Start:s.End]
	isInCapitals := strings.ContainsFunc(value, unicode.IsUpper) && !strings.ContainsFunc(value, unicode.IsLower) // so its UPOS cannot be trusted
	if !isForeign || isInCapitals || s.Type == secret {
		return append(dst, s)
	}
	isProse := func(w Span) bool {
		initial := chars.First(text[w.Start:])
		return unicode.IsLetter(initial) && !unicode.IsUpper(initial) && !isName(w)
	}
	for len(words) > 0 {
		n := slices.IndexFunc(words, isProse)
		if n < 0 {
			n = len(words)
		}
		piece := slices.DeleteFunc(slices.Clone(words[:n]), func(w Span) bool { return w.Type == "PUNCT" })
		if isPersonal(text, piece, s.Type) {
			dst = append(dst, Span{Start: max(s.Start, piece[0].Start), End: min(s.End, piece[len(piece)-1].End), Type: s.Type})
		}
		words = words[min(n+1, len(words)):]
	}
	return dst
}

func isName(word Span) bool { return word.Type == "PROPN" || word.Type == "X" }

// isPersonal reports whether some words can be of a type.
func isPersonal(text string, words []Span, typ string) bool {
	hasName := slices.ContainsFunc(words, isName)
	hasNumber := slices.ContainsFunc(words, func(w Span) bool {
		word := text[w.Start:w.End]
		return countDigits(word) > 0 && (typ != address || !patterns.IsYear(word))
	})
	if typ == address {
		return hasName && hasNumber
	}
	return hasName || hasNumber
}
