package redact

import (
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/chaintag/chaintag/tagger/internal/chars"
)

// GermanWords are those of a text's German paragraphs, in order, each with its UPOS as its type.
// German nouns have capitals, so a model of another language takes them for names,
// and whole clauses for addresses.
type GermanWords []Span

var (
	misreadTypes = setOf("PER ORG LOC ADDRESS")
	clauseTags   = setOf("VERB AUX PRON ADV SCONJ")
	joiningTags  = setOf("ADP DET CCONJ PART PUNCT")
	streetEnds   = strings.Fields("straße strasse str str. weg platz gasse allee ring damm ufer chaussee markt")
)

// AppendWithoutProse appends what may be personal in a span of such a model. The span is cut
// at the words of a clause, and a piece stays if it has a proper noun, a number or a street.
// One all in capitals or in small letters stays whole, as its UPOS cannot be trusted.
func (g GermanWords) AppendWithoutProse(dst []Span, text string, s Span) []Span {
	words := g[sort.Search(len(g), func(i int) bool { return g[i].End > s.Start }):]
	words = words[:sort.Search(len(words), func(i int) bool { return words[i].Start >= s.End })]
	isGerman := len(words) > 0 && words[0].Start <= s.Start && s.End <= words[len(words)-1].End
	value := text[s.Start:s.End]
	if !isGerman || !misreadTypes[s.Type] || !strings.ContainsFunc(value, unicode.IsUpper) || !strings.ContainsFunc(value, unicode.IsLower) {
		return append(dst, s)
	}
	is := func(tags map[string]bool, w Span) bool {
		return tags[w.Type] && !unicode.IsUpper(chars.First(text[w.Start:]))
	}
	isPersonal := func(w Span) bool {
		word := strings.ToLower(text[w.Start:w.End])
		return w.Type == "PROPN" || w.Type == "X" || countDigits(word) > 0 ||
			slices.ContainsFunc(streetEnds, func(end string) bool { return strings.HasSuffix(word, end) })
	}
	var piece Span
	isKept := false
	for i, w := range words {
		if !is(clauseTags, w) && !is(joiningTags, w) {
			if piece.End == 0 {
				piece = Span{Start: max(s.Start, w.Start), Type: s.Type}
			}
			piece.End, isKept = min(s.End, w.End), isKept || isPersonal(w)
		}
		if is(clauseTags, w) || i == len(words)-1 {
			if isKept {
				dst = append(dst, piece)
			}
			piece, isKept = Span{}, false
		}
	}
	return dst
}
