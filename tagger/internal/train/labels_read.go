package train

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/tagger/internal/doc"
	"github.com/chaintag/chaintag/tagger/internal/pipeline"
	"github.com/chaintag/chaintag/tagger/internal/stage"
)

// An annotated is a sentence's labels as its file gives them: for each token, the
// number of an annotation in a labelReader.
type annotated []int32

// An annotation is what a file says of one token.
type annotation struct {
	labels  []string   // by layer
	choices [][]string // by layer, if it is partial; an empty list allows any
	allowed []int      // the model's labels that agree with it
}

func (a annotation) isInformative() bool {
	return a.choices == nil || slices.ContainsFunc(a.choices, func(choices []string) bool { return len(choices) > 0 })
}

// A labelReader turns the labels of training files into those of a model.
type labelReader struct {
	columns     []string
	scheme      corpus.Scheme
	spelling    corpus.Spelling
	partial     bool
	preset      string // the preset that suits the labels
	ids         map[string]int32
	annotations []annotation
	set         *stage.LabelSet
	singletons  map[string][]int // each of the model's labels as a list of one
	encoded     [][]int
	converts    bool // the files have another scheme than the model
}

const unknownLabel = "?"

// absentColumn stands for a layer of which the files say nothing.
const absentColumn = "\x00"

func isAbsent(column string) bool { return column == absentColumn }

// readLabels finds out what the labels of the sentences are like.
func (tr *crfTrainer) readLabels(sentences []*corpus.Sentence) (*labelReader, error) {
	o, d := tr.options, &tr.description
	r := &labelReader{columns: slices.Clone(o.Labels), ids: map[string]int32{}, preset: "pos"}
	if len(r.columns) == 0 {
		r.columns = []string{""}
	}
	for i, name := range r.columns {
		if isAbsent(name) {
			continue
		}
		if _, err := sentences[0].FindColumn(name); err != nil && isStartColumn(o.Start, name) {
			r.columns[i] = ""
		}
		if err := r.detectScheme(sentences, r.columns[i]); err != nil {
			return nil, err
		}
		if r.scheme != corpus.None && len(r.columns) > 1 {
			return nil, fmt.Errorf("column %q marks spans, so it needs a model of its own; train it alone", name)
		}
		r.columns[i] = columnName(sentences[0], r.columns[i])
	}
	if base := tr.base; base != nil {
		r.converts = r.scheme != base.Scheme
		r.scheme, r.spelling = base.Scheme, base.Spelling
	}
	r.partial = o.Partial || r.scheme != corpus.None
	for _, s := range sentences {
		if _, err := r.read(s); err != nil {
			return nil, doc.ErrorAt(s, err)
		}
	}
	d.Columns, d.Scheme, d.Spelling = r.columns, r.scheme, r.spelling
	if tr.base != nil {
		return r, nil
	}
	for _, name := range r.columns {
		_, err := strconv.Atoi(name)
		isNumber := err == nil
		switch {
		case len(r.columns) == 1 && (o.Name != "" || name == "" || isNumber):
			name = cmp.Or(o.Name, r.preset)
		case isNumber:
			name = "column" + name
		}
		if slices.Contains(d.Layers, name) {
			return nil, fmt.Errorf("the column %q is named twice", name)
		}
		d.Layers = append(d.Layers, name)
	}
	return r, nil
}

// isStartColumn reports whether the name of a column is that of the model to start
// from, which had other files.
func isStartColumn(start *pipeline.Pipeline, column string) bool {
	return start != nil && slices.ContainsFunc(start.Stages, func(s *stage.Stage) bool { return slices.Equal(s.Columns, []string{column}) })
}

