package score

import (
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
)

// conventions say how the two sides write their labels.
type conventions struct {
	gold, predicted rule
	zeroIsO         bool
}

// findConventions looks at the labels of each sentence.
func (o Options) findConventions(gold, predicted [][]string) conventions {
	if o.isOpenSet() {
		return conventions{gold: rule{open: true}, predicted: rule{open: true}}
	}
	c := conventions{zeroIsO: zeroStandsForO(gold)}
	c.gold = rule{scheme: corpus.DetectScheme(slices.Values(mapped(gold, c.mendZeros))), strict: o.Strict}
	c.predicted = rule{scheme: predictedScheme(predicted, c.gold.scheme), strict: o.Strict}
	return c
}

func mapped[T, U any](items []T, f func(T) U) []U {
	results := make([]U, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}

// isZero allows for how data frames write an integer.
func isZero(label string) bool { return label == "0" || label == "0.0" }

// zeroStandsForO reports whether no gold label but 0 is a number, or most words have that.
func zeroStandsForO(gold [][]string) bool {
	words, zeros, otherNumbers := 0, 0, false
	for _, labels := range gold {
		words += len(labels)
		for _, label := range labels {
			if isZero(label) {
				zeros++
			} else if isInteger(label) {
				otherNumbers = true
			}
		}
	}
	return !otherNumbers || 2*zeros > words
}

// mendZeros returns labels with O where 0 stands for it.
func (c conventions) mendZeros(labels []string) []string {
	return outsideWhere(labels, func(label string) bool { return c.zeroIsO && isZero(label) })
}

// outsideWhere returns labels with O for those that pass a test, and copies them only if some do.
func outsideWhere(labels []string, test func(label string) bool) []string {
	if !slices.ContainsFunc(labels, test) {
		return labels
	}
	return mapped(labels, func(label string) string {
		if test(label) {
			return "O"
		}
		return label
	})
}

// predictedScheme tells a system with a scheme of its own from one that errs in
// the gold scheme. Its own must fit all its spans, or ten times as many as the gold
// one does. A single span shows a scheme only by a prefix that the gold one lacks.
func predictedScheme(predicted [][]string, gold corpus.Scheme) corpus.Scheme {
	if gold == corpus.None {
		return gold
	}
	own := corpus.DetectScheme(slices.Values(mapped(predicted, withoutStrays)))
	if own == gold || own == corpus.None {
		return gold
	}
	all, fitOwn, fitGold := 0, 0, 0
	for _, labels := range predicted {
		all += len(corpus.AppendSpans(nil, labels))
		fitOwn += len(appendStrictSpans(nil, labels, own))
		fitGold += len(appendStrictSpans(nil, labels, gold))
	}
	isEvidence := all > 1 || slices.ContainsFunc(predicted, func(labels []string) bool { return hasForeignPrefix(labels, gold) })
	if isEvidence && fitOwn > fitGold && (fitOwn == all || fitOwn >= 10*max(1, fitGold)) {
		return own
	}
	return gold
}

func hasForeignPrefix(labels []string, scheme corpus.Scheme) bool {
	everyPrefix := mapped(scheme.Encode([]corpus.Span{{Start: 0, End: 3}, {Start: 3, End: 4}}, 5), prefixOf)
	return slices.ContainsFunc(withoutStrays(labels), func(label string) bool { return !slices.Contains(everyPrefix, prefixOf(label)) })
}

// withoutStrays returns labels with O for those of no scheme.
func withoutStrays(labels []string) []string {
	return outsideWhere(labels, func(label string) bool { return prefixOf(label) == 0 })
}

func prefixOf(label string) byte {
	prefix, _ := corpus.SplitLabel(label)
	return prefix
}

// inGoldScheme returns predicted labels that can be compared word by word.
func (c conventions) inGoldScheme(predicted []string) []string {
	if c.predicted.scheme == c.gold.scheme {
		return predicted
	}
	return c.gold.scheme.Convert(predicted)
}

func isInteger(label string) bool {
	digits := strings.TrimPrefix(strings.TrimSuffix(label, ".0"), "-")
	return digits != "" && !strings.ContainsFunc(digits, func(r rune) bool { return r < '0' || r > '9' })
}
