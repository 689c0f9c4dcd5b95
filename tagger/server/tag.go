package server

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
)

func (x *exchange) tag() error {
	var request struct {
		textRequest
		To    string          `json:"to"`
		Input json.RawMessage `json:"input"`
	}
	j, source, err := x.receive(&request, &request.textRequest)
	if err != nil {
		return err
	}
	source.Input = request.Input
	err = x.work(func(ctx context.Context) error {
		switch request.To {
		case "", "documents":
			x.contentType = jsonType
			return j.newEncoder(x).Tag(ctx, j.tagger, source)
		case "conllu":
			if len(request.Layers) == 0 {
				j.tagger = j.tagger.WithMorphology()
			}
			return x.writeCoNLLU(ctx, j.tagger, source)
		case "redacted":
			return x.writeRedacted(ctx, j.tagger, source)
		}
		return badRequest(`"to" is %.40q; choose documents, conllu or redacted`, request.To)
	})
	if err == nil {
		x.metrics.countDocument(j.model, len(source.Text))
	}
	return err
}

func (x *exchange) writeCoNLLU(ctx context.Context, t *tagger.Tagger, source tagger.Source) error {
	x.contentType = textType
	return eachWindow(ctx, t, source, func(w *tagger.Window, sentences []tagger.Sentence) error {
		locate := w.Locator()
		for _, s := range sentences {
			start, _ := locate(s.Start, s.End)
			written := s.Corpus()
			written.Comments = append(written.Comments, fmt.Sprint("# sent_id = ", start))
			x.answer = corpus.Append(x.answer, written, corpus.CoNLLU)
		}
		return x.charge()
	})
}

func (x *exchange) writeRedacted(ctx context.Context, t *tagger.Tagger, source tagger.Source) error {
	redactor, err := t.NewRedactor()
	if err != nil {
		return badRequest("%v", err)
	}
	x.contentType, redactor.Threads = textType, 1
	return redactor.Redact(ctx, x, source)
}

func eachWindow(ctx context.Context, t *tagger.Tagger, source tagger.Source, use func(*tagger.Window, []tagger.Sentence) error) error {
	var buffer tagger.Buffer
	for w, err := range source.Windows(corpus.Bytes) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		sentences, err := t.TagWindow(&buffer, &w)
		if err != nil {
			return err
		}
		if err := use(&w, sentences); err != nil {
			return err
		}
	}
	return nil
}
