package score

import (
	"cmp"
	"slices"
	"strings"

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

// commonSpans returns the spans that are in both of two ordered lists.
func commonSpans(a, b []corpus.Span) (common []corpus.Span) {
	for len(a) > 0 && len(b) > 0 {
		x, y := a[0], b[0]
		if x == y {
			common = append(common, x)
		}
		// An empty span, as of a blank token, starts where the next one does.
		order := cmp.Or(cmp.Compare(x.Start, y.Start), cmp.Compare(x.End, y.End))
		if order <= 0 {
			a = a[1:]
		}
		if order >= 0 {
			b = b[1:]
		}
	}
	return common
}

// countMatches counts two ordered lists of spans against each other.
func countMatches(gold, found []corpus.Span) Counts {
	return newCounts(len(gold), len(found), len(commonSpans(gold, found)))
}

// The CoNLL 2018 UD scorer has rules of its own for two fields of a treebank.
const (
	featsLayer = "feats"
	lemmaLayer = "lemma"
)

// universalFeatures are those that count in feats.
var universalFeatures = strings.Fields(`Abbr Animacy Aspect Case Definite Degree Evident Foreign Gender Mood Number
	NumType Person Polarity Polite Poss PronType Reflex Tense VerbForm Voice`)

// keepUniversal returns the universal features of a bundle, in order.
func keepUniversal(feats string) string {
	kept := slices.DeleteFunc(strings.Split(feats, "|"), func(feature string) bool {
		name, _, _ := strings.Cut(feature, "=")
		return !slices.Contains(universalFeatures, name)
	})
	if len(kept) == 0 {
		return "_"
	}
	slices.Sort(kept)
	return strings.Join(kept, "|")
}

// acceptsAny reports whether any prediction is right for a gold label.
func (o Options) acceptsAny(gold string) bool { return o.Layer == lemmaLayer && gold == "_" }

// isOpenSet reports whether the labels are an open set, none of which marks a span.
func (o Options) isOpenSet() bool { return o.Layer == featsLayer || o.Layer == lemmaLayer }
