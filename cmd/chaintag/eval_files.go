package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/corpus/score"
	"github.com/chaintag/chaintag/internal/textio"
)

// A labelling is one column of a file's labels.
type labelling struct {
	*corpus.Reading
	labels [][]string // by sentence
	stray  error      // about the first label that does not fit the rest
}

// read returns the sentences of a file, and the number of its -DOCSTART- lines.
func (e *evaluation) read(path string) (sentences []*corpus.Sentence, markers int, err error) {
	before := e.in.markers
	sentences, err = e.in.readAll(path)
	return sentences, e.in.markers - before, err
}

// column returns the labels in a column of some sentences.
func (e *evaluation) column(sentences []*corpus.Sentence, name string) (*labelling, error) {
	l := &labelling{}
	first, err := sentences[0].FindColumn(name)
	if err != nil {
		return nil, err
	}
	// A file may hold labels alone, where others have their words.
	alone := first.Index == sentences[0].Layout.Word && len(sentences[0].Columns) <= 2
	if alone {
		sentences, name = slices.Clone(sentences), ""
		for i, s := range sentences {
			sentences[i] = s.WithLayers(corpus.Layer{Labels: s.Words()})
		}
	}
	for _, s := range sentences {
		id, err := s.FindColumn(name)
		if err == nil {
			err = s.NameLabels(id, e.in.opts.LabelNames)
		}
		if err != nil {
			return nil, err
		}
		l.labels = append(l.labels, s.Cells(id))
	}
	l.Reading, l.stray = corpus.Survey(sentences, name)
	if l.stray != nil && !errors.Is(l.stray, corpus.ErrStrayLabel) {
		return nil, l.stray
	}
	if alone {
		l.Word, l.Label = corpus.ColumnID{Index: -1}, first
	}
	return l, nil
}

// checkGold refuses stray gold labels, except for conlleval, which takes any.
func (e *evaluation) checkGold(gold *labelling) error {
	noteDoubts(gold.Reading)
	if gold.stray != nil && e.conlleval {
		notef("warning: %v", gold.stray)
		return nil
	}
	return gold.stray
}

// checkPredicted warns of predictions that are unlike the gold labels.
func checkPredicted(gold, predicted *labelling) {
	switch {
	case predicted.stray != nil:
		notef("warning: %v", predicted.stray)
	case (gold.Scheme == corpus.None) != (predicted.Scheme == corpus.None) && slices.ContainsFunc(predicted.labels, isLabelled):
		notef("warning: %s: of the gold labels in %v and the predicted ones in %v, only one kind marks spans; name the gold column with --label",
			textio.Printable(predicted.File), gold.Label, predicted.Label)
	}
}

func isLabelled(labels []string) bool {
	return slices.ContainsFunc(labels, func(label string) bool { return label != "O" })
}

// compare scores predictions for the words of the gold sentences.
func (e *evaluation) compare(sentences []*corpus.Sentence, markers int, gold, predicted *labelling) (*score.Report, error) {
	respell := gold.Scheme != corpus.None && gold.Spelling != predicted.Spelling && !e.conlleval
	opts := e.opts
	opts.Layer = gold.Label.Name
	scorer := score.New(opts)
	for i, s := range sentences {
		labels := predicted.labels[i]
		for t := 0; respell && t < len(labels); t++ {
			labels[t] = gold.Spelling.Respell(labels[t])
		}
		if err := scorer.Add(s.Words(), gold.labels[i], labels); err != nil {
			return nil, err
		}
	}
	scorer.AddMarkers(markers)
	return scorer.Report(), nil
}

// scoreColumns scores a file that has both gold and predicted labels.
func (e *evaluation) scoreColumns(path string) (*score.Report, error) {
	sentences, markers, err := e.read(path)
	if err != nil || len(sentences) == 0 {
		return score.New(e.opts).Report(), err
	}
	name, err := e.goldColumn(sentences[0])
	if err != nil {
		return nil, err
	}
	gold, err := e.column(sentences, name)
	if err != nil {
		return nil, err
	}
	predicted, err := e.column(sentences, strconv.Itoa(len(sentences[0].Columns)-1))
	if err != nil {
		return nil, err
	}
	if gold.Label == predicted.Label {
		return nil, fmt.Errorf("%s: the last column has the predictions, so it cannot be the gold labels; name another with --label", gold.File)
	}
	notef("%s: %v, predictions in %v", textio.Printable(gold.File), gold.Reading, predicted.Label)
	if err := e.checkGold(gold); err != nil {
		return nil, err
	}
	checkPredicted(gold, predicted)
	return e.compare(sentences, markers, gold, predicted)
}

