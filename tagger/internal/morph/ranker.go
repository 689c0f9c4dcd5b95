package morph

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Candidate is a lemma that a word may have.
type Candidate struct {
	Lemma string
	Score float32

	edit          *edit
	fromLowerCase bool // it was learnt for the word in small letters
	end           int  // of its keys in the ranker
}

// A Ranker is working memory for a lemmatizer.
type Ranker struct {
	*Lemmatizer
	candidates []Candidate
	keys       []uint64 // of the candidates' weights
	weights    []uint32
	cased      [casings]string // the word in each
	// isLemma reports whether a lemma was learnt for a part of speech.
	isLemma func(lemma string, upos uint64) bool
}

// NewRanker returns a ranker for one goroutine.
func (l *Lemmatizer) NewRanker() *Ranker {
	return &Ranker{
		Lemmatizer: l,
		isLemma:    func(lemma string, upos uint64) bool { return l.table.Get(key(lemmaKey, upos, hash(lemma))) != 0 },
	}
}

// Lemma returns the best of the word's candidates, and whether its neighbours had a
// say in that, beyond there being one before it.
func (r *Ranker) Lemma(w *Word) (lemma string, byNeighbours bool) {
	known := r.rank(w)
	return best(r.candidates).Lemma, known && len(r.candidates) > 1
}

func best(candidates []Candidate) Candidate {
	return slices.MaxFunc(candidates, func(a, b Candidate) int { return cmp.Compare(a.Score, b.Score) })
}

// Candidates returns one or more different lemmas with their scores, which hold until the next call.
func (r *Ranker) Candidates(w *Word) []Candidate {
	r.rank(w)
	return r.candidates
}

// rank lists and scores the word's candidates, and reports whether it was learnt.
func (r *Ranker) rank(w *Word) (known bool) {
	known = r.listForKnown(w)
	if !known {
		r.listForUnknown(w)
	}
	if len(r.candidates) == 1 {
		return known
	}
	r.listFeatures(w, known)
	r.weights = slices.Grow(r.weights[:0], len(r.keys))[:len(r.keys)]
	r.table.GetAll(r.weights, r.keys)
	start := 0
	for i := range r.candidates {
		c := &r.candidates[i]
		for _, bits := range r.weights[start:c.end] {
			c.Score += math.Float32frombits(bits)
		}
		start = c.end
	}
	return known
}

func (r *Ranker) begin(w *Word) {
	r.candidates = r.candidates[:0]
	if r.cased[asWritten] != w.Form {
		for c := range casings {
			r.cased[c] = c.apply(w.Form)
		}
	}
}

// listForKnown lists the lemmas that the word was learnt with, and reports whether there are any.
func (r *Ranker) listForKnown(w *Word) bool {
	r.begin(w)
	return r.addList(r.table.Get(key(wordKey, hash(w.UPOS), hash(w.Form))), false)
}

var unchanged = edit{casing: asWritten}

// listForUnknown lists the lemmas for a word that is new.
func (r *Ranker) listForUnknown(w *Word) {
	r.begin(w)
	upos, lowered := hash(w.UPOS), r.cased[lower]
	if lowered != w.Form {
		r.addList(r.table.Get(key(wordKey, upos, hash(lowered))), true)
	}
	if r.addShortlist(groupOf(upos, w.Form, lowered), lowered) {
		return
	}
	for n := range min(longestEnding+1, utf8.RuneCountInString(lowered)) {
		r.addList(r.table.Get(key(endingKey, upos, hash(ending(lowered, n)))), false)
	}
	r.add(Candidate{Lemma: w.Form, edit: &unchanged})
}

// addShortlist adds that of the word's longest ending, and reports whether an edit on it fits.
func (r *Ranker) addShortlist(group uint64, lowered string) bool {
	for s := ending(lowered, longestShortlisted); ; {
		if number := r.table.Get(key(group, hash(s))); number != 0 || s == "" {
			return r.addList(number, false)
		}
		_, size := utf8.DecodeRuneInString(s)
		s = s[size:]
	}
}

// addList adds the lemmas that a list of edits makes, and reports whether there are any.
func (r *Ranker) addList(number uint32, fromLowerCase bool) (fits bool) {
	if number == 0 || int(number) > len(r.lists) {
		return false
	}
	for _, i := range r.lists[number-1] {
		e := &r.edits[i]
		if lemma := e.replace(r.cased[min(e.casing, asWritten)]); lemma != "" {
			r.add(Candidate{Lemma: lemma, edit: e, fromLowerCase: fromLowerCase})
			fits = true
		}
	}
	return fits
}

func (r *Ranker) add(c Candidate) {
	for i := range r.candidates {
		if r.candidates[i].Lemma == c.Lemma {
			return
		}
	}
	r.candidates = append(r.candidates, c)
}

// ending returns the last n characters of a word, or all of a shorter one.
func ending(word string, n int) string {
	start := len(word)
	for range n {
		_, size := utf8.DecodeLastRuneInString(word[:start])
		start -= size
	}
	return word[start:]
}

// listFeatures lists the keys of each candidate's weights. Stored files depend on their order.
func (r *Ranker) listFeatures(w *Word, known bool) {
	lowered, upos, feats := r.cased[lower], hash(w.UPOS), hash(w.Feats)
	var endings [7]uint64
	for n := range endings {
		endings[n] = hash(ending(lowered, n))
	}
	wordCasing := slices.Index(r.cased[:], w.Form)
	capitalisation := key(uint64(wordCasing), indicator(w.Previous == ""), indicator(w.Form == strings.ToUpper(w.Form)))
	isListed := indicator(r.rowOf(w.Form) >= 0)
	r.keys = r.keys[:0]
	for i := range r.candidates {
		c, kind := &r.candidates[i], firstWeightKey
		add := func(parts ...uint64) {
			r.keys = append(r.keys, key(kind, parts...))
			kind++
		}
		e := c.edit
		change, casing := key(1, hash(e.ending.old), hash(e.ending.new), hash(e.stem.old), hash(e.stem.new)), uint64(e.casing)
		if known {
			kind += 100
			lemma := key(upos, hash(w.Form), hash(c.Lemma))
			add(lemma)
			add(lemma, feats)
			add(lemma, hash(w.Previous))
			add(lemma, hash(w.Next))
			add(upos, casing, hash(w.Previous))
		}
		isSame := indicator(strings.EqualFold(c.Lemma, w.Form))
		add(upos, feats, change)
		add(upos, feats, isSame)
		add(upos, capitalisation, casing)
		if !known {
			isLemma, row := indicator(r.isLemma(c.Lemma, upos)), r.rowOf(c.Lemma)
			for _, ending := range endings {
				add(upos, ending, change)
			}
			add(upos, feats, endings[2], change)
			add(upos, feats, hash(ending(c.Lemma, 1)))
			add(upos, hash(ending(c.Lemma, 3)))
			add(upos, hash(ending(c.Lemma, 4)))
			add(upos, isLemma, isSame)
			add(isLemma, change)
			add(indicator(c.fromLowerCase), upos, capitalisation)
			add(upos, indicator(row >= 0), isSame, isListed)
			add(upos, indicator(row >= 0), change)
			if row >= 0 {
				add(upos, uint64(r.words.Class(row, 0)), isSame)
			}
		}
		c.end = len(r.keys)
	}
}
