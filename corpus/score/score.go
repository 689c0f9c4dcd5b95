// Package score compares predicted labels with gold ones.
//
// A [Scorer] takes sentences whose words are given. [Align] takes a system's
// own tokens and sentences. Both give a [Report].
package score

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/corpus"
)

// maxExamples bounds the sentences with errors that a report keeps.
const maxExamples = 500

// Options adjust scoring. The zero value scores as conlleval does.
type Options struct {
	// Strict drops spans that are ill-formed in the scheme of the gold labels,
	// as seqeval's strict mode does.
	Strict bool
	// Ignore lists types of span, or labels, to read as O on both sides.
	Ignore []string
	// Layer names the labels. Two are scored as the CoNLL 2018 UD scorer does: in
	// "feats" only the universal features count, in any order, and any "lemma" is
	// right where the gold one is "_". [Align] sets it for each of its layers.
	Layer string
	// Known reports whether a word was seen in training. If it is set, the
	// report gives the accuracy on known and unknown words.
	Known func(word string) bool
	// Seed fixes the random draws of [Bootstrap] and [Compare].
	Seed uint64
}

// A Scorer gathers labels sentence by sentence, in eight bytes a word.
// Composed and decomposed spellings of a label are the same label.
type Scorer struct {
	opts            Options
	ids             map[string]int32
	labels          []string
	gold, predicted []int32
	ends            []int // of the sentences
	markers         int
	boundaries      []int // the words that are boundaryWord
	known, unknown  Share
	examples        []example
}

// An example is a sentence with errors.
type example struct{ words, gold, predicted []string }

// New returns an empty scorer.
func New(opts Options) *Scorer { return &Scorer{opts: opts, ids: map[string]int32{}} }

// Add adds a sentence. The words may be nil.
func (s *Scorer) Add(words, gold, predicted []string) error {
	if s == nil || s.ids == nil {
		return errors.New("the scorer is not set up; get one from New")
	}
	if len(gold) != len(predicted) || words != nil && len(words) != len(gold) {
		return fmt.Errorf("%d words have %d gold and %d predicted labels; give one of each for every word", len(words), len(gold), len(predicted))
	}
	start, wrong := len(s.gold), false
	for t := range gold {
		g, p := s.id(gold[t]), s.id(predicted[t])
		if s.opts.excuses(gold[t]) {
			p = g
		}
		s.gold, s.predicted, wrong = append(s.gold, g), append(s.predicted, p), wrong || g != p
		if words != nil && words[t] == boundaryWord {
			s.boundaries = append(s.boundaries, start+t)
		}
		if s.opts.Known == nil || words == nil {
			continue
		}
		if s.opts.Known(words[t]) {
			s.known.add(g == p)
		} else {
			s.unknown.add(g == p)
		}
	}
	s.ends = append(s.ends, len(s.gold))
	if wrong && words != nil && len(s.examples) < maxExamples {
		s.examples = append(s.examples, example{slices.Clone(words), s.spell(nil, s.gold[start:]), s.spell(nil, s.predicted[start:])})
	}
	return nil
}

// AddMarkers adds n -DOCSTART- lines, which only [Report.WriteConlleval] counts.
func (s *Scorer) AddMarkers(n int) { s.markers += n }

func (s *Scorer) id(label string) int32 {
	id, ok := s.ids[label]
	if ok {
		return id
	}
	if plain := s.opts.normalise(label); plain != label {
		id = s.id(plain)
	} else {
		id, s.labels = int32(len(s.labels)), append(s.labels, label)
	}
	s.ids[label] = id
	return id
}

// normalise returns the label that label is scored as.
func (o Options) normalise(label string) string {
	label = norm.NFC.String(label)
	if o.Layer == featsLayer && label != "O" {
		label = universal(label)
	}
	_, typ := corpus.SplitLabel(label)
	for _, ignored := range o.Ignore {
		if ignored = norm.NFC.String(ignored); ignored == label || ignored == typ && typ != "" {
			return "O"
		}
	}
	return label
}

func (s *Scorer) spell(dst []string, ids []int32) []string {
	for _, id := range ids {
		dst = append(dst, s.labels[id])
	}
	return dst
}

// sentences yields each sentence's labels, in slices that it reuses.
func (s *Scorer) sentences() iter.Seq2[[]string, []string] {
	return func(yield func(gold, predicted []string) bool) {
		var gold, predicted []string
		start := 0
		for _, end := range s.ends {
			gold, predicted = s.spell(gold[:0], s.gold[start:end]), s.spell(predicted[:0], s.predicted[start:end])
			if start = end; !yield(gold, predicted) {
				return
			}
		}
	}
}

func (s *Scorer) rule() rule {
	return s.opts.rule(func(yield func([]string) bool) {
		for gold := range s.sentences() {
			if !yield(gold) {
				return
			}
		}
	})
}

// Report returns the scores of the sentences added so far.
func (s *Scorer) Report() *Report {
	rule := s.rule()
	r := newReport(rule)
	r.Sentences, r.Tokens, r.markers, r.examples = len(s.ends), len(s.gold), s.markers, slices.Clip(s.examples)
	if s.opts.Known != nil {
		r.Known, r.Unknown = new(s.known), new(s.unknown)
	}
	r.scorer, r.sample = new(*s), newSample(len(s.ends), s.opts.Seed)
	var goldSpans, foundSpans []corpus.Span
	for gold, predicted := range s.sentences() {
		goldSpans, foundSpans = rule.spans(goldSpans[:0], gold), rule.spans(foundSpans[:0], predicted)
		r.countSpans(goldSpans, foundSpans, common(goldSpans, foundSpans))
		r.sample.add(len(gold), goldSpans, len(foundSpans), match(goldSpans, foundSpans).Correct)
	}
	pairs := map[[2]int32]int{}
	for t, g := range s.gold {
		pairs[[2]int32{g, s.predicted[t]}]++
	}
	for pair, n := range pairs {
		r.pairs[[2]string{s.labels[pair[0]], s.labels[pair[1]]}] = n
	}
	r.finish()
	return r
}

// A rule says what is counted as one item to be found.
type rule struct {
	scheme corpus.Scheme
	strict bool
	open   bool // "O" is then a label like any other
}

func (o Options) rule(gold iter.Seq[[]string]) rule {
	if o.isOpen() {
		return rule{open: true}
	}
	return rule{scheme: corpus.DetectScheme(gold), strict: o.Strict}
}

// counts reports whether a word with this label is an item, if there is no scheme.
func (r rule) counts(label string) bool { return r.open || label != "O" }

// spans appends a sentence's items. Without a scheme each word not labelled O is one.
func (r rule) spans(dst []corpus.Span, labels []string) []corpus.Span {
	switch {
	case r.scheme == corpus.None:
		for t, label := range labels {
			if r.counts(label) {
				dst = append(dst, corpus.Span{Type: label, Start: t, End: t + 1})
			}
		}
		return dst
	case r.strict:
		return appendStrictSpans(dst, labels, r.scheme)
	}
	return corpus.AppendSpans(dst, labels)
}

// common yields the spans that are in both of two ordered lists.
func common(a, b []corpus.Span) iter.Seq[corpus.Span] {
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
				if a, b = a[1:], b[1:]; x == y && !yield(x) {
					return
				}
			}
		}
	}
}

// match counts two ordered lists of spans against each other.
func match(gold, found []corpus.Span) Counts {
	correct := 0
	for range common(gold, found) {
		correct++
	}
	return newCounts(len(gold), len(found), correct)
}
