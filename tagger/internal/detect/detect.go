// Package detect tells which language a text is in.
//
// Each word has a log likelihood in each language, from its own row of the model
// or else from the rows of its parts. Those of a text's different words are summed.
// The folder recipe builds the model.
package detect

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// SampleBytes is the most of a text that is read. It also keeps the sums within 16 bits.
const SampleBytes = 1536

// Choose returns the likeliest of the languages on offer, or the first of them if
// the text is short or doubtful. It returns another language only if it is sure of that.
func Choose(text string, offered []Language) Language {
	if isPlainly(offered[0], text) {
		return offered[0]
	}
	e := weigh(text)
	totals := e.totals()
	totals[simplified] = max(totals[simplified], totals[traditional])
	lead := func(a, b Language) float64 { return step * (float64(totals[a]) - float64(totals[b])) }
	first, best := offered[0], offered[0]
	for _, l := range offered {
		if totals[l] > totals[best] {
			best = l
		}
	}
	known := totals[:Other+1]
	likeliest := Language(slices.Index(known, slices.Max(known)))

	// The leads were chosen on held-out text. They grow with the text, since rare words
	// and jargon lean to some language, and tokens that are no prose count for the first.
	words := float64(e.words)
	others := float64(e.others) * min(1, 3*words/(words+float64(e.repeats))) // in a text that repeats itself, so do they
	doubt := 10/words + 0.7*words + 0.4*others
	if !e.hasLatin { // a loan word or jargon cannot explain another script
		doubt = min(doubt, 5)
	}
	switch {
	case words >= 5 && lead(likeliest, best) > 12+0.2*words && lead(likeliest, first) > 25+2*words+others:
		return likeliest
	case words > 0 && lead(best, first) > max(lead(likeliest, best), doubt):
		return best
	}
	return first
}

// isPlainly reports whether a glance at a short text shows it to be in a language.
// Most are in the first, and to read all their words would slow tagging.
func isPlainly(l Language, text string) bool {
	const stretchBytes, lead = 32, 14 / step
	if len(text) < 3*stretchBytes || len(text) > SampleBytes {
		return false
	}
	var e evidence
	e.read(sample(text, 2+len(text)/(8*stretchBytes), stretchBytes))
	totals := e.totals()
	own := totals[l]
	totals[l] = 0
	return float64(own) > float64(slices.Max(totals[:Other+1]))+lead
}

// evidence is what a text says of its language.
type evidence struct {
	tally
	words, repeats, others int
	seen                   [32]uint64 // a bit for each word, by its hash: a repeat is no new evidence
	hasLatin               bool       // among the words
	onlyKnown              bool       // a word that has no row is taken for a name
}

func weigh(text string) (e evidence) {
	const stretches, minShouted = 12, 5
	text = sample(text, stretches, SampleBytes/stretches)
	if strings.IndexByte(text, "\u0301"[0]) >= 0 { // as the accents that combine begin
		text = norm.NFC.String(text)
	}
	e.read(text)
	if e.words <= 1 && e.others >= minShouted && text == strings.ToUpper(text) {
		e = evidence{onlyKnown: true} // as nothing else tells the names from the words
		e.read(strings.ToLower(text))
	}
	return e
}

// sample returns some stretches of a size from all over a text, or all of a short one.
func sample(text string, stretches, size int) string {
	if len(text) <= stretches*size {
		return text
	}
	var all strings.Builder
	all.Grow(stretches * (size + 1))
	for i, gap := 0, len(text)/stretches; i < stretches; i++ {
		stretch := text[i*gap+(gap-size)/2:][:size]
		if first, last := strings.IndexByte(stretch, ' '), strings.LastIndexByte(stretch, ' '); last-first > size/2 {
			stretch = stretch[first:last] // whole words, where there are spaces
		}
		all.WriteString(stretch)
		all.WriteByte(' ')
	}
	return all.String()
}

// read takes the words in batches, whose rows then come from memory side by side.
func (e *evidence) read(text string) {
	var batch [32]Word
	waiting := 0
	others := Words(text, func(w Word) {
		cell, bit := &e.seen[int(w.Feature/64)%len(e.seen)], uint64(1)<<(w.Feature%64)
		if *cell&bit != 0 {
			e.repeats++
			return
		}
		*cell |= bit
		batch[waiting] = w
		waiting++
		if waiting == len(batch) {
			e.addWords(batch[:])
			waiting = 0
		}
	})
	e.addWords(batch[:waiting])
	e.others += others
}

func (e *evidence) addWords(words []Word) {
	const nameWeight = 5
	for i := range words {
		e.fetch(words[i].Feature)
	}
	parts := make([]Feature, 0, 64)
	for _, w := range words {
		e.hasLatin = e.hasLatin || w.isLatin()
		switch {
		case e.add(w.Feature):
			e.words++
		case e.onlyKnown:
			e.others += nameWeight
		default:
			e.words++
			parts = w.AppendParts(parts)
		}
	}
	for _, f := range parts {
		e.fetch(f)
	}
	for _, f := range parts {
		e.add(f)
	}
}
