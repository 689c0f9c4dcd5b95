package tagger

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/corpora"
)

// A columnSurvey says what a corpus has in one column of labels.
type columnSurvey struct {
	first      *corpus.Sentence
	name       string // that tells its layer, if it has one
	marksSpans bool
	classes    map[string]bool // the types of span, or the plain labels
}

func surveyColumn(ctx context.Context, sentences corpora.Sentences, column string) (*columnSurvey, error) {
	summary, err := summarise(ctx, sentences, []string{column}, false)
	if err != nil {
		return nil, err
	}
	var r labelReader
	if err := r.detectScheme(summary.sample, column); err != nil {
		return nil, err
	}
	c := &columnSurvey{first: summary.sample[0], marksSpans: r.scheme != corpus.None, classes: map[string]bool{}}
	if column != "" || !c.marksSpans { // readers call spans of any kind "ner"
		c.name = columnName(c.first, column)
	}
	for _, s := range summary.sample {
		labels, _ := s.ColumnOrLast(column) // the survey has found it
		for _, label := range labels {
			if c.marksSpans {
				_, label = corpus.SplitLabel(label)
			}
			c.classes[label] = true
		}
	}
	return c, nil
}

// layerFor returns the stage and the layer that a column's labels belong to: the
// one that is named, or else the first of those that have most of its labels.
func (t *Tagger) layerFor(name string, c *columnSurvey) (best *stage, layerIndex int, err error) {
	all := layersOf(t.available)
	if name != "" && !slices.Contains(all, name) {
		return nil, 0, fmt.Errorf("the model has no layer %q, only %s", name, strings.Join(all, ", "))
	}
	if name == "" && slices.Contains(all, c.name) {
		name = c.name
	}
	most := -1
	for _, s := range t.available {
		for i, layer := range s.Layers {
			isEligible := name == layer || name == "" && !s.Ranks
			if !isEligible || c.marksSpans != (s.spans != nil) {
				continue
			}
			if shared := c.sharedWith(s, i); shared > most {
				best, layerIndex, most = s, i, shared
			}
		}
	}
	switch {
	case best == nil:
		what := "are of single words"
		if c.marksSpans {
			what = "mark spans"
		}
		return nil, 0, errorAt(c.first, fmt.Errorf("these labels %s, unlike those of %s; choose another column with TrainOptions.Labels", what, cmp.Or(name, "the model")))
	case most == 0 && !c.marksSpans && name == "":
		return nil, 0, errorAt(c.first, fmt.Errorf("none of the layers %s has any of these labels; choose another column with TrainOptions.Labels", strings.Join(all, ", ")))
	}
	return best, layerIndex, nil
}

// sharedWith counts the column's types or labels that a layer of a stage has too.
func (c *columnSurvey) sharedWith(s *stage, layerIndex int) (shared int) {
	known := s.labels.distinct(layerIndex)
	if s.spans != nil {
		known = s.spans.types
	}
	for _, class := range known {
		if c.classes[class] {
			shared++
		}
	}
	return shared
}
