package tokenize

import (
	"iter"
	"slices"
)

// How the filter trades accuracy for speed.
const (
	priorCount          = 3        // the weight of the distribution that a context backs off to
	maxContextErrorRate = 1.0 / 30 // above it, a context is ambiguous
	maxWordErrorRate    = 1.0 / 30 // from it on, a word is an exception,
	minWordErrors       = 2        // given this many errors
)

// learnFilter finds the default roles, then the words for which they are wrong,
// then the contexts in which they are still wrong too often.
func learnFilter(examples iter.Seq[example]) *filter {
	f := newFilter()
	f.learnDefaults(examples)
	f.learnExceptions(examples)
	f.flagAmbiguous(examples)
	return f
}

func (f *filter) learnDefaults(examples iter.Seq[example]) {
	for trigram, probability := range f.estimate(examples) {
		// Only the rules and the CRF may start a sentence.
		for _, r := range []role{continues, startsToken} {
			if probability[r] > probability[f.defaults[trigram]] {
				f.defaults[trigram] = byte(r)
			}
		}
	}
}

func (f *filter) learnExceptions(examples iter.Seq[example]) {
	seen, wrong := make([]int, exceptionBits), make([]int, exceptionBits)
	f.visitNonCandidates(examples, func(keys filterKeys, e example, i int) {
		count := func(bit uint32, k kind) {
			if !k.isAlphanumeric() { // a mark's kind has said all that it can
				return
			}
			seen[bit]++
			if e.segments[i].label() != e.gold[i] {
				wrong[bit]++
			}
		}
		count(keys.previousWord, e.kind(i-1))
		count(keys.word, e.kind(i))
	})
	for bit := range seen {
		if wrong[bit] >= minWordErrors && float64(wrong[bit]) >= maxWordErrorRate*float64(seen[bit]) {
			f.exceptions[bit/8] |= 1 << (bit % 8)
		}
	}
}

func (f *filter) flagAmbiguous(examples iter.Seq[example]) {
	for trigram, probability := range f.estimate(examples) {
		errorRate := 1 - probability[f.defaults[trigram]]
		if errorRate > maxContextErrorRate || isWithinUnspacedRun(bigramIn(trigram)) {
			f.defaults[trigram] |= ambiguous
		}
	}
}

// isWithinUnspacedRun reports whether a bigram is of two touching characters of
// a script without spaces. There the kinds say nothing about the role.
func isWithinUnspacedRun(bigram int) bool {
	rulesRole := role(bigram % int(roles))
	return bigram == bigramOf(unspaced, unigramOf(unspaced, noGap), rulesRole)
}

// outcomes has a count or a probability for each gold role, and for wrongContraction.
type outcomes [roles + 1]float64

// wrongContraction is the outcome where the mark of a contraction is wrong, which
// no default role can mend.
const wrongContraction = roles

// smoothed turns counts into probabilities, after adding a few that follow the prior.
func (o outcomes) smoothed(prior outcomes) outcomes {
	total := 0.0
	for r := range o {
		o[r] += float64(priorCount * prior[r]) // not fused, so that all processors agree
		total += o[r]
	}
	for r := range o {
		o[r] /= total
	}
	return o
}

// estimate returns the probabilities of the outcomes for each trigram, among the
// segments that are not yet candidates. A rare trigram backs off to its bigram,
// and a rare bigram to the current default.
func (f *filter) estimate(examples iter.Seq[example]) []outcomes {
	byBigram, byTrigram := make([]outcomes, bigrams), make([]outcomes, trigrams)
	f.visitNonCandidates(examples, func(keys filterKeys, e example, i int) {
		outcome, contracted := splitLabel(e.gold[i])
		if contracted != e.segments[i].contracted {
			outcome = wrongContraction
		}
		byBigram[keys.bigram][outcome]++
		byTrigram[keys.trigram][outcome]++
	})
	for trigram, counts := range byTrigram {
		var current outcomes
		current[f.defaults[trigram]] = 1
		byTrigram[trigram] = counts.smoothed(byBigram[bigramIn(trigram)].smoothed(current))
	}
	return byTrigram
}

// visitNonCandidates calls visit for each segment that the CRF would not label,
// with a copy of its example to which the filter has been applied.
func (f *filter) visitNonCandidates(examples iter.Seq[example], visit func(keys filterKeys, filtered example, i int)) {
	for e := range examples {
		filtered := e
		filtered.segments = slices.Clone(e.segments)
		candidates := f.apply(nil, &filtered.paragraph)
		reader := newKeyReader()
		for i := range e.segments {
			keys := reader.next(&e.paragraph, i)
			if len(candidates) > 0 && candidates[0] == i {
				candidates = candidates[1:]
				continue
			}
			visit(keys, filtered, i)
		}
	}
}
