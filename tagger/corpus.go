package tagger

import (
	"errors"
	"slices"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/extract"
)

// Label returns the labels for a sentence of a corpus, one layer for each of
// [Tagger.Layers].
func (t *Tagger) Label(sentence *corpus.Sentence) ([]corpus.Layer, error) {
	layers, err := t.LabelDocument([]*corpus.Sentence{sentence})
	if err != nil {
		return nil, err
	}
	return layers[0], nil
}

// LabelDocument is like [Tagger.Label] for the sentences of one document, as
// [corpus.Documents] groups them. A model may use each in labelling the others.
func (t *Tagger) LabelDocument(sentences []*corpus.Sentence) ([][]corpus.Layer, error) {
	s := t.acquire()
	defer s.release()
	if err := s.setCorpus(sentences); err != nil {
		return nil, err
	}
	if err := s.runStages(len(t.stages), false); err != nil {
		return nil, err
	}
	all := make([]corpus.Layer, len(sentences)*len(t.layers))
	for l, name := range t.layers {
		labels, at := slices.Clone(s.labelsOf(name)), l
		for start, end := range extract.Sentences(s.ends) {
			all[at] = corpus.Layer{Name: name, Labels: labels[start:end:end]}
			at += len(t.layers)
		}
	}
	return slices.Collect(slices.Chunk(all, len(t.layers))), nil
}

// errorAt adds to an error the place of the sentence, or of the token at fault.
func errorAt(s *corpus.Sentence, err error) error {
	if _, located := errors.AsType[*corpus.ParseError](err); located || s == nil || s.File == "" {
		return err
	}
	if value, ok := errors.AsType[*features.ValueError](err); ok {
		return &corpus.ParseError{File: s.File, Line: s.LineOf(value.Token), Err: value.Err}
	}
	return &corpus.ParseError{File: s.File, Line: s.Line, Err: err}
}
