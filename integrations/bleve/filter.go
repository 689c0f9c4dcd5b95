package tagbleve

import (
	"fmt"
	"slices"
	"strings"
)

// A Filter changes a word's terms by what the word can be. Filters run inside the
// [Tokenizer], since bleve's tokens have no room for labels. Its own filters may follow.
type Filter struct {
	readsLemmas bool
	tags        []string // that the tagger must have
	apply       func(d dictionary, word string, terms []string) []string
}

// Lemmas puts all the lemmas that a word can have in its place. So "say" finds
// "said", and both "leaf" and "leave" find "leaves".
func Lemmas() Filter {
	return Filter{readsLemmas: true, apply: func(d dictionary, word string, _ []string) []string { return d.lemmasOf(word) }}
}

// OnlyLemmas puts only a word's likeliest lemma in its place. The index is smaller than with [Lemmas].
func OnlyLemmas() Filter {
	return Filter{readsLemmas: true, apply: func(d dictionary, word string, _ []string) []string { return d.lemmasOf(word)[:1] }}
}

// Keep drops the words that cannot well have one of these universal parts of speech, such as "NOUN".
func Keep(upos ...string) Filter {
	return byTag(upos, true, func(all []reading) []reading { return all })
}

// Drop drops the words whose likeliest universal part of speech is one of these, such as "DET".
func Drop(upos ...string) Filter {
	return byTag(upos, false, func(all []reading) []reading { return all[:min(len(all), 1)] })
}

// byTag keeps or drops a word if one of the readings that count has one of the tags.
func byTag(tags []string, keep bool, counting func([]reading) []reading) Filter {
	tags = slices.Clone(tags)
	hasTag := func(r reading) bool { return slices.Contains(tags, r.tag) }
	return Filter{tags: tags, apply: func(d dictionary, word string, terms []string) []string {
		if slices.ContainsFunc(counting(d.readings(word)), hasTag) != keep {
			return nil
		}
		return terms
	}}
}

// check refuses a label that the tagger never gives, which would silently match nothing.
func (f Filter) check(d dictionary) error {
	known := slices.Sorted(slices.Values(d.allTags()))
	for _, tag := range f.tags {
		if !slices.Contains(known, tag) {
			return fmt.Errorf("the layer %s has no label %q, only %s", upos, tag, strings.Join(known, ", "))
		}
	}
	return nil
}
