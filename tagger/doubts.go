package tagger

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
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/corpora"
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

// Doubts returns the labels in a column that are most likely to be wrong, the
// likeliest first. The column is as for [corpus.Sentence.FindColumn], and is held
// against the layer of its name, or else the one with most of its labels. Types
// and labels that only one side has are passed over. A model hardly doubts the
// sentences that it learnt from; for those use [CrossCheck].
func (t *Tagger) Doubts(ctx context.Context, sentences []*corpus.Sentence, column string) ([]Doubt, error) {
	c, err := newChecker(ctx, sentences, column)
	if err != nil {
		return nil, err
	}
	if err := c.check(ctx, t, "", func(int) bool { return true }); err != nil {
		return nil, err
	}
	return c.ranked(), nil
}

// CrossCheck is like [Tagger.Doubts] by cross-validation: each sentence is checked
// by a model that is trained on the other folds. They take sentences by turns, so
// that a name is held against its other mentions in the document. The column is
// the first of o.Labels.
func CrossCheck(ctx context.Context, sentences []*corpus.Sentence, folds int, o TrainOptions) ([]Doubt, error) {
	o.Labels, o.NoTokenizer = o.Labels[:min(1, len(o.Labels))], true
	c, err := newChecker(ctx, sentences, strings.Join(o.Labels, ""))
	if err != nil {
		return nil, err
	}
	if folds < 2 || folds > len(c.sentences) {
		return nil, fmt.Errorf("cannot cut %d sentences into %d folds; give from 2 to %[1]d", len(c.sentences), folds)
	}
	fold := 0
	if report := o.Progress; report != nil {
		o.Progress = func(p Progress) {
			p.Done = (float64(fold) + p.Done) / float64(folds)
			report(p)
		}
	}
	o.Tolerance = cmp.Or(o.Tolerance, roughTolerance)
	tr, err := NewTrainer(ctx, c.sentences, o)
	if err != nil {
		return nil, err
	}
	if tr.morphology != nil {
		return nil, errCheckingMorphology
	}
	layer := tr.description.Layers[max(0, slices.Index(tr.options.Labels, c.column))]
	for ; fold < folds; fold++ {
		isHeld := func(i int) bool { return i%folds == fold }
		m, _, err := crf.Train(ctx, tr.trainingPart(isHeld), tr.crfOptions(Searching))
		if err != nil {
			return nil, tr.explainMemoryError(err)
		}
		t, err := tr.buildTagger(m, tr.description)
		if err != nil {
			return nil, err
		}
		if err := c.check(ctx, t, layer, isHeld); err != nil {
			return nil, err
		}
	}
	return c.ranked(), nil
}

// A checker gathers the doubts about one corpus.
type checker struct {
	sentences []*corpus.Sentence
	column    string
	labels    *columnSurvey
	doubts    []Doubt
}

func newChecker(ctx context.Context, sentences []*corpus.Sentence, column string) (*checker, error) {
	c := &checker{column: column}
	for s, err := range validSentences(corpora.Of(sentences)) {
		if err != nil {
			return nil, err
		}
		c.sentences = append(c.sentences, s)
	}
	if len(c.sentences) == 0 {
		return nil, errors.New("there are no sentences to check")
	}
	var err error
	c.labels, err = surveyColumn(ctx, corpora.Of(c.sentences), column)
	return c, err
}

var errCheckingMorphology = errors.New("feats and lemma cannot be checked against a model; choose another column")

func (c *checker) check(ctx context.Context, t *Tagger, layer string, isWanted split) error {
	stage, layerIndex, err := t.layerFor(layer, c.labels)
	if err != nil {
		return err
	}
	if stage.Ranks {
		return errCheckingMorphology
	}
	isInCorpus := func(typ string) bool { return c.labels.classes[typ] }
	if layer == "" && stage.spans != nil && !slices.ContainsFunc(stage.types(), isInCorpus) {
		return errorAt(c.labels.first, fmt.Errorf("the model has none of this file's types, only %s; check it by cross-validation", strings.Join(t.Types(), ", ")))
	}
	t, err = t.withLayer(stage.Layers[layerIndex])
	if err != nil {
		return err
	}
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
		analyses, err := t.AnalyseDocument(document, stage.Layers[layerIndex])
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		for _, i := range wanted {
			if err := c.checkSentence(document[i], analyses[i]); err != nil {
				return errorAt(document[i], err)
			}
		}
	}
	return nil
}

func (c *checker) checkSentence(s *corpus.Sentence, a *Analysis) error {
	given, err := s.ColumnOrLast(c.column)
	if err != nil {
		return err
	}
	best, err := a.Best()
	if err != nil {
		return err
	}
	expected, stage := best.Labels, a.stage
	if stage.spans != nil {
		given = respellAll(stage.Scheme.Convert(given), stage.Spelling)
		spans := corpus.AppendSpans(nil, expected)
		spans = slices.DeleteFunc(spans, func(span corpus.Span) bool { return !c.labels.classes[span.Type] })
		expected = stage.labels.labelsForSpans(spans, s.Len())
	}
	for start, end := range disagreements(given, expected, stage.spans != nil) {
		if slices.ContainsFunc(given[start:end], func(label string) bool { return !slices.Contains(a.labels, label) }) {
			continue
		}
		odds := c.minMarginal(a, expected, start, end) / c.minMarginal(a, given, start, end)
		score := math.Log10(odds)
		if stage.spans != nil {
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
// takes in the types that the corpus never uses.
func (c *checker) minMarginal(a *Analysis, labels []string, start, end int) float64 {
	least := 1.0
	for t := start; t < end; t++ {
		sum := 0.0
		isO := a.stage.spans != nil && isOutside(labels[t])
		for i, p := range a.Marginals(t) {
			_, typ := corpus.SplitLabel(a.labels[i])
			if a.labels[i] == labels[t] || isO && !c.labels.classes[typ] {
				sum += p
			}
		}
		least = min(least, sum)
	}
	return max(least, 1e-12)
}

func (c *checker) ranked() []Doubt {
	slices.SortStableFunc(c.doubts, func(a, b Doubt) int { return cmp.Compare(b.Score, a.Score) })
	return c.doubts
}