// detectScheme settles the scheme of a column. Files may write it in different ways,
// and the first with spans sets the model's.
func (r *labelReader) detectScheme(sentences []*corpus.Sentence, column string) error {
	var all [][]string
	var spans *corpus.Reading
	for file := range corpus.ByFile(sentences) {
		for _, s := range file {
			id, err := s.FindColumn(column)
			if err == nil && (len(s.Columns) == 1 && s.Attributes == nil || len(s.Cells(id)) != s.Len()) {
				err = errors.New("there must be a label for each word, in a column of its own")
			}
			if err != nil {
				return doc.ErrorAt(s, err)
			}
			all = append(all, s.Cells(id))
		}
		reading, err := corpus.Survey(file, column)
		if err != nil {
			return err
		}
		if spans == nil && reading.Scheme != corpus.None && slices.ContainsFunc(all[len(all)-len(file):], hasTypedSpan) {
			spans = reading
		}
	}
	r.scheme = corpus.DetectScheme(slices.Values(all))
	if spans != nil {
		// If another file has plain labels, read will point to them.
		r.scheme, r.spelling = cmp.Or(r.scheme, spans.Scheme), spans.Spelling
	}
	if r.scheme != corpus.None {
		r.preset = presetForSpans(all)
	}
	return nil
}

func hasTypedSpan(labels []string) bool {
	return slices.ContainsFunc(labels, func(label string) bool {
		_, typ := corpus.SplitLabel(label)
		return typ != ""
	})
}

// columnName prefers a column's own name, by which other files will have it too.
func columnName(s *corpus.Sentence, name string) string {
	id, err := s.FindColumn(name)
	if err != nil || id.Name == "" || id.Key != "" {
		return name
	}
	return id.Name
}

// presetForSpans tells phrases, which cover most words, from names.
func presetForSpans(all [][]string) string {
	balance := 0
	for _, labels := range all {
		for _, label := range labels {
			if prefix, _ := corpus.SplitLabel(label); prefix == 'O' {
				balance--
			} else if prefix != 0 {
				balance++
			}
		}
	}
	if balance > 0 {
		return "chunk"
	}
	return "ner"
}

// read returns a sentence's labels, and notes any new annotations.
func (r *labelReader) read(s *corpus.Sentence) (annotated, error) {
	columns := make([][]string, len(r.columns))
	for i, name := range r.columns {
		if isAbsent(name) {
			columns[i] = slices.Repeat([]string{"_"}, s.Len())
			continue
		}
		var err error
		columns[i], err = s.ColumnOrLast(name)
		if err != nil {
			return nil, err
		}
		if len(columns[i]) != s.Len() {
			return nil, fmt.Errorf("there are %d labels for %d words", len(columns[i]), s.Len())
		}
	}
	if r.converts {
		var err error
		columns[0], err = r.scheme.ConvertColumn(s, columns[0])
		if err != nil {
			return nil, err
		}
	}
	gold := make(annotated, s.Len())
	for t := range gold {
		key := columns[0][t]
		for _, column := range columns[1:] {
			key += stage.LayerSeparator + column[t]
		}
		number, known := r.ids[key]
		if !known {
			key, number = strings.Clone(key), int32(len(r.annotations))
			parsed, err := r.parse(norm.NFC.String(key))
			if err != nil {
				return nil, &corpus.ParseError{File: s.File, Line: s.LineOf(t), Err: err}
			}
			r.ids[key] = number
			r.annotations = append(r.annotations, parsed)
		}
		gold[t] = number
	}
	return gold, nil
}

func (r *labelReader) parse(key string) (annotation, error) {
	if r.scheme != corpus.None {
		key = r.spelling.Respell(key)
	}
	a := annotation{labels: strings.SplitN(key, stage.LayerSeparator, len(r.columns))}
	if slices.Contains(a.labels, "") {
		return a, advice.Errorf("the label is empty; fill it in, or write ? and set %v", advice.Partial)
	}
	if prefix, _ := corpus.SplitLabel(key); r.scheme != corpus.None && prefix == 0 && !corpus.IsPartial(key) {
		return a, fmt.Errorf("label %.40q is %w, unlike those of the other files; give them all the same kind of labels", key, corpus.ErrStrayLabel)
	}
	choices, isPartial := make([][]string, len(a.labels)), false
	for i, label := range a.labels {
		blank := label == "_" && (r.partial || r.columns[i] == "upos" || r.columns[i] == "xpos" || isAbsent(r.columns[i]))
		switch {
		case blank, r.partial && label == unknownLabel:
			isPartial = true
		case r.partial && len(label) > 1 && strings.Contains(label, "|"):
			choices[i], isPartial = strings.Split(label, "|"), true
		default:
			choices[i] = []string{label}
		}
	}
	if isPartial {
		a.choices = choices
	}
	return a, nil
}
