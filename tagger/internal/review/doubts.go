// Package review finds the sentences that are worth labelling, and the labels that may be wrong.
package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/tagger/internal/corpora"
	"github.com/chaintag/chaintag/tagger/internal/doc"
	"github.com/chaintag/chaintag/tagger/internal/gold"
	"github.com/chaintag/chaintag/tagger/internal/pipeline"
	"github.com/chaintag/chaintag/tagger/internal/stage"
	"github.com/chaintag/chaintag/tagger/internal/train"
)

// A Doubt is a place where a model disagrees with the labels of a corpus.
type Doubt struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// The words are those from Start to End of Sentence.
	Sentence   *corpus.Sentence `json:"-"`
	Start, End int              `json:"-"`
	Words      []string         `json:"words"`
	// Given are their labels, and Expected the model's, both in the model's scheme.
	Given    []string `json:"given"`
	Expected []string `json:"expected"`
	// Score ranks the doubts. It is log₁₀ of the odds that the model gives its own
	// labels against those given, less 2 for each word that only those put in a
	// span, and 2 more if it sees no span there at all. People seldom mark words
	// that are no name, while a model often misses names.
	Score float64 `json:"score"`
}

// Doubts holds a column against the model as it is.
func Doubts(ctx context.Context, p *pipeline.Pipeline, sentences []*corpus.Sentence, column string) ([]Doubt, error) {
	c, err := newChecker(sentences, column)
	if err != nil {
		return nil, err
	}
	if err := c.check(ctx, p, "", func(int) bool { return true }); err != nil {
		return nil, err
	}
	return c.ranked(), nil
}

// CrossCheck holds each sentence against a model that is trained on the other folds.
func CrossCheck(ctx context.Context, sentences []*corpus.Sentence, folds int, o train.Options) ([]Doubt, error) {
	o.Labels, o.NoTokenizer = o.Labels[:min(1, len(o.Labels))], true
	c, err := newChecker(sentences, strings.Join(o.Labels, ""))
	if err != nil {
		return nil, err
	}
	if stage.IsRanked(c.column) {
		return nil, errCheckingMorphology
	}
	err = train.EachFold(ctx, c.sentences, folds, o, func(p *pipeline.Pipeline, layer string, isHeld func(int) bool) error {
		return c.check(ctx, p, layer, isHeld)
	})
	if err != nil {
		return nil, err
	}
	return c.ranked(), nil
}

// A checker gathers the doubts about one corpus.
type checker struct {
	sentences []*corpus.Sentence
	column    string
	labels    *gold.Column
	marks     gold.Marks
	doubts    []Doubt
	isSettled func(word string) bool // as O, by the candidates of the model in hand
}

func newChecker(sentences []*corpus.Sentence, column string) (*checker, error) {
	sentences, err := corpora.Collect(corpora.Valid(corpora.Of(sentences)))
	if err != nil {
		return nil, err
	}
	if len(sentences) == 0 {
		return nil, errors.New("there are no sentences to check")
	}
	labels, err := gold.Read(sentences, column)
	if err != nil {
		return nil, err
	}
	c := &checker{sentences: sentences, column: column, labels: labels, marks: gold.Marks{}}
	for i, s := range sentences {
		c.marks.Add(s, labels.Labels[i])
	}
	return c, labels.Stray
}

// isMarked reports whether O denies a type in a sentence. As in adapting, each file
// is free to leave out the types that an adapted model had before.
func (c *checker) isMarked(typ string, s *corpus.Sentence, model *stage.Stage) bool {
	if model.Adapted != nil && !slices.Contains(model.Adapted.Added, typ) {
		return c.marks[gold.Source(s)][typ]
	}
	return c.labels.HasType(typ)
}

var errCheckingMorphology = errors.New("feats and lemma cannot be checked against a model; choose another column")

func (c *checker) check(ctx context.Context, p *pipeline.Pipeline, name string, isWanted func(sentence int) bool) error {
	layer, err := c.labels.LikeLayer(p, name)
	switch {
	case err != nil:
		return err
	case layer.Stage.Ranks:
		return errCheckingMorphology
	case name == "" && layer.Stage.MarksSpans() && !slices.ContainsFunc(layer.Stage.Types, c.labels.HasType):
		return doc.ErrorAt(c.sentences[0], fmt.Errorf("the model has none of this file's types, only %s; check it by cross-validation", strings.Join(p.Types(), ", ")))
	}
	p, err = p.WithLayers(layer.Name)
	if err != nil {
		return err
	}
	c.isSettled = settledWords(layer.Stage)
	number := 0
	for document := range corpus.Documents(slices.Values(c.sentences)) {
		var wanted []int
		for i := range document {
			if isWanted(number + i) {
				wanted = append(wanted, i)
			}
		}
		number += len(document)
		if wanted == nil {
			continue
		}
		analyses, err := p.Analyse(document, layer.Name)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		for _, i := range wanted {
			if err := c.checkSentence(document[i], analyses[i]); err != nil {
				return doc.ErrorAt(document[i], err)
			}
		}
	}
	return nil
}

