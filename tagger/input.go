package tagger

import (
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/tagger/internal/labeller"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// A tokenWindow is the sentences that are labelled together: a document, or a part
// of a long one. Its tokens are numbered from 0 all through.
type tokenWindow struct {
	words     extract.Column
	ends      []int              // of the sentences
	sources   []*corpus.Sentence // by sentence; nil for raw text
	text      string
	tokenized []tokenize.Sentence // of that text; nil for a corpus until it is written
}

// tokenizedText returns the window as text, and where its words are.
func (w *tokenWindow) tokenizedText() (string, []tokenize.Sentence) {
	if w.tokenized == nil {
		w.text, w.tokenized = detokenize(w.sources)
	}
	return w.text, w.tokenized
}

func (w *tokenWindow) len() int { return len(w.words.IDs) }

func (w *tokenWindow) setText(text string, tokenized []tokenize.Sentence) {
	w.ends, w.sources, w.text, w.tokenized = w.ends[:0], nil, text, tokenized
	tokens := 0
	for i := range tokenized {
		tokens += len(tokenized[i].Words)
		w.ends = append(w.ends, tokens)
	}
	w.words.Reset(tokens)
	for i := range tokenized {
		words := tokenized[i].Words
		for t := range words {
			w.words.Add(words[t].Text)
		}
	}
}

func (w *tokenWindow) setCorpus(sentences []*corpus.Sentence) error {
	w.ends, w.sources, w.text, w.tokenized = w.ends[:0], sentences, "", nil
	tokens := 0
	for _, s := range sentences {
		if err := s.Validate(); err != nil {
			return err
		}
		tokens += s.Len()
		w.ends = append(w.ends, tokens)
	}
	w.words.Reset(tokens)
	return w.addColumn(&w.words, wordColumn)
}

// addColumn adds the cells that the corpus has in the named column.
func (w *tokenWindow) addColumn(column *extract.Column, name string) error {
	for _, s := range w.sources {
		cells, err := s.Column(name)
		if err != nil {
			return errorAt(s, err)
		}
		for _, cell := range cells {
			column.Add(cell)
		}
	}
	return nil
}

// errorAt adds to an error, which may be nil, the place of the token that it
// names, or else of the sentence that has the given one.
func (w *tokenWindow) errorAt(token int, err error) error {
	if err == nil {
		return nil
	}
	value, isValue := errors.AsType[*extract.ValueError](err)
	if isValue {
		token = value.Token
	}
	i := sort.SearchInts(w.ends, token+1)
	if isValue {
		if i > 0 {
			token -= w.ends[i-1]
		}
		err = &features.ValueError{Token: token, Err: value.Err}
	}
	if i >= len(w.sources) {
		return err
	}
	return errorAt(w.sources[i], err)
}

// A stageInput is what one stage reads of a window.
type stageInput struct {
	labeller.Input
	own []extract.Column // for the columns other than the words
}

// gather sets the input of the model that d describes. For a column that an
// earlier stage has made, earlier returns its labels, and otherwise nil.
func (in *stageInput) gather(w *tokenWindow, d *Description, earlier func(name string) []string) error {
	if in.own == nil {
		in.Columns, in.own = make([]*extract.Column, len(d.Inputs)), make([]extract.Column, len(d.Inputs))
	}
	in.Ends, in.Attributes = w.ends, in.Attributes[:0]
	for _, s := range w.sources {
		if err := checkSource(s, d); err != nil {
			return errorAt(s, err)
		}
		if d.Attributes {
			in.Attributes = append(in.Attributes, s.Attributes...)
		}
	}
	for c, name := range d.Inputs {
		if name == wordColumn {
			in.Columns[c] = &w.words
			continue
		}
		column := &in.own[c]
		in.Columns[c] = column
		if labels := earlier(name); labels != nil {
			column.Set(labels)
			continue
		}
		column.Reset(w.len())
		if err := w.addColumn(column, name); err != nil {
			return fmt.Errorf("%w; the model is trained with that column", err)
		}
	}
	return nil
}

// checkSource says why a sentence is not the kind that a model reads.
func checkSource(s *corpus.Sentence, d *Description) error {
	if d.Attributes && len(s.Attributes) != s.Len() {
		return errors.New("the model reads attributes that come with each token, and there are none; give it CRFsuite's format")
	}
	if s.Layout != nil && s.Layout.Word < 0 && slices.Contains(d.Inputs, wordColumn) {
		return errors.New("the model reads words, and this format has only attributes; give it text or columns")
	}
	return nil
}
