package output

import (
	"cmp"
	"errors"
	"io"
	"iter"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/parallel"
	"github.com/chaintag/chaintag/tagger/internal/parts"
	"github.com/chaintag/chaintag/tagger/mail"
)

// writeRedacted writes the input with its entities replaced, and all else as it
// is. A file that is opened for that is one text, whatever its format.
func writeRedacted(p *printer) (err error) {
	if p.file.Text == nil {
		return optionErrorf("to be redacted, %s must be opened with the writer's Need", p.file.Name)
	}
	if p.options.Redactor == nil {
		p.options.Redactor, err = p.tagger.NewRedactor()
	}
	if err != nil {
		return OptionError{err}
	}
	p.options.Redactor.Threads = 1 // the parts are shared out
	if p.file.Charset == nil {
		return redactFile(p, p.out)
	}
	encoded := transform.NewWriter(p.out, encoding.ReplaceUnsupported(p.file.Charset.NewEncoder()))
	return cmp.Or(redactFile(p, encoded), encoded.Close())
}

func redactFile(p *printer, out io.Writer) error {
	f, redactor := p.file, p.options.Redactor
	r := f.Text.Reader
	if r == nil {
		r = strings.NewReader(f.Text.Text)
	}
	o := &parts.Options{Options: f.Options.Options, File: f.Name, Fields: f.Options.Fields, NoHeader: f.Options.NoHeader, Markup: f.Text.Markup, Tagger: p.labeller}
	var all parts.Parts
	switch f.Format {
	case corpus.Text, corpus.Lines, corpus.HTML, corpus.Markdown:
		redactor.Threads = p.options.Threads
		return redactor.Redact(p.ctx, out, *f.Text)
	case corpus.Mail:
		return redactMessages(p, out, mail.Messages(r, mail.Options{File: f.Name, Encoding: o.Encoding}))
	case corpus.JSONL:
		all = parts.JSONLines(r, o)
	case corpus.JSON:
		all = parts.JSON(r, o)
	case corpus.CoNLL, corpus.CoNLLU, corpus.CoNLL2012:
		all = parts.Corpus(r, o)
	case corpus.CSV:
		all = parts.Cells(r, o)
	default:
		return optionErrorf("%s is in the format %v, which cannot be redacted as it stands; pipe it through 'chaintag convert --to conll'", f.Name, f.Format)
	}
	return redactParts(p, out, all)
}

// redactParts searches on all threads, but chooses stand-ins in the order of the
// file, so that their numbers do not depend on the threads.
func redactParts(p *printer, out io.Writer, all parts.Parts) error {
	work := func(batch []parts.Part, awaitTurn func() error) error {
		appenders, faults := make([]func([]byte) ([]byte, error), len(batch)), make([]error, len(batch))
		for i, part := range batch {
			appenders[i], faults[i] = part.Find(p.ctx, p.options.Redactor)
		}
		var text []byte
		fault := awaitTurn()
		for i := 0; i < len(batch) && fault == nil; i++ {
			if faults[i] == nil {
				text, fault = appenders[i](text)
			} else if fault = p.skipRecord(faults[i]); fault == nil {
				text = append(text, batch[i].Instead...)
			}
		}
		_, err := out.Write(text)
		return cmp.Or(err, fault)
	}
	size := func(part parts.Part) int { return len(part.Source) }
	return parallel.Ordered(p.options.Threads, all, size, func() parallel.Worker[parts.Part] { return work })
}

func redactMessages(p *printer, out io.Writer, all iter.Seq2[mail.Message, error]) error {
	for m, err := range all {
		if err != nil {
			return err
		}
		text, err := m.Redact(p.ctx, p.options.Redactor)
		if err != nil {
			err = p.skipRecord(err)
		} else {
			_, err = out.Write(text)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// skipRecord returns an error, unless it is that of a bad record which is to be left out.
func (p *printer) skipRecord(err error) error {
	if _, isBad := errors.AsType[*corpus.ParseError](err); isBad {
		return p.skip(io.Discard, err)
	}
	return err
}
