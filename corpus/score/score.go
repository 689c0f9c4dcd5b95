// Package score compares predicted labels with gold ones.
//
// A [Scorer] takes sentences whose words are given. [Align] takes a system's
// own tokens and sentences. [Columns] and [Files] find the labels in the sentences
// of files, and choose between those two. All give a [Report].
package score

import (
	"errors"
	"fmt"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/corpus"
)

// Options adjust scoring. The zero value reads spans as conlleval does.
//
// The label "0" is read as O, unless other gold labels are integers too and at
// most half of the words have it. Predictions that keep to a scheme of their own
// are read in that.
type Options struct {
	// Strict drops spans that are ill-formed in their scheme, as seqeval's strict
	// mode does.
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

// A Scorer gathers labels sentence by sentence. Labels that are equal in Unicode
// NFC are the same label.
type Scorer struct {
	opts                   Options
	words, gold, predicted [][]string // by sentence; the labels are normalised
	markers                int        // -DOCSTART- lines
}

// New returns an empty scorer.
func New(opts Options) *Scorer { return &Scorer{opts: opts} }

// Add adds a sentence. The words may be nil.
func (s *Scorer) Add(words, gold, predicted []string) error {
	if s == nil {
		return errors.New("the scorer is not set up; get one from New")
	}
	if len(gold) != len(predicted) || words != nil && len(words) != len(gold) {
		return fmt.Errorf("%d words have %d gold and %d predicted labels; give one of each for every word", len(words), len(gold), len(predicted))
	}
	gold, predicted = mapped(gold, s.opts.normalise), mapped(predicted, s.opts.normalise)
	for t, label := range gold {
		if s.opts.acceptsAny(label) {
			predicted[t] = label
		}
	}
	s.words, s.gold, s.predicted = append(s.words, slices.Clone(words)), append(s.gold, gold), append(s.predicted, predicted)
	return nil
}

// AddMarkers adds n -DOCSTART- lines, which only [Report.WriteConlleval] counts.
func (s *Scorer) AddMarkers(n int) { s.markers += n }

// normalise returns the label that label is scored as.
func (o Options) normalise(label string) string {
	label = norm.NFC.String(label)
	if o.Layer == featsLayer && label != "O" {
		label = keepUniversal(label)
	}
	for _, ignored := range o.Ignore {
		ignored = norm.NFC.String(ignored)
		if _, typ := corpus.SplitLabel(label); ignored == label || ignored == typ && typ != "" {
			return "O"
		}
	}
	return label
}

// Report returns the scores of the sentences added so far.
func (s *Scorer) Report() *Report {
	c := s.opts.findConventions(s.gold, s.predicted)
	r := newReport(c.gold)
	r.Sentences, r.markers, r.scorer = len(s.gold), s.markers, new(*s)
	r.sample = newSample(len(s.gold), s.opts.Seed)
	shares := map[bool]*Share{true: {}, false: {}} // by whether the word is known
	var goldSpans, foundSpans []corpus.Span
	for i, words := range s.words {
		gold, predicted := c.mendZeros(s.gold[i]), c.mendZeros(s.predicted[i])
		goldSpans = c.gold.spans(goldSpans[:0], gold)
		foundSpans = c.predicted.spans(foundSpans[:0], predicted)
		correct := commonSpans(goldSpans, foundSpans)
		r.countSpans(goldSpans, foundSpans, correct)
		r.sample.add(len(gold), goldSpans, len(foundSpans), len(correct))

		predicted = c.inGoldScheme(predicted)
		for t := range gold {
			r.pairs[labelPair{gold[t], predicted[t]}]++
			if s.opts.Known != nil && words != nil {
				shares[s.opts.Known(words[t])].add(gold[t] == predicted[t])
			}
		}
		r.Tokens += len(gold)
		r.addExample(words, gold, predicted)
	}
	if s.opts.Known != nil {
		r.Known, r.Unknown = shares[true], shares[false]
	}
	r.finish()
	return r
}
