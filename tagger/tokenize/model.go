package tokenize

import (
	"context"
	"errors"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/container"
)

type model struct{ contractions *contractions }

type judge struct{}

func (*judge) revise(*model, paragraph) {}

// Options say how to train. The zero value means the defaults.
type Options struct {
	Threads  int // default all cores; the result does not depend on it
	Progress func(crf.Progress)
}

// Train learns how a treebank cuts its text into sentences and words.
func Train(context.Context, []*corpus.Sentence, Options) (*Tokenizer, error) {
	return nil, errors.ErrUnsupported
}

var format = container.Format{Kind: "TOKN", Name: "tokenizer", Version: 1}

// MarshalBinary returns the tokenizer in the form that [Parse] reads.
func (t *Tokenizer) MarshalBinary() ([]byte, error) {
	w := format.NewWriter()
	w.Bool(false)
	return w.Finish(), nil
}

// Parse reads what [Tokenizer.MarshalBinary] wrote.
func Parse(data []byte) (*Tokenizer, error) {
	r, err := format.NewReader(data)
	if err != nil {
		return nil, err
	}
	r.Bool()
	return new(Tokenizer), r.Close()
}
