package score

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
)

const (
	maxConfusions = 10  // that a report lists
	maxExamples   = 500 // sentences with errors that it keeps
)

// A Report holds scores as fractions of 1. A score with nothing to count is 0.
type Report struct {
	Sentences int `json:"sentences"`
	Tokens    int `json:"tokens"` // gold words
	// Accuracy is the share of words with the right label; after [Align], of
	// the words that both sides have.
	Accuracy float64 `json:"accuracy"`
	// Counts are of spans, or without a scheme of words not labelled O.
	Counts
	// Scheme is that of the gold labels.
	Scheme corpus.Scheme `json:"scheme"`
	// Rule is "lenient" or "strict" for spans, and otherwise "words".
	Rule string `json:"rule"`
	// Labels has the counts for each type of span, or each label.
	Labels  map[string]Counts `json:"labels"`
	MacroF1 float64           `json:"macro_f1"` // the mean over Labels
	// Confusions are the ten commonest errors.
	Confusions []Confusion `json:"confusions"`

	// Known and Unknown are set if [Options.Known] was.
	Known   *Share `json:"known,omitempty"`
	Unknown *Share `json:"unknown,omitempty"`
	// Alignment is set by [Align].
	Alignment *Alignment `json:"alignment,omitempty"`
	// Interval and Comparison are written with the report if the caller sets
	// them; see [Bootstrap] and [Compare].
	Interval   *Interval   `json:"interval,omitempty"`
	Comparison *Comparison `json:"comparison,omitempty"`

	pairs    map[labelPair]int // words by their two labels
	open     bool              // see rule
	right    int               // words with the right label
	markers  int               // -DOCSTART- lines
	examples []example
	sample   sample
	scorer   *Scorer // as it was for this report; nil after Align
}

// A labelPair is the two labels of a word.
type labelPair struct{ gold, predicted string }

// Counts compare the items that were found with the gold ones.
type Counts struct {
	Gold      int     `json:"gold"`
	Found     int     `json:"found"`
	Correct   int     `json:"correct"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
}

func newCounts(gold, found, correct int) Counts {
	return Counts{gold, found, correct, ratio(correct, found), ratio(correct, gold), ratio(2*correct, gold+found)}
}

func ratio(a, b int) float64 {
	if b == 0 {
		return 0
	}
	return float64(a) / float64(b)
}

// A Share is the accuracy on some of the words.
type Share struct {
	Tokens   int     `json:"tokens"`
	Correct  int     `json:"correct"`
	Accuracy float64 `json:"accuracy"`
}

func (s *Share) add(correct bool) {
	s.Tokens++
	if correct {
		s.Correct++
	}
	s.Accuracy = ratio(s.Correct, s.Tokens)
}

// A Confusion counts the words that got one label in place of another.
type Confusion struct {
	Gold      string `json:"gold"`
	Predicted string `json:"predicted"`
	Count     int    `json:"count"`
}

func newReport(rule rule) *Report {
	r := &Report{
		Scheme:     rule.scheme,
		Rule:       "lenient",
		Labels:     map[string]Counts{},
		Confusions: []Confusion{},
		pairs:      map[labelPair]int{},
		open:       rule.open,
	}
	if rule.scheme == corpus.None {
		r.Rule = "words"
	} else if rule.strict {
		r.Rule = "strict"
	}
	return r
}

func (r *Report) count(label string, gold, found, correct int) {
	c := r.Labels[label]
	r.Labels[label] = Counts{Gold: c.Gold + gold, Found: c.Found + found, Correct: c.Correct + correct}
}

func (r *Report) countSpans(gold, found, correct []corpus.Span) {
	for _, span := range gold {
		r.count(span.Type, 1, 0, 0)
	}
	for _, span := range found {
		r.count(span.Type, 0, 1, 0)
	}
	for _, span := range correct {
		r.count(span.Type, 0, 0, 1)
	}
}

// An example is a sentence with errors.
type example struct{ words, gold, predicted []string }

// addExample keeps a sentence if it has errors, and there is room.
func (r *Report) addExample(words, gold, predicted []string) {
	if words != nil && len(r.examples) < maxExamples && !slices.Equal(gold, predicted) {
		r.examples = append(r.examples, example{words, gold, predicted})
	}
}

// finish derives the scores from the counts.
func (r *Report) finish() {
	for _, label := range r.labels() {
		c := r.Labels[label]
		r.Labels[label] = newCounts(c.Gold, c.Found, c.Correct)
		r.Counts = newCounts(r.Gold+c.Gold, r.Found+c.Found, r.Correct+c.Correct)
		r.MacroF1 += r.Labels[label].F1
	}
	r.MacroF1 /= float64(max(1, len(r.Labels)))
	words := 0
	for pair, n := range r.pairs {
		words += n
		if pair.gold == pair.predicted {
			r.right += n
		} else {
			r.Confusions = append(r.Confusions, Confusion{pair.gold, pair.predicted, n})
		}
	}
	r.Accuracy = ratio(r.right, words)
	slices.SortFunc(r.Confusions, func(a, b Confusion) int {
		return cmp.Or(b.Count-a.Count, strings.Compare(a.Gold, b.Gold), strings.Compare(a.Predicted, b.Predicted))
	})
	r.Confusions = r.Confusions[:min(len(r.Confusions), maxConfusions)]
}

// shownLabels lists the labels that a table has room for: of an open set, the commonest.
func (r *Report) shownLabels() []string {
	const most = 20
	labels := r.labels()
	if r.open && len(labels) > most {
		slices.SortStableFunc(labels, func(a, b string) int { return r.Labels[b].Gold - r.Labels[a].Gold })
		return labels[:most]
	}
	return labels
}

func (r *Report) labels() []string { return slices.Sorted(maps.Keys(r.Labels)) }
