package tagger

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger/internal/doc"
	"github.com/chaintag/chaintag/tagger/internal/stage"
)

// UnknownEncoding is the Description.Encoding of a model that is not in UTF-8
// and was loaded as if it were. It knows no word that has a letter outside ASCII.
const UnknownEncoding = stage.UnknownEncoding

// Import is like [Load] for another tool's model that was trained on text in
// the named encoding, such as "latin1" or "euc-jp". The tagger takes UTF-8, as
// all do. A model that is in UTF-8 itself, or chaintag's own, loads as usual.
func Import(path, encoding string, layers ...string) (*Tagger, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	return loadFile(f, path, encoding, layers)
}

// MarshalCRFsuite returns the bytes of a CRFsuite model that gives the same
// labels and probabilities, or says why there can be none. CRFsuite has no
// templates, so it must be given what [Tagger.Attributes] returns.
func (t *Tagger) MarshalCRFsuite() ([]byte, error) {
	model, err := t.onlyCRF()
	if err != nil {
		return nil, err
	}
	return model.MarshalCRFsuite(t.pipeline.Running[0])
}

// Attributes returns what a tagger of one model weighs at each word: all that
// its templates make for single labels, and any that come with the sentence.
func (t *Tagger) Attributes(sentence *corpus.Sentence) ([][]corpus.Attribute, error) {
	var d doc.Doc
	model, err := t.onlyCRF()
	if err := cmp.Or(err, d.SetCorpus([]*corpus.Sentence{sentence})); err != nil {
		return nil, err
	}
	return model.Attributes(t.pipeline.Running[0], &d)
}

func (t *Tagger) onlyCRF() (*stage.CRF, error) {
	p := t.pipeline
	if model, ok := p.Running[0].Model.(*stage.CRF); ok && len(p.Running) == 1 {
		return model, nil
	}
	return nil, fmt.Errorf("it takes %d models to give %s, and a CRFsuite file holds one; choose a layer that reads no other", len(p.Running), strings.Join(p.Layers, ", "))
}
