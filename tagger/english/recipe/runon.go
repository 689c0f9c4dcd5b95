package main

import (
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
)

// longestRunOn is the most sentences that are joined into one.
const longestRunOn = 4

// runOns returns the sentences that have no stop, each joined to what follows
// in its document. Greetings, signatures and headings reach the models like
// that when text has lost its line ends.
func runOns(sentences []*corpus.Sentence) (all []*corpus.Sentence) {
	for len(sentences) > 0 {
		n := 1
		for n < min(len(sentences), longestRunOn) && !sentences[n].NewDocument && !hasStop(sentences[n-1]) {
			n++
		}
		if n > 1 {
			all = append(all, join(sentences[:n]))
		}
		sentences = sentences[n:]
	}
	return all
}

func hasStop(s *corpus.Sentence) bool {
	return slices.ContainsFunc(s.Words()[max(0, s.Len()-2):], func(word string) bool { return strings.Trim(word, ".?!") == "" })
}

func join(sentences []*corpus.Sentence) *corpus.Sentence {
	var p phrase
	for _, s := range sentences {
		p = concat(p, excerpt(s, 0, s.Len()))
	}
	return p.sentence("ner", sentences[0].Weight)
}
