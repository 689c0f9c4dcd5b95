package score

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/chaintag/chaintag/corpus"
)

// conventions say how the two sides write their labels.
type conventions struct {
	gold, predicted rule
	zeroIsO         bool
}

// findConventions looks at the labels of each sentence, and may rewrite them as
// [conventions.mendZeros] does.
func (o Options) findConventions(gold, predicted iter.Seq[[]string]) conventions {
	if o.isOpenSet() {
		return conventions{gold: rule{open: true}, predicted: rule{open: true}}
	}
	c := conventions{zeroIsO: zeroStandsForO(gold)}
	c.gold = rule{scheme: corpus.DetectScheme(mapped(gold, c.mendZeros)), strict: o.Strict}
	c.predicted = rule{scheme: predictedScheme(predicted, c.gold.scheme), strict: o.Strict}
	return c
}

func mapped(sentences iter.Seq[[]string], f func([]string) []string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for labels := range sentences {
			if !yield(f(labels)) {
				return
			}
		}
	}
}

// isZero allows for how data frames write an integer.
func isZero(label string) bool { return label == "0" || label == "0.0" }

// zeroStandsForO reports whether no gold label but 0 is a number, or most words have that.
func zeroStandsForO(gold iter.Seq[[]string]) bool {
	words, zeros, otherNumbers := 0, 0, false
	for labels := range gold {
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

// mendZeros writes O, in place, where 0 stands for it.
func (c conventions) mendZeros(labels []string) []string {
	for t, label := range labels {
		if c.zeroIsO && isZero(label) {
			labels[t] = "O"
		}
	}
	return labels
}

// predictedScheme tells a system with a scheme of its own from one that errs in
// the gold scheme. Its own must fit several spans, and either all of them or ten
// times as many as the gold one does.
func predictedScheme(predicted iter.Seq[[]string], gold corpus.Scheme) corpus.Scheme {
	if gold == corpus.None {
		return gold
	}
	own := corpus.DetectScheme(mapped(predicted, withoutStrays))
	if own == gold || own == corpus.None {
		return gold
	}
	all, fitOwn, fitGold := 0, 0, 0
	for labels := range predicted {
		all += len(corpus.AppendSpans(nil, labels))
		fitOwn += len(appendStrictSpans(nil, labels, own))
		fitGold += len(appendStrictSpans(nil, labels, gold))
	}
	if fitOwn > max(1, fitGold) && (fitOwn == all || fitOwn >= 10*max(1, fitGold)) {
		return own
	}
	return gold
}

// withoutStrays returns labels with O for those of no scheme.
func withoutStrays(labels []string) []string {
	labels = slices.Clone(labels)
	for t, label := range labels {
		if prefix, _ := corpus.SplitLabel(label); prefix == 0 {
			labels[t] = "O"
		}
	}
	return labels
}

// inGoldScheme returns predicted labels that can be compared word by word.
func (c conventions) inGoldScheme(predicted []string) []string {
	if c.predicted.scheme == c.gold.scheme {
		return predicted
	}
	return c.gold.scheme.Convert(predicted)
}

func isInteger(label string) bool {
	_, err := strconv.Atoi(strings.TrimSuffix(label, ".0"))
	return err == nil
}
