package main

import (
	"bytes"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// noteTokenizer tells the user, once, if a model will get other words from raw
// text than it does when it runs alone.
func (m *modelFlags) noteTokenizer() {
	parts := m.parts
	m.parts = nil
	chosen := slices.IndexFunc(parts, func(t *tagger.Tagger) bool { return t.Tokenizer() != nil }) // as by tagger.Combine
	if chosen < 0 {
		return
	}
	var others []string
	for i, part := range parts {
		if !sameTokenizer(part.Tokenizer(), parts[chosen].Tokenizer()) {
			others = append(others, m.paths[i])
		}
	}
	if len(others) > 0 {
		notef("note: the tokenizer of %s splits the text for all models; %s splits it differently when run alone, and may be more accurate then",
			m.paths[chosen], strings.Join(others, " or "))
	}
}

func sameTokenizer(a, b *tokenize.Tokenizer) bool {
	if a == b || a == nil || b == nil {
		return a == b
	}
	storedA, errA := a.MarshalBinary()
	storedB, errB := b.MarshalBinary()
	return errA == nil && errB == nil && bytes.Equal(storedA, storedB)
}
