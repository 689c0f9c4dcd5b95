package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger/input"
	"github.com/chaintag/chaintag/tagger/output"
)

func (x *exchange) tag() error {
	var request struct {
		textRequest
		writing
		Input json.RawMessage `json:"input"`
	}
	j, err := x.receive(&request, &request.textRequest)
	if err != nil {
		return err
	}
	if err := j.setWriting(request.writing, "documents", "conllu", "redacted"); err != nil {
		return err
	}
	x.contentType = textType
	text := *request.Text
	if j.redacts() {
		return x.writeRedacted(j, input.String(text, j.from, input.Redaction, nil), len(text))
	}
	if j.options.Format == "documents" {
		x.contentType = jsonType
	}
	return x.writeFile(j, input.String(text, j.from, input.Documents, request.Input), len(text))
}

// writeFile adds a tagged document of some size to the answer, or else nothing.
func (x *exchange) writeFile(j *job, file *input.File, size int) error {
	earlier := len(x.answer)
	w, err := output.NewWriter(x, j.tagger, j.options)
	if err == nil {
		err = x.work(func(ctx context.Context) error { return cmp.Or(w.Write(ctx, file), w.Close()) })
	}
	_, unsuited := errors.AsType[output.OptionError](err)
	located, unreadable := errors.AsType[*corpus.ParseError](err)
	if unreadable && located.Line > 0 {
		located.File = "text" // the member that the line is in
	}
	if unsuited || unreadable {
		err = refusal{err, http.StatusBadRequest}
	}
	if err != nil {
		x.answer = x.answer[:earlier]
		return err
	}
	x.metrics.countDocument(j.model, size)
	return nil
}
