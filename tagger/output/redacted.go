package output

import (
	"io"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/input"
)

// redacted writes the input with its entities replaced.
type redacted struct{}

func (redacted) begin(p *printer) (err error) {
	if p.options.Redactor == nil {
		p.options.Redactor, err = p.tagger.NewRedactor()
		if err != nil {
			return OptionError{err}
		}
	}
	p.options.Redactor.Threads = 1 // the records are shared out
	if p.file.Table != nil {
		_, err = p.out.Write(p.file.Table.AppendHeader(nil))
	}
	return err
}

func (redacted) text(p *printer) error {
	p.options.Redactor.Threads = p.options.Threads
	return p.options.Redactor.Redact(p.ctx, p.out, *p.file.Text)
}

func (redacted) record(p *printer, r input.Record) error {
	source, err := r.Source()
	if err != nil {
		return p.badRecord(err)
	}
	var text strings.Builder
	if err := p.options.Redactor.Redact(p.ctx, &text, source); err != nil {
		return err
	}
	if r.AppendWith == nil {
		_, err = io.WriteString(p, text.String())
		return err
	}
	p.held = r.AppendWith(p.held, text.String())
	return nil
}

func (redacted) corpus(p *printer, sources []*corpus.Sentence) error {
	d, err := documentOf(p.labeller, sources)
	if err != nil {
		return err
	}
	return p.options.Redactor.Redact(p.ctx, p, tagger.Source{Text: d.Text})
}
