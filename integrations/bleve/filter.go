package tagbleve

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/tagger"
)

// A Filter changes a word's terms by one of its labels. Filters run inside the
// [Tokenizer], since bleve's tokens have no room for labels. Its own filters may follow.
type Filter struct {
	layer  string
	labels []string // that the layer must have
	apply  func(terms []string, label string) []string
}

// Lemmas adds each word's lemma beside it, so "say" finds "said". A query is
// too short to be tagged well, and with both terms it still finds its own
// spelling: "building" the noun finds "building" the verb.
func Lemmas() Filter {
	return Filter{layer: "lemma", apply: func(terms []string, lemma string) []string {
		if strings.EqualFold(terms[0], lemma) {
			return terms
		}
		return append(terms, lemma)
	}}
}

// OnlyLemmas puts each word's lemma in its place. The index is smaller than with
// [Lemmas], and a query that needs all its terms finds all forms of each.
func OnlyLemmas() Filter {
	return Filter{layer: "lemma", apply: func(terms []string, lemma string) []string { return append(terms[:0], lemma) }}
}

// Keep drops all words but those of these universal parts of speech, such as "NOUN".
func Keep(upos ...string) Filter { return byTag(upos, true) }

// Drop drops the words of these universal parts of speech, such as "DET".
func Drop(upos ...string) Filter { return byTag(upos, false) }

func byTag(tags []string, keep bool) Filter {
	tags = slices.Clone(tags)
	return Filter{"upos", tags, func(terms []string, tag string) []string {
		if slices.Contains(tags, tag) == keep {
			return terms
		}
		return terms[:0]
	}}
}

// check refuses a label that the tagger never gives, which would silently match nothing.
func (f Filter) check(t *tagger.Tagger) error {
	var known []string
	for _, m := range t.Models() {
		known = append(known, m.Labels(f.layer)...)
	}
	for _, label := range f.labels {
		if !slices.Contains(known, label) {
			slices.Sort(known)
			return fmt.Errorf("the layer %s has no label %q, only %s", f.layer, label, strings.Join(known, ", "))
		}
	}
	return nil
}
