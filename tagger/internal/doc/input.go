package doc

import (
	"errors"
	"fmt"
	"slices"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/tagger/internal/labeller"
)

// An Input is what one stage reads of a document.
type Input struct {
	labeller.Input
	own []extract.Column // for the columns other than the words
}

// Gather takes the named columns, which are the same at each call, and the tokens'
// own attributes if they are wanted. A layer that a stage has added hides the
// corpus's column of that name.
func (in *Input) Gather(d *Doc, names []string, attributes bool) error {
	if in.own == nil {
		in.Columns, in.own = make([]*extract.Column, len(names)), make([]extract.Column, len(names))
	}
	in.Ends, in.Attributes = d.Ends, in.Attributes[:0]
	for _, s := range d.Sources {
		if err := checkSource(s, names, attributes); err != nil {
			return ErrorAt(s, err)
		}
		if attributes {
			in.Attributes = append(in.Attributes, s.Attributes...)
		}
	}
	for c, name := range names {
		in.Columns[c] = &in.own[c]
		if name == WordColumn {
			in.Columns[c] = &d.Words
		} else if layer := d.Layer(name); layer != nil {
			in.own[c].Set(layer.Labels)
		} else if err := d.readColumn(&in.own[c], name); err != nil {
			return fmt.Errorf("%w; the model is trained with that column", err)
		}
	}
	return nil
}

func checkSource(s *corpus.Sentence, names []string, attributes bool) error {
	if attributes && len(s.Attributes) != s.Len() {
		return errors.New("the model reads attributes that come with each token, and there are none; give it CRFsuite's format")
	}
	if s.Layout != nil && s.Layout.Word < 0 && slices.Contains(names, WordColumn) {
		return errors.New("the model reads words, and this format has only attributes; give it text or columns")
	}
	return nil
}
