package main

import (
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/chaintag/chaintag/corpus"
)

// readGUM finds names in GUM, which marks whole noun phrases, named or not. A
// name is the proper nouns around the head of such a phrase.
func readGUM(r io.Reader, name string) (examples []example, err error) {
	sentences, err := readSentences(r, name)
	for _, s := range sentences {
		labels := allOutside(s.Len())
		for _, mention := range mentions(s) {
			if span, ok := nameIn(s, mention); ok {
				mark(labels, span)
			}
		}
		for t, tag := range s.Columns[xposColumn] {
			if isProper(tag) && s.Columns[relationColumn][t] != "nmod:desc" {
				mark(labels, corpus.Span{Type: unknown, Start: t, End: t + 1})
			}
		}
		examples = append(examples, example{s.Words(), corpus.AppendSpans(nil, labels), s.NewDocument})
	}
	return examples, err
}

func isProper(xpos string) bool { return strings.HasPrefix(xpos, "NNP") }

var (
	entityField = regexp.MustCompile(`(?:^|\|)Entity=([^|]*)`)
	bracket     = regexp.MustCompile(`\((\d+)-([a-z]+)[^()]*(\))?|(\d+)\)`)
)

// mentions returns the marked phrases of a sentence, the longest first.
func mentions(s *corpus.Sentence) (spans []corpus.Span) {
	open := map[string]corpus.Span{}
	for t, misc := range s.Columns[miscColumn] {
		field := entityField.FindStringSubmatch(misc)
		if field == nil {
			continue
		}
		for _, m := range bracket.FindAllStringSubmatch(field[1], -1) {
			opened, typ, closedAtOnce, closed := m[1], m[2], m[3] != "", m[4]
			if closedAtOnce {
				spans = append(spans, corpus.Span{Type: typ, Start: t, End: t + 1})
			} else if opened != "" {
				open[opened] = corpus.Span{Type: typ, Start: t}
			} else if span, ok := open[closed]; ok {
				spans = append(spans, corpus.Span{Type: span.Type, Start: span.Start, End: t + 1})
			}
		}
	}
	slices.SortStableFunc(spans, func(a, b corpus.Span) int { return (b.End - b.Start) - (a.End - a.Start) })
	return spans
}

// nameIn returns the name that heads a phrase, if one does.
func nameIn(s *corpus.Sentence, phrase corpus.Span) (corpus.Span, bool) {
	words, tags, relations := s.Words(), s.Columns[xposColumn], s.Columns[relationColumn]
	head := phrase.Start
	for ; head < phrase.End; head++ {
		if parent, _ := strconv.Atoi(s.Columns[headColumn][head]); parent <= phrase.Start || parent > phrase.End {
			break
		}
	}
	if head == phrase.End || !isProper(tags[head]) {
		return phrase, false
	}
	name := corpus.Span{Type: phrase.Type, Start: head, End: head + 1}
	if phrase.Type == "person" { // a title before the head is no part of it
		for name.End < phrase.End && (relations[name.End] == "flat" || words[name.End] == "-") {
			name.End++
		}
		return name, true
	}
	for name.Start > phrase.Start && isProper(tags[name.Start-1]) {
		name.Start--
	}
	for t := name.End; t < phrase.End && (isProper(tags[t]) || phrase.Type != "place" && joiners[words[t]] || words[t] == "of"); t++ {
		if isProper(tags[t]) {
			name.End = t + 1
		}
	}
	if name.Start > phrase.Start && joiners[words[name.Start-1]] && words[name.Start-1] != "the" {
		name.Type = unknown // it may begin further back
	}
	return name, true
}
