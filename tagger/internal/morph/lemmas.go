package morph

import (
	"strings"
	"unicode/utf8"

	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/container"
	"github.com/chaintag/chaintag/internal/perfect"
	"github.com/chaintag/chaintag/internal/polyhash"
)

// A Word is what a lemma depends on. Its strings are in Unicode NFC.
type Word struct {
	Form, UPOS, Feats string
	Previous, Next    string // empty at the edges of the sentence
}

// Columns are what the lemmas of one sentence depend on. Feats may be empty.
type Columns struct{ Forms, UPOS, Feats []string }

// Word describes token t.
func (c *Columns) Word(t int) Word {
	w := Word{Form: c.Forms[t], UPOS: c.UPOS[t]}
	if len(c.Feats) > 0 {
		w.Feats = c.Feats[t]
	}
	if t > 0 {
		w.Previous = c.Forms[t-1]
	}
	if t+1 < len(c.Forms) {
		w.Next = c.Forms[t+1]
	}
	return w
}

// A Lemmatizer is safe for concurrent use. The candidates for a word that it
// learnt from are the edits which that had. Any other word gets the shortlist of its
// longest ending or, if nothing on that fits, all regular edits of its endings.
type Lemmatizer struct {
	edits []edit
	lists [][]uint32 // of edits
	// The table has a list's number plus 1 for each word and each ending, 1 for
	// each lemma, and the bits of each weight.
	table *perfect.Table
	words *features.WordTable // may be nil
}

// The kinds of key in the table. Stored files depend on the numbers.
const (
	wordKey uint64 = iota + 1
	endingKey
	lemmaKey
	firstWeightKey
	shortlistKey uint64 = 1000
)

// key joins a kind and the hashes of some strings.
func key(kind uint64, parts ...uint64) uint64 {
	for _, part := range parts {
		kind = (kind^kind>>29)*0x9e3779b97f4a7c15 + part
	}
	return kind
}

var hash = polyhash.Sum[string]

// The most characters that a regular edit takes off, and that an ending with a shortlist has.
const longestEnding, longestShortlisted = 8, 6

// groupOf starts the keys of the shortlists for a word, which depend on its capitals.
func groupOf(upos uint64, form, lowered string) uint64 {
	_, size := utf8.DecodeRuneInString(form)
	return key(shortlistKey, upos, indicator(form == lowered), indicator(strings.HasSuffix(lowered, form[size:])))
}

// rowOf returns a word's row in the table of classes, or -1.
func (l *Lemmatizer) rowOf(word string) int {
	if l.words == nil {
		return -1
	}
	return l.words.Find(word)
}

func indicator(holds bool) uint64 {
	if holds {
		return 1
	}
	return 0
}

// WordTable returns the table that the lemmatizer reads, or nil.
func (l *Lemmatizer) WordTable() *features.WordTable { return l.words }

// Encode writes all but the word table.
func (l *Lemmatizer) Encode(w *container.Writer) {
	w.Int(len(l.edits))
	for _, e := range l.edits {
		w.Int(int(e.casing))
		w.Bool(e.leftmost)
		for _, text := range []string{e.ending.old, e.ending.new, e.stem.old, e.stem.new} {
			w.Text(text)
		}
	}
	w.Int(len(l.lists))
	for _, list := range l.lists {
		w.Int(len(list))
		for _, i := range list {
			w.Int(int(i))
		}
	}
	l.table.Encode(w)
}

// DecodeLemmatizer reads what Encode wrote, and keeps r's memory. On a fault it fails r.
func DecodeLemmatizer(r *container.Reader, words *features.WordTable) *Lemmatizer {
	l := &Lemmatizer{edits: make([]edit, r.Count(6)), words: words}
	for i := range l.edits {
		l.edits[i] = edit{
			casing:   casing(r.Int()),
			leftmost: r.Bool(),
			ending:   replacement{r.TextInPlace(), r.TextInPlace()},
			stem:     replacement{r.TextInPlace(), r.TextInPlace()},
		}
	}
	l.lists = make([][]uint32, r.Count(1))
	for i := range l.lists {
		for range r.Count(1) {
			number := r.Int()
			if number >= len(l.edits) {
				r.Failf("an edit is missing")
			}
			l.lists[i] = append(l.lists[i], uint32(number))
		}
	}
	l.table = perfect.Decode(r)
	if words != nil && len(words.Granularities()) == 0 {
		r.Failf("its word table has no classes")
	}
	return l
}