// settledWords returns a test for the words that a model of spans labels O without scoring them.
func settledWords(s *stage.Stage) func(word string) bool {
	model, isCRF := s.Model.(*stage.CRF)
	if !isCRF || !s.MarksSpans() || s.Plan == nil {
		return func(string) bool { return false }
	}
	candidates, normalise := model.Weights.Candidates(), extract.ProgramOf(s.Plan).Normalise
	return func(word string) bool { return candidates[normalise(word)] != nil }
}

func (c *checker) checkSentence(s *corpus.Sentence, a *stage.Analysis) error {
	given, err := s.ColumnOrLast(c.column)
	if err != nil {
		return err
	}
	best, err := a.Best()
	if err != nil {
		return err
	}
	expected, model := best.Labels, a.Stage
	if model.MarksSpans() {
		given = gold.Respell(model.Scheme.Convert(given), model.Spelling)
		spans := corpus.AppendSpans(nil, expected)
		spans = slices.DeleteFunc(spans, func(span corpus.Span) bool { return !c.isMarked(span.Type, s, model) })
		expected = model.Scored.LabelsForSpans(spans, s.Len())
	}
	for start, end := range disagreements(given, expected, model.MarksSpans()) {
		if slices.ContainsFunc(given[start:end], func(label string) bool { return !slices.Contains(a.Labels, label) }) {
			continue
		}
		odds := c.minMarginal(s, a, expected, start, end) / c.minMarginal(s, a, given, start, end)
		score := math.Log10(odds)
		if model.MarksSpans() {
			score -= 2 * float64(countMissed(given[start:end], expected[start:end]))
		}
		c.doubts = append(c.doubts, Doubt{
			File: s.File, Line: s.LineOf(start), Sentence: s, Start: start, End: end,
			Words: s.Words()[start:end], Given: given[start:end], Expected: expected[start:end], Score: score,
		})
	}
	return nil
}

// countMissed counts the words that only the given labels put in a span, and one more if that is all of them.
func countMissed(given, expected []string) (words int) {
	for t := range given {
		if !isOutside(given[t]) && isOutside(expected[t]) {
			words++
		}
	}
	if words == len(given) {
		words++
	}
	return words
}

func isOutside(label string) bool {
	prefix, _ := corpus.SplitLabel(label)
	return prefix == 'O'
}

// disagreements yields the runs of words whose labels differ, widened so that
// they cut no span of either side.
func disagreements(a, b []string, marksSpans bool) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		start := 0
		for end := 1; end <= len(a); end++ {
			if marksSpans && end < len(a) && (corpus.Continues(a[end-1], a[end]) || corpus.Continues(b[end-1], b[end])) {
				continue
			}
			if !slices.Equal(a[start:end], b[start:end]) && !yield(start, end) {
				return
			}
			start = end
		}
	}
}

// minMarginal returns the probability of the least likely of some labels. That of O
// takes in the types that are not marked.
func (c *checker) minMarginal(s *corpus.Sentence, a *stage.Analysis, labels []string, start, end int) float64 {
	least := 1.0
	for t := start; t < end; t++ {
		sum := 0.0
		isO := a.Stage.MarksSpans() && isOutside(labels[t])
		for i, p := range a.Marginals(t) {
			_, typ := corpus.SplitLabel(a.Labels[i])
			if a.Labels[i] == labels[t] || isO && !c.isMarked(typ, s, a.Stage) {
				sum += p
			}
		}
		least = min(least, sum)
	}
	if slices.ContainsFunc(s.Words()[start:end], c.isSettled) { // all that is known is how seldom that word was in a span
		return max(least, train.MaxSpanShare)
	}
	return max(least, 1e-12)
}

func (c *checker) ranked() []Doubt {
	slices.SortStableFunc(c.doubts, func(a, b Doubt) int { return cmp.Compare(b.Score, a.Score) })
	return c.doubts
}
