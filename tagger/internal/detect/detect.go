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

// SampleBytes is how much of a text is read. Of a longer one that is so many
// stretches, evenly spread. It also keeps the sums within 16 bits.
const SampleBytes, stretches = 1536, 12

// Choose returns the likeliest of the languages on offer, or the first of them if
// the text is short or doubtful. It returns another language only if it is sure of that.
func Choose(text string, offered []Language) Language {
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
	switch {
	case words >= 5 && lead(likeliest, best) > 12+0.2*words && lead(likeliest, first) > 25+2*words+others:
		return likeliest
	case words > 0 && lead(best, first) > max(lead(likeliest, best), 10/words+0.7*words+0.4*others):
		return best
	}
	return first
}

// evidence is what a text says of its language.
type evidence struct {
	tally
	words, repeats, others int
	seen                   [32]uint64 // a bit for each word, by its hash: a repeat is no new evidence
	onlyKnown              bool       // a word that has no row is taken for a name
}

func weigh(text string) (e evidence) {
	const minShouted = 5
	text = sample(text)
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

func sample(text string) string {
	if len(text) <= SampleBytes {
		return text
	}
	const size = SampleBytes / stretches
	parts := make([]string, stretches)
	for i := range parts {
		parts[i] = text[i*(len(text)/stretches):][:size]
		if first, last := strings.IndexAny(parts[i], " \n"), strings.LastIndexAny(parts[i], " \n"); last-first > size/2 {
			parts[i] = parts[i][first:last] // whole words, where there are spaces
		}
	}
	return strings.Join(parts, " ")
}

func (e *evidence) read(text string) {
	const nameWeight = 5
	others := Words(text, func(w Word) {
		cell, bit := &e.seen[int(w.Feature/64)%len(e.seen)], uint64(1)<<(w.Feature%64)
		switch {
		case *cell&bit != 0:
			e.repeats++
		case e.add(w.Feature):
			e.words++
		case e.onlyKnown:
			e.others += nameWeight
		default:
			e.words++
			w.Parts(func(f Feature) { e.add(f) })
		}
		*cell |= bit
	})
	e.others += others
}
