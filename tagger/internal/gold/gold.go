// Package gold finds which layer of a model a corpus's labels belong to. Scoring,
// adapting and checking all go by it.
package gold

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/tagger/internal/doc"
	"github.com/chaintag/chaintag/tagger/internal/pipeline"
	"github.com/chaintag/chaintag/tagger/internal/stage"
)

// A Column is the gold labels in one column of a corpus.
type Column struct {
	*corpus.Reading
	Labels [][]string // by sentence
	Stray  error      // about the first label that does not fit the rest

	first   *corpus.Sentence
	classes map[class]int // with the words of each
	words   int
}

// A class is what labels have in common in every scheme.
type class struct {
	name   string // the type of span, or the plain label
	inSpan bool
}

func classOf(label string) class {
	switch prefix, typ := corpus.SplitLabel(label); prefix {
	case 0:
		return class{name: label}
	case 'O':
		return class{name: "O"}
	default:
		return class{typ, true}
	}
}

// Read takes a name as [corpus.Sentence.FindColumn] does. There must be a sentence.
func Read(sentences []*corpus.Sentence, name string) (*Column, error) {
	reading, err := corpus.Survey(sentences, name)
	if err != nil && !errors.Is(err, corpus.ErrStrayLabel) {
		return nil, err
	}
	c := &Column{Reading: reading, Stray: err, first: sentences[0], classes: map[class]int{}}
	for _, s := range sentences {
		labels, err := s.ColumnOrLast(name)
		if err != nil {
			return nil, err
		}
		c.Labels = append(c.Labels, labels)
		c.words += len(labels)
		for _, label := range labels {
			c.classes[classOf(label)]++
		}
	}
	return c, nil
}

// HasType reports whether any span has this type.
func (c *Column) HasType(typ string) bool { return c.classes[class{typ, true}] > 0 }

// A Layer is one of a pipeline's, with how well it fits a column.
type Layer struct {
	Stage *stage.Stage
	Name  string
	Fit   float64 // the share of the words whose labels it can give

	classes map[class]bool // nil if it can give any
}

// Knows reports whether the layer can give a label, in any scheme.
func (l *Layer) Knows(label string) bool { return l.classes == nil || l.classes[classOf(label)] }

// Layer returns the one of the named layers that knows most of the column's
// labels, or nil if none can have them. Of equals, that with the column's name
// wins, and then the first. For plain labels the name alone settles it; readers
// call spans of any kind "ner".
func (c *Column) Layer(p *pipeline.Pipeline, names []string) (best *Layer) {
	for _, name := range names {
		s, isNamed := stage.Giving(name, p.Stages), name == cmp.Or(c.Label.Key, c.Label.Name)
		switch {
		case s.Ranks && isNamed:
			return &Layer{Stage: s, Name: name, Fit: 1}
		case s.Ranks:
			continue
		}
		l := c.fit(s, name, p.TypesOf(s))
		if isNamed && c.Scheme == corpus.None {
			return l
		}
		if best == nil || l.Fit > best.Fit || l.Fit == best.Fit && isNamed {
			best = l
		}
	}
	return best
}

func (c *Column) fit(s *stage.Stage, name string, types []string) *Layer {
	l := &Layer{Stage: s, Name: name, classes: map[class]bool{}}
	for _, label := range s.Scored.WithTypes(s.LabelsIn(name), types) {
		l.classes[classOf(label)] = true
	}
	known := 0
	for class := range l.classes {
		known += c.classes[class]
	}
	l.Fit = float64(known) / float64(c.words)
	return l
}

// LikeLayer is [Column.Layer] among all of p's layers, or just the named one. It
// refuses a layer whose labels are of another kind.
func (c *Column) LikeLayer(p *pipeline.Pipeline, name string) (*Layer, error) {
	all, marksSpans := stage.Layers(p.Stages), c.Scheme != corpus.None
	if name != "" && !slices.Contains(all, name) {
		return nil, fmt.Errorf("the model has no layer %q, only %s", name, strings.Join(all, ", "))
	}
	l := c.Layer(p, slices.DeleteFunc(slices.Clone(all), func(layer string) bool {
		return name != "" && layer != name || stage.Giving(layer, p.Stages).MarksSpans() != marksSpans
	}))
	switch {
	case l == nil:
		what := "are of single words"
		if marksSpans {
			what = "mark spans"
		}
		return nil, doc.ErrorAt(c.first, advice.Errorf("these labels %s, unlike those of %s; choose another column with %v", what, cmp.Or(name, "the model"), advice.Labels))
	case l.Fit == 0 && !marksSpans && l.Name != cmp.Or(name, c.Label.Name):
		return nil, doc.ErrorAt(c.first, advice.Errorf("none of the layers %s has any of these labels; choose another column with %v", strings.Join(all, ", "), advice.Labels))
	}
	return l, nil
}

// IsBlank reports whether no word has a label.
func IsBlank(labels []string) bool {
	return !slices.ContainsFunc(labels, func(label string) bool { return label != "_" && label != "" })
}

// IsFilled reports whether any word has something in the named column.
func IsFilled(sentences []*corpus.Sentence, column string) bool {
	return slices.ContainsFunc(sentences, func(s *corpus.Sentence) bool {
		labels, _ := s.Column(column)
		return !IsBlank(labels)
	})
}

// Respell returns the labels in another spelling.
func Respell(labels []string, spelling corpus.Spelling) []string {
	out := make([]string, len(labels))
	for t, label := range labels {
		out[t] = spelling.Respell(label)
	}
	return out
}
