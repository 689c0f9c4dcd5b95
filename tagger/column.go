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
	kinds      map[string]bool // the types of span, or the plain labels
}

func surveyColumn(ctx context.Context, sentences corpora.Sentences, column string) (*columnSurvey, error) {
	v, err := lookOver(ctx, sentences, []string{column}, false)
	if err != nil {
		return nil, err
	}
	var r labelReader
	if err := r.survey(v.sample, column); err != nil {
		return nil, err
	}
	c := &columnSurvey{first: v.sample[0], marksSpans: r.scheme != corpus.None, kinds: map[string]bool{}}
	if column != "" || !c.marksSpans { // readers call spans of any kind "ner"
		c.name = columnName(c.first, column)
	}
	for _, s := range v.sample {
		labels, _ := s.ColumnOrLast(column) // the survey has found it
		for _, label := range labels {
			if c.marksSpans {
				_, label = corpus.SplitLabel(label)
			}
			c.kinds[label] = true
		}
	}
	return c, nil
}

// layerFor returns the stage and the layer that a column's labels belong to: the
// one that is named, or else the first of those that have most of its labels.
func (t *Tagger) layerFor(name string, c *columnSurvey) (best *stage, part int, err error) {
	all := layersOf(t.held)
	if name != "" && !slices.Contains(all, name) {
		return nil, 0, fmt.Errorf("the model has no layer %q, only %s", name, strings.Join(all, ", "))
	}
	if name == "" && slices.Contains(all, c.name) {
		name = c.name
	}
	most := -1
	for _, s := range t.held {
		for i, layer := range s.Layers {
			if shared := c.sharedWith(s, i); (name == "" && !s.Ranks || name == layer) && c.marksSpans == (s.spans != nil) && shared > most {
				best, part, most = s, i, shared
			}
		}
	}
	switch what := map[bool]string{true: "mark spans", false: "are of single words"}[c.marksSpans]; {
	case best == nil:
		return nil, 0, locate(c.first, fmt.Errorf("these labels %s, unlike those of %s; choose another column with TrainOptions.Labels", what, cmp.Or(name, "the model")))
	case most == 0 && !c.marksSpans && name == "":
		return nil, 0, locate(c.first, fmt.Errorf("none of the layers %s has any of these labels; choose another column with TrainOptions.Labels", strings.Join(all, ", ")))
	}
	return best, part, nil
}

// sharedWith counts the column's types or labels that a layer of a stage has too.
func (c *columnSurvey) sharedWith(s *stage, part int) (shared int) {
	known := s.labels.distinct(part)
	if s.spans != nil {
		known = s.spans.types
	}
	for _, kind := range known {
		if c.kinds[kind] {
			shared++
		}
	}
	return shared
}
