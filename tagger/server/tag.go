package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger/input"
	"github.com/chaintag/chaintag/tagger/output"
)

// contentTypes has the formats of package output that a request may ask for.
var contentTypes = map[string]string{"documents": jsonType, "conllu": textType, "redacted": textType}

func (x *exchange) tag() error {
	var request struct {
		textRequest
		To    string          `json:"to"`
		Input json.RawMessage `json:"input"`
	}
	j, err := x.receive(&request, &request.textRequest)
	if err != nil {
		return err
	}
	j.options.Format = cmp.Or(request.To, j.options.Format)
	x.contentType = contentTypes[j.options.Format]
	if x.contentType == "" {
		return badRequest(`"to" is %.40q; choose documents, conllu or redacted`, request.To)
	}
	return x.writeFile(j, input.String(*request.Text, j.from, request.Input), len(*request.Text))
}

// writeFile adds a tagged document of some size to the answer, or else nothing.
func (x *exchange) writeFile(j *job, file *input.File, size int) error {
	earlier := len(x.answer)
	w, err := output.NewWriter(x, j.tagger, j.options)
	if err == nil {
		err = x.work(func(ctx context.Context) error { return cmp.Or(w.Write(ctx, file), w.Close()) })
	}
	_, unsuited := errors.AsType[output.OptionError](err)
	if _, unreadable := errors.AsType[*corpus.ParseError](err); unsuited || unreadable {
		err = badRequest("%v", err)
	}
	if err != nil {
		x.answer = x.answer[:earlier]
		return err
	}
	x.metrics.countDocument(j.model, size)
	return nil
}
