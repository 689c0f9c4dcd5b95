package score

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/corpus"
)

// ErrNoWords is the error for a file with nothing to score.
var ErrNoWords = errors.New("there are no words to score; check that the file is the one you meant")

// FileOptions say how to score the sentences of files. The zero value means the defaults.
type FileOptions struct {
	Options
	// Label names the column of gold labels, as for [corpus.Sentence.FindColumn].
	Label string
	// LabelNames replace the integers in both columns, in the sentences themselves.
	LabelNames []string
	// Verbatim takes any label as it is written, as conlleval does. Otherwise a
	// stray gold label is an error, and predictions get the gold labels' spelling.
	Verbatim bool
	// Markers is the number of -DOCSTART- lines; see [Scorer.AddMarkers].
	Markers int
}

// An Evaluation is a report, and how the files were understood.
type Evaluation struct {
	Report          *Report
	Gold, Predicted *corpus.Reading
	Warnings        []error // about labels that do not fit the rest
}

// Columns scores sentences that have predictions in their last column. The gold
// labels are the default ones among the other columns.
func Columns(sentences []*corpus.Sentence, o FileOptions) (*Evaluation, error) {
	if err := checkWords(sentences); err != nil {
		return nil, err
	}
	column, err := o.goldColumn(sentences[0])
	if err != nil {
		return nil, err
	}
	return o.evaluate(sentences, column, sentences, strconv.Itoa(len(sentences[0].Columns)-1))
}

// Files scores the sentences of one file against those of a gold file. They may
// hold labels alone. If their words or sentences differ, it scores as [Align] does.
func Files(gold, predicted []*corpus.Sentence, o FileOptions) (*Evaluation, error) {
	if err := cmp.Or(checkWords(gold), checkWords(predicted)); err != nil {
		return nil, err
	}
	return o.evaluate(gold, o.Label, predicted, o.predictedColumn(gold[0], predicted[0]))
}

func checkWords(sentences []*corpus.Sentence) error {
	err := validate(sentences)
	if err == nil && (len(sentences) == 0 || sentences[0].Len() == 0) {
		return ErrNoWords
	}
	return err
}

func validate(sentences []*corpus.Sentence) error {
	for _, s := range sentences {
		if err := s.Validate(); err != nil {
			return err
		}
	}
	return nil
}

// goldColumn names the gold labels of a sentence whose last column is predicted.
func (o FileOptions) goldColumn(s *corpus.Sentence) (string, error) {
	rest, last := s.WithoutLastColumn(), len(s.Columns)-1
	hasSpans := func(c int) bool { return corpus.DetectScheme(slices.Values(s.Columns[c:c+1])) != corpus.None }
	l, gold := layoutOf(s), rest.Layout.Label
	switch {
	case l.Format == corpus.CoNLLU || last < 1 || l.Word == last:
	case l.Label != last && !hasSpans(last): // it holds notes
	case last == 1 && l.Names == nil && (hasSpans(0) || o.LabelNames != nil && isInteger(s.Columns[0][0])):
		return "0", nil // there are no words
	case gold > l.Word || gold >= 0 && (l.Names != nil || hasSpans(gold)):
		id, err := rest.FindColumn(o.Label)
		return strconv.Itoa(id.Index), err
	}
	return "", &corpus.ParseError{File: s.File, Line: s.Line, Err: errors.New(
		"no columns of both gold and predicted labels; add the predictions as a last column, or give them as a second file")}
}

// predictedColumn names the labels of s that answer the gold ones.
func (o FileOptions) predictedColumn(gold, s *corpus.Sentence) string {
	l := layoutOf(s)
	sameFormat := l.Format == layoutOf(gold).Format
	label, _ := gold.FindColumn(o.Label)
	_, unknown := s.FindColumn(cmp.Or(o.Label, label.Name))
	switch {
	case len(s.Columns) == 1 && !equalWords(gold, s):
		return "0"
	case sameFormat && (l.Format == corpus.CoNLL || l.Format == corpus.CSV) && len(s.Columns) != len(gold.Columns):
		return "" // Label counts the gold file's columns, not these
	case o.Label == "" && !sameFormat && unknown == nil:
		return label.Name // another format may have another default
	case unknown != nil && l.Names == nil && !isInteger(o.Label):
		return "" // the name is a heading of the gold file
	}
	return o.Label
}

