package main

import (
	"fmt"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/corpus/score"
	"github.com/chaintag/chaintag/internal/textio"
)

// read returns the sentences of a file, and the number of its -DOCSTART- lines.
func (e *evaluation) read(path string) (sentences []*corpus.Sentence, markers int, err error) {
	for r, err := range e.in.readers(path) {
		if err != nil {
			return nil, 0, err
		}
		more, err := r.ReadAll()
		if err != nil {
			return nil, 0, err
		}
		sentences, markers = append(sentences, more...), markers+r.Markers()
	}
	return sentences, markers, nil
}

func (e *evaluation) fileOptions(markers int) score.FileOptions {
	return score.FileOptions{Options: e.opts, Label: e.label, LabelNames: e.in.opts.LabelNames, Verbatim: e.conlleval, Markers: markers}
}

// scoreColumns scores a file that has both gold and predicted labels.
func (e *evaluation) scoreColumns(path string) (*score.Report, error) {
	sentences, markers, err := e.read(path)
	if err != nil || len(sentences) == 0 {
		return score.New(e.opts).Report(), err
	}
	result, err := score.Columns(sentences, e.fileOptions(markers))
	if err != nil {
		return nil, err
	}
	notef("%s: %v, predictions in %v", textio.Printable(result.Gold.File), result.Gold, result.Predicted.Label)
	noteDoubts(result.Gold)
	warn(result.Warnings...)
	return result.Report, nil
}

// scoreFiles scores a file of predictions, and any of --against, on a gold file.
func (e *evaluation) scoreFiles(goldPath, path string) ([]*score.Report, error) {
	gold, markers, err := e.read(goldPath)
	if err != nil {
		return nil, err
	}
	noted := false
	return e.scoreEach(path, func(path string) (*score.Report, error) {
		predicted, _, err := e.read(path)
		if err != nil {
			return nil, err
		}
		if len(predicted) == 0 {
			return nil, fmt.Errorf("%s: %w", path, score.ErrNoWords)
		}
		result, err := score.Files(gold, predicted, e.fileOptions(markers))
		if err != nil {
			return nil, err
		}
		if !noted {
			noteLayout(result.Gold)
			noted = true
		}
		notef("%s: %v", textio.Printable(result.Predicted.File), result.Predicted)
		warn(result.Warnings...)
		return result.Report, nil
	})
}
