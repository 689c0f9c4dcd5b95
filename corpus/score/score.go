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

// A Scorer gathers labels sentence by sentence, in about eight bytes a word.
// Labels that are equal in Unicode NFC are the same label.
type Scorer struct {
	opts            Options
	ids             map[string]int32 // by label, as given and as normalised
	labels          []string         // by ID
	gold, predicted []int32          // the IDs for each word
	ends            []int            // of the sentences
	markers         int              // -DOCSTART- lines
	boundaries      []int            // the words that are boundaryWord
	seen            []sighting       // by word, if Options.Known is set
	words           map[int][]string // of the first sentences with errors
}

// A sighting says whether a word was seen in training.
type sighting byte

const (
	noWord sighting = iota
	unknownWord
	knownWord
)

// An example is a sentence with errors.
type example struct{ words, gold, predicted []string }

// New returns an empty scorer.
func New(opts Options) *Scorer {
	return &Scorer{opts: opts, ids: map[string]int32{}, words: map[int][]string{}}
}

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
		switch {
		case s.opts.Known == nil:
		case words == nil:
			s.seen = append(s.seen, noWord)
		case s.opts.Known(words[t]):
			s.seen = append(s.seen, knownWord)
		default:
			s.seen = append(s.seen, unknownWord)
		}
	}
	if wrong && words != nil && len(s.words) < maxExamples {
		s.words[len(s.ends)] = slices.Clone(words)
	}
	s.ends = append(s.ends, len(s.gold))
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

func (s *Scorer) labelsOf(ids []int32) []string {
	labels := make([]string, len(ids))
	for t, id := range ids {
		labels[t] = s.labels[id]
	}
	return labels
}

// sentences yields each sentence's labels on one side.
func (s *Scorer) sentences(ids []int32) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		start := 0
		for _, end := range s.ends {
			if !yield(s.labelsOf(ids[start:end])) {
				return
			}
			start = end
		}
	}
}

// Report returns the scores of the sentences added so far.
func (s *Scorer) Report() *Report {
	c := s.opts.findConventions(s.sentences(s.gold), s.sentences(s.predicted))
	r := newReport(c.gold)
	r.Sentences, r.Tokens = len(s.ends), len(s.gold)
	r.markers = s.markers
	r.scorer = new(*s)
	r.sample = newSample(len(s.ends), s.opts.Seed)
	var shares [knownWord + 1]Share
	var goldSpans, foundSpans []corpus.Span
	start := 0
	for i, end := range s.ends {
		gold, predicted := c.mendZeros(s.labelsOf(s.gold[start:end])), c.mendZeros(s.labelsOf(s.predicted[start:end]))
		goldSpans = c.gold.spans(goldSpans[:0], gold)
		foundSpans = c.predicted.spans(foundSpans[:0], predicted)
		r.countSpans(goldSpans, foundSpans, commonSpans(goldSpans, foundSpans))
		r.sample.add(len(gold), goldSpans, len(foundSpans), countMatches(goldSpans, foundSpans).Correct)

		predicted = c.inGoldScheme(predicted)
		for t := range gold {
			r.pairs[labelPair{gold[t], predicted[t]}]++
			if s.opts.Known != nil {
				shares[s.seen[start+t]].add(gold[t] == predicted[t])
			}
		}
		if words := s.words[i]; words != nil && !slices.Equal(gold, predicted) {
			r.examples = append(r.examples, example{words, gold, predicted})
		}
		start = end
	}
	if s.opts.Known != nil {
		r.Known, r.Unknown = &shares[knownWord], &shares[unknownWord]
	}
	r.finish()
	return r
}