func layoutOf(s *corpus.Sentence) *corpus.Layout {
	return cmp.Or(s.Layout, &corpus.Layout{Format: corpus.CoNLL, Label: len(s.Columns) - 1})
}

func (o FileOptions) evaluate(goldFile []*corpus.Sentence, goldColumn string, file []*corpus.Sentence, column string) (*Evaluation, error) {
	gold, err := newLabelling(goldFile, goldColumn, o.LabelNames)
	if err != nil {
		return nil, err
	}
	if gold.stray != nil && !o.Verbatim {
		return nil, gold.stray
	}
	predicted, err := newLabelling(file, column, o.LabelNames)
	if err != nil {
		return nil, err
	}
	e := &Evaluation{Gold: gold.Reading, Predicted: predicted.Reading}
	for _, warning := range []error{gold.stray, cmp.Or(predicted.stray, predicted.checkKind(gold))} {
		if warning != nil {
			e.Warnings = append(e.Warnings, warning)
		}
	}
	if gold.Scheme != corpus.None && gold.Spelling != predicted.Spelling && !o.Verbatim {
		predicted.respell(gold.Spelling)
	}
	if slices.EqualFunc(goldFile, file, sameWords) {
		e.Report, err = o.scoreWords(gold, predicted)
	} else {
		e.Report, err = o.scoreText(gold, predicted)
	}
	if err != nil {
		return nil, err
	}
	return e, nil
}

// sameWords reports whether s labels the words of gold. One column may be labels alone.
func sameWords(gold, s *corpus.Sentence) bool {
	return gold.Len() == s.Len() && (len(s.Columns) == 1 || equalWords(gold, s))
}

func equalWords(a, b *corpus.Sentence) bool {
	return slices.EqualFunc(a.Words(), b.Words(), func(x, y string) bool { return x == y || norm.NFC.String(x) == norm.NFC.String(y) })
}

func (o FileOptions) scoreWords(gold, predicted *labelling) (*Report, error) {
	o.Layer = cmp.Or(o.Layer, gold.Label.Name)
	scorer := New(o.Options)
	for i, s := range gold.sentences {
		if err := scorer.Add(s.Words(), gold.labels[i], predicted.labels[i]); err != nil {
			return nil, err
		}
	}
	scorer.AddMarkers(o.Markers)
	return scorer.Report(), nil
}

// scoreText aligns the words. Of two treebanks it scores all layers.
func (o FileOptions) scoreText(gold, predicted *labelling) (*Report, error) {
	ours, theirs := layoutOf(gold.sentences[0]).Format, layoutOf(predicted.sentences[0]).Format
	if o.Label == "" && ours == corpus.CoNLLU && theirs == corpus.CoNLLU {
		layers := []string{"upos", "xpos"}
		for _, layer := range []string{featsLayer, lemmaLayer} {
			if slices.ContainsFunc(predicted.sentences, func(s *corpus.Sentence) bool { return fills(s, layer) }) {
				layers = append(layers, layer)
			}
		}
		return Align(gold.sentences, predicted.sentences, layers, o.Options)
	}
	layer := o.Label
	if layer == "" && ours != theirs && gold.Label.Name == predicted.Label.Name {
		layer = gold.Label.Name
	}
	return Align(gold.as(layer), predicted.as(layer), []string{layer}, o.Options)
}

// fills reports whether a sentence of a treebank has anything in a field.
func fills(s *corpus.Sentence, field string) bool {
	cells, _ := s.Column(field)
	return slices.ContainsFunc(cells, func(cell string) bool { return cell != "_" })
}
