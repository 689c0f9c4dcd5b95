package display

import (
	"cmp"
	"html"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
)

// asWritten returns the tokens and entities of a sentence with each contraction
// as one token: "du", and not "de" and "le". Offsets must count bytes.
func asWritten(s *tagger.Sentence) ([]tagger.Token, []tagger.Entity) {
	tokens, places := make([]tagger.Token, 0, len(s.Tokens)), make([]int, len(s.Tokens))
	for i, t := range s.Tokens {
		if last := len(tokens) - 1; last >= 0 && t.Joined && t.Start == tokens[last].Start {
			tokens[last].Text = cmp.Or(withoutTags(between(s, t.Start, t.End)), tokens[last].Text+t.Text)
			tokens[last].Labels = joinLabels(tokens[last].Labels, t.Labels)
		} else {
			tokens = append(tokens, t)
		}
		places[i] = len(tokens) - 1
	}
	var entities []tagger.Entity
	for _, e := range s.Entities {
		if e.FirstToken < e.EndToken {
			e.FirstToken, e.EndToken = places[e.FirstToken], places[e.EndToken-1]+1
			entities = append(entities, e)
		}
	}
	return tokens, entities
}

// joinLabels gives labels such as ADP+DET, but only the last word's of a span.
func joinLabels(first, next []string) []string {
	joined := slices.Clone(next)
	for l, label := range next {
		if prefix, _ := corpus.SplitLabel(label); prefix == 0 {
			joined[l] = first[l] + "+" + label
		}
	}
	return joined
}

// between returns a range of the sentence's text, or "" if it has none.
func between(s *tagger.Sentence, start, end int) string {
	if start < s.Start || end < start || end-s.Start > len(s.Text) {
		return ""
	}
	return s.Text[start-s.Start : end-s.Start]
}

// isSpaced reports whether a reader sees a space between two tokens. In a
// document, what lies between them may be only markup.
func isSpaced(s *tagger.Sentence, before, after *tagger.Token) bool {
	gap := between(s, before.End, after.Start)
	if gap == "" || gap == " " {
		return before.End != after.Start
	}
	last, _ := utf8.DecodeLastRuneInString(before.Text)
	first, _ := utf8.DecodeRuneInString(after.Text)
	areWords := unicode.In(last, unicode.Latin, unicode.Digit) && unicode.In(first, unicode.Latin, unicode.Digit)
	return areWords && !after.Joined || strings.Contains(strings.ToLower(gap), "<br") || strings.ContainsFunc(withoutTags(gap), unicode.IsSpace)
}

func withoutTags(source string) string {
	var text strings.Builder
	for source != "" {
		shown, rest, _ := strings.Cut(source, "<")
		text.WriteString(shown)
		_, source, _ = strings.Cut(rest, ">")
	}
	return html.UnescapeString(text.String())
}
