// Package score compares predicted labels with gold ones.
//
// A [Scorer] takes sentences whose words are given. [Align] takes a system's
// own tokens and sentences. [Columns] and [Files] find the labels in the sentences
// of files, and choose between those two. All give a [Report].
package score

import (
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
// Labels that are equal in Unicode NFC are the same label.
type Scorer struct {
	opts            Options
	ids             map[string]int32 // by label, as given and as normalised
	labels          []string         // by ID
	gold, predicted []int32          // the IDs for each word
	ends            []int            // of the sentences
	markers         int              // -DOCSTART- lines
	boundaries      []int            // the words that are boundaryWord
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
		if s.opts.acceptsAny(gold[t]) {
			p = g
		}
		s.gold = append(s.gold, g)
		s.predicted = append(s.predicted, p)
		wrong = wrong || g != p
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
		s.examples = append(s.examples, example{slices.Clone(words), s.appendLabels(nil, s.gold[start:]), s.appendLabels(nil, s.predicted[start:])})
	}
	return nil
}

// AddMarkers adds n -DOCSTART- lines, which only [Report.WriteConlleval] counts.
func (s *Scorer) AddMarkers(n int) { s.markers += n }

// id returns the ID of the label that label is scored as, and adds it if it is new.
func (s *Scorer) id(label string) int32 {
	id, ok := s.ids[label]
	if ok {
		return id
	}
	if plain := s.opts.normalise(label); plain != label {
		id = s.id(plain)
	} else {
		id = int32(len(s.labels))
		s.labels = append(s.labels, label)
	}
	s.ids[label] = id
	return id
}

// normalise returns the label that label is scored as.
func (o Options) normalise(label string) string {
	label = norm.NFC.String(label)
	if o.Layer == featsLayer && label != "O" {
		label = keepUniversal(label)
	}
	_, typ := corpus.SplitLabel(label)
	for _, ignored := range o.Ignore {
		ignored = norm.NFC.String(ignored)
		if ignored == label || ignored == typ && typ != "" {
			return "O"
		}
	}
	return label
}

func (s *Scorer) appendLabels(dst []string, ids []int32) []string {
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
			gold = s.appendLabels(gold[:0], s.gold[start:end])
			predicted = s.appendLabels(predicted[:0], s.predicted[start:end])
			start = end
			if !yield(gold, predicted) {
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
	r.Sentences, r.Tokens = len(s.ends), len(s.gold)
	r.markers = s.markers
	r.examples = slices.Clip(s.examples)
	if s.opts.Known != nil {
		r.Known, r.Unknown = new(s.known), new(s.unknown)
	}
	r.scorer = new(*s)
	r.sample = newSample(len(s.ends), s.opts.Seed)
	var goldSpans, foundSpans []corpus.Span
	for gold, predicted := range s.sentences() {
		goldSpans = rule.spans(goldSpans[:0], gold)
		foundSpans = rule.spans(foundSpans[:0], predicted)
		r.countSpans(goldSpans, foundSpans, commonSpans(goldSpans, foundSpans))
		r.sample.add(len(gold), goldSpans, len(foundSpans), countMatches(goldSpans, foundSpans).Correct)
	}
	pairs := map[[2]int32]int{}
	for t, g := range s.gold {
		pairs[[2]int32{g, s.predicted[t]}]++
	}
	for pair, n := range pairs {
		r.pairs[labelPair{s.labels[pair[0]], s.labels[pair[1]]}] = n
	}
	r.finish()
	return r
}
