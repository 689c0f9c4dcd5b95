package morph

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
)

// An edited is a different word with its part of speech, and the number of its edit.
type edited struct {
	lowered string
	group   uint64 // from groupOf
	edit    uint32
}

// addShortlists enters the likely edits for each ending, so that a new word has few
// candidates, and often just one. Of the n words that end in s, c(e) have the edit e, and
//
//	p(e | s) = (c(e) + smoothing·p(e | s less its first letter)) / (n + smoothing)
func (t *lemmaTrainer) addShortlists() {
	groups := map[uint64][]edited{}
	for _, w := range t.edited {
		if t.isRegular[w.edit] {
			groups[w.group] = append(groups[w.group], w)
		}
	}
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		if len(groups[group]) >= leastGroup {
			t.addShortlist(groups[group], 0, nil, nil)
		}
	}
}

const (
	smoothing        = 8
	leastProbability = 0.01 // of an edit on a shortlist
	leastEnding      = 3    // words that earn an ending its own shortlist
	leastGroup       = 1000 // fewer words do not show which edits are unlikely
)

// addShortlist takes words that share their last n characters, and what holds for one character less.
func (t *lemmaTrainer) addShortlist(words []edited, n int, prior map[uint32]float64, inherited []uint32) {
	shared := ending(words[0].lowered, n)
	shares, total := map[uint32]float64{}, float64(len(words))
	for _, w := range words {
		shares[w.edit]++
	}
	for _, i := range inherited {
		if t.edits[i].fitsEnding(shared) {
			shares[i] += smoothing * prior[i]
			total += smoothing * prior[i]
		}
	}
	var list []uint32
	for _, i := range slices.Sorted(maps.Keys(shares)) {
		shares[i] /= total
		if shares[i] >= leastProbability {
			list = append(list, i)
		}
	}
	if len(list) > 0 && !slices.Equal(list, inherited) {
		t.entries[key(words[0].group, hash(shared))] = t.numberOfList(list)
	}
	if n == longestShortlisted {
		return
	}
	longer := map[string][]edited{}
	for _, w := range words {
		if utf8.RuneCountInString(w.lowered) > n {
			longer[ending(w.lowered, n+1)] = append(longer[ending(w.lowered, n+1)], w)
		}
	}
	for _, s := range slices.Sorted(maps.Keys(longer)) {
		if len(longer[s]) >= leastEnding {
			t.addShortlist(longer[s], n+1, shares, list)
		}
	}
}

// fitsEnding reports whether the edit may fit a word that ends so, in small letters.
func (e edit) fitsEnding(s string) bool {
	old := strings.ToLower(e.ending.old)
	return strings.HasSuffix(s, old) || strings.HasSuffix(old, s)
}

// addLexicon enters each form that the examples lack, unless its ending alone gives its lemma.
func (t *lemmaTrainer) addLexicon(lexicon []LemmaExample) {
	r := t.NewRanker()
	for _, x := range lexicon {
		r.listForUnknown(&x.Word)
		if len(r.candidates) > 1 || r.candidates[0].Lemma != x.Lemma {
			t.entries[key(wordKey, hash(x.UPOS), hash(x.Form))] = t.numberOfList([]uint32{t.editOf(x)})
		}
	}
}

// newForms returns the first entry of each form that the examples lack.
func newForms(lexicon []LexiconEntry, examples []LemmaExample) (forms []LemmaExample) {
	known := map[[2]string]bool{}
	for _, x := range examples {
		known[[2]string{x.Form, x.UPOS}] = true
	}
	for _, e := range lexicon {
		if id := [2]string{e.Form, e.UPOS}; !known[id] {
			known[id] = true
			forms = append(forms, LemmaExample{Word{Form: e.Form, UPOS: e.UPOS, Previous: None}, e.Lemma, 1})
		}
	}
	return forms
}
