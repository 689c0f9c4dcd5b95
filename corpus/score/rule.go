package score

import (
	"cmp"
	"iter"

	"github.com/chaintag/chaintag/corpus"
)

// A rule says what is counted as one item to be found.
type rule struct {
	scheme corpus.Scheme
	strict bool
	open   bool // the labels are an open set, such as lemmas, so "O" is one like any other
}

// isItem reports whether a word with this label is an item, if there is no scheme.
func (r rule) isItem(label string) bool { return r.open || label != "O" }

// spans appends a sentence's items. Without a scheme each word not labelled O is one.
func (r rule) spans(dst []corpus.Span, labels []string) []corpus.Span {
	switch {
	case r.scheme == corpus.None:
		for t, label := range labels {
			if r.isItem(label) {
				dst = append(dst, corpus.Span{Type: label, Start: t, End: t + 1})
			}
		}
		return dst
	case r.strict:
		return appendStrictSpans(dst, labels, r.scheme)
	}
	return corpus.AppendSpans(dst, labels)
}

// commonSpans yields the spans that are in both of two ordered lists.
func commonSpans(a, b []corpus.Span) iter.Seq[corpus.Span] {
	return func(yield func(corpus.Span) bool) {
		for len(a) > 0 && len(b) > 0 {
			x, y := a[0], b[0]
			// An empty span, as of a blank token, starts where the next one does.
			switch order := cmp.Or(cmp.Compare(x.Start, y.Start), cmp.Compare(x.End, y.End)); {
			case order < 0:
				a = a[1:]
			case order > 0:
				b = b[1:]
			default:
				a, b = a[1:], b[1:]
				if x == y && !yield(x) {
					return
				}
			}
		}
	}
}

// countMatches counts two ordered lists of spans against each other.
func countMatches(gold, found []corpus.Span) Counts {
	correct := 0
	for range commonSpans(gold, found) {
		correct++
	}
	return newCounts(len(gold), len(found), correct)
}
