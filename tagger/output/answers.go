package output

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/docjson"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/input"
)

// answers lets one process serve a program that both tags and redacts. It is like
// documents, but a record with the member "redact" gets {"redacted": "…"}.
type answers struct{ documents }

func (a answers) record(p *printer, r input.Record) error {
	source, err := r.Source()
	if err != nil {
		return p.badRecord(err)
	}
	var request struct{ Redact json.RawMessage }
	if json.Unmarshal(source.Input, &request) == nil && request.Redact != nil {
		return p.answerRedacted(r.Line, source, request.Redact)
	}
	r.Source = func() (tagger.Source, error) { return source, nil } // not parsed twice
	return a.documents.record(p, r)
}

func (p *printer) answerRedacted(line int, source tagger.Source, options []byte) error {
	redactor, err := p.newRedactor(options)
	if err != nil {
		return p.badRecord(&corpus.ParseError{File: p.file.Name, Line: line, Err: err})
	}
	redactor.Threads = 1 // the records are shared out
	var text strings.Builder
	if err := redactor.Redact(p.ctx, &text, source); err != nil {
		return err
	}
	w := docjson.Writer{Bytes: []byte(`{"redacted":`)}
	w.String(text.String())
	w.Raw("}\n")
	_, err = p.Write(w.Bytes)
	return err
}

// newRedactor returns one for a single record, so that none sees the numbers of another.
func (p *printer) newRedactor(options []byte) (*tagger.Redactor, error) {
	var o struct {
		Types, Keep []string
		Replace     tagger.Replacement
		Key         []byte
		Threshold   float64
	}
	decoder := json.NewDecoder(bytes.NewReader(options))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&o); err != nil {
		return nil, fmt.Errorf(`in the options of "redact": %w`, err)
	}
	types := p.tagger.Types()
	hidesPeople := slices.Contains(types, "PER") || len(types) == 0 && slices.Contains(p.layers, "upos")
	if !hidesPeople && len(o.Types) == 0 { // a program would not see a warning
		return nil, errors.New("these layers mark no people, so names would stay; add one such as ner, or name the types to hide")
	}
	return p.tagger.NewRedactorWith(tagger.RedactOptions{Types: o.Types, Keep: o.Keep, Replace: o.Replace, Key: o.Key, Threshold: o.Threshold})
}