// goldColumn names the gold labels of a sentence whose last column is predicted.
func (e *evaluation) goldColumn(s *corpus.Sentence) (string, error) {
	l, last := s.Layout, len(s.Columns)-1
	hasSpans := func(c int) bool { return corpus.DetectScheme(slices.Values(s.Columns[c:c+1])) != corpus.None }
	gold := last - 1
	switch {
	case l.Format == corpus.CoNLLU || last < 1 || l.Word == last || l.Label < 0:
		gold = -1
	case l.Label != last && hasSpans(last):
		gold = l.Label
	case l.Label != last:
		gold = -1
	case l.Word == last-1 && l.Names == nil && (hasSpans(0) || last == 1 && e.in.opts.LabelNames != nil && isInteger(s.Columns[0][0])):
		gold = 0 // before the words, or with no words at all
	case l.Word == last-1:
		gold = -1
	case slices.Contains(l.Names[:min(len(l.Names), last)], "ner") && l.Names[last-1] == "":
		gold = slices.Index(l.Names, "ner") // Universal NER has notes after its labels
	}
	if gold < 0 {
		return "", fmt.Errorf("%s:%d: no columns of both gold and predicted labels; add the predictions as a last column, or give them as a second file", s.File, s.Line)
	}
	if e.label == "" {
		return strconv.Itoa(gold), nil
	}
	if _, err := s.Column(e.label); err == nil {
		return e.label, nil
	}
	// The predictions look like the gold labels, so a kind of labels is sought without them.
	rest := *s
	rest.Columns, rest.Layout = s.Columns[:last], &corpus.Layout{Format: l.Format, Names: l.Names, Word: l.Word, Label: gold}
	if gold == l.Word {
		rest.Layout.Word = -1
	}
	id, err := rest.FindColumn(e.label)
	return strconv.Itoa(id.Index), err
}

func isInteger(s string) bool {
	_, err := strconv.Atoi(s)
	return err == nil
}

// scoreFiles scores a file of predictions, and any of --against, on a gold file.
func (e *evaluation) scoreFiles(goldPath, path string) ([]*score.Report, error) {
	sentences, markers, err := e.read(goldPath)
	if err != nil {
		return nil, err
	}
	if len(sentences) == 0 {
		return nil, errNothingToScore
	}
	gold, err := e.column(sentences, e.label)
	if err != nil {
		return nil, err
	}
	notef("%s: %v", textio.Printable(gold.File), gold.Reading)
	if err := e.checkGold(gold); err != nil {
		return nil, err
	}
	return e.scoreEach(path, func(path string) (*score.Report, error) { return e.scoreFile(sentences, markers, gold, path) })
}

func (e *evaluation) scoreFile(sentences []*corpus.Sentence, markers int, gold *labelling, path string) (*score.Report, error) {
	system, _, err := e.read(path)
	if err != nil {
		return nil, err
	}
	if len(system) == 0 {
		return nil, fmt.Errorf("%s: %w", path, errNothingToScore)
	}
	predicted, err := e.column(system, e.predictedColumn(sentences[0], system[0], gold.Label))
	if err != nil {
		return nil, err
	}
	notef("%s: %v", textio.Printable(predicted.File), predicted.Reading)
	checkPredicted(gold, predicted)
	if slices.EqualFunc(sentences, system, sameWords) {
		return e.compare(sentences, markers, gold, predicted)
	}
	if e.label == "" && sentences[0].Layout.Format == corpus.CoNLLU && system[0].Layout.Format == corpus.CoNLLU {
		layers := []string{"upos", "xpos"}
		for _, layer := range []string{"feats", "lemma"} {
			if slices.ContainsFunc(system, func(s *corpus.Sentence) bool { return fills(s, layer) }) {
				layers = append(layers, layer)
			}
		}
		return score.Align(sentences, system, layers, e.opts)
	}
	layer := e.label
	if layer == "" && sentences[0].Layout.Format != system[0].Layout.Format && gold.Label.Name == predicted.Label.Name {
		layer = gold.Label.Name
	}
	return score.Align(gold.alone(sentences, layer), predicted.alone(system, layer), []string{layer}, e.opts)
}

// fills reports whether a sentence of a treebank has anything in a field.
func fills(s *corpus.Sentence, field string) bool {
	cells, _ := s.Column(field)
	return slices.ContainsFunc(cells, func(cell string) bool { return cell != "_" })
}

// alone returns the sentences with only these labels, under the given name.
func (l *labelling) alone(sentences []*corpus.Sentence, name string) []*corpus.Sentence {
	out := make([]*corpus.Sentence, len(sentences))
	for i, s := range sentences {
		out[i] = s.WithLayers(corpus.Layer{Name: name, Labels: l.labels[i]})
	}
	return out
}

// predictedColumn names the labels of s that answer the gold ones.
func (e *evaluation) predictedColumn(gold, s *corpus.Sentence, label corpus.ColumnID) string {
	sameFormat := s.Layout.Format == gold.Layout.Format
	inColumns := s.Layout.Format == corpus.CoNLL || s.Layout.Format == corpus.CSV
	switch {
	case len(s.Columns) == 1 && !equalWords(gold, s):
		return "0"
	case inColumns && sameFormat && len(s.Columns) != len(gold.Columns):
		return "" // --label counts the gold file's columns, not these
	case e.label != "":
		if _, err := s.FindColumn(e.label); err != nil && s.Layout.Names == nil && !isInteger(e.label) {
			return "" // the name is a heading of the gold file
		}
		return e.label
	}
	// Another format may have another default.
	if _, err := s.Column(label.Name); err == nil && !sameFormat {
		return label.Name
	}
	return ""
}

// sameWords reports whether s labels the words of gold. One column may be labels alone.
func sameWords(gold, s *corpus.Sentence) bool {
	return gold.Len() == s.Len() && (len(s.Columns) == 1 || equalWords(gold, s))
}

func equalWords(a, b *corpus.Sentence) bool {
	return slices.EqualFunc(a.Words(), b.Words(), func(x, y string) bool { return x == y || norm.NFC.String(x) == norm.NFC.String(y) })
}
