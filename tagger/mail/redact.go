package mail

import (
	"cmp"
	"context"
	"strings"

	"github.com/chaintag/chaintag/tagger"
)

// Redact returns the message without its personal data. The results for the
// messages of a file, one after another, are the redacted file.
//
// All headers and text parts are read as one document. Those that need no edit
// stay byte for byte, and the others are encoded again as they were. A part
// that cannot be read loses its body, and is counted by [tagger.Redactor.Removed].
// The error of a bad message is a [*corpus.ParseError].
func (m Message) Redact(ctx context.Context, r *tagger.Redactor) ([]byte, error) {
	root, err := m.parse()
	if err != nil {
		return nil, err
	}
	// The message is written twice: to gather its texts, and then with their edits.
	var fields []tagger.Field
	gather := rewriter{removed: func() {}, edit: func(f tagger.Field) string {
		fields = append(fields, f)
		return f.Text
	}}
	gather.message(m, root)
	edits, err := r.Edits(ctx, fields)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), m.fault(err))
	}
	write := rewriter{removed: r.Removed, edit: func(f tagger.Field) string {
		text := tagger.AppendEdited(nil, f.Text, edits[0])
		edits = edits[1:]
		return string(text)
	}}
	redacted := write.message(m, root)
	if write.err != nil {
		return nil, m.fault(write.err)
	}
	if err := r.Rewrote(m.lead+m.from+m.raw, redacted); err != nil {
		return nil, err
	}
	return []byte(redacted), nil
}

// A rewriter writes a message again, with each of its texts edited.
type rewriter struct {
	edit    func(tagger.Field) string
	removed func()
	lineEnd string
	err     error
}

func (w *rewriter) message(m Message, root *part) string {
	w.lineEnd = "\n"
	if strings.HasSuffix(firstLine(m.raw), "\r\n") {
		w.lineEnd = "\r\n"
	}
	redacted := m.lead + w.fromLine(m.from) + w.part(root)
	if m.from != "" && strings.HasSuffix(m.raw, "\n") && !strings.HasSuffix(redacted, "\n") {
		redacted += w.lineEnd // or the next message would not start a line
	}
	return redacted
}

func (w *rewriter) part(p *part) string {
	fields := make([]string, len(p.header))
	for i, f := range p.header {
		fields[i] = w.field(f)
	}
	body := w.body(p)
	for i, f := range p.header {
		if body != p.body && (f.name == "content-length" || f.name == "content-md5") {
			fields[i] = "" // no longer true
		}
	}
	return strings.Join(fields, "") + p.blank + body
}

func (w *rewriter) body(p *part) string {
	var old, edited string
	switch {
	case p.sections != nil:
		var body strings.Builder
		for _, s := range p.sections {
			body.WriteString(s.delimiter)
			body.WriteString(w.part(s.part))
		}
		return body.String()
	case p.nested != nil:
		old, edited = p.nested.raw, w.part(p.nested)
	case p.text != nil:
		old, edited = p.text.Text, w.edit(*p.text)
	case strings.TrimSpace(p.body) != "":
		w.removed()
		return ""
	}
	if edited == old {
		return p.body
	}
	body, err := p.coding.wrap(edited, p.body, w.lineEnd)
	w.err = cmp.Or(w.err, err)
	return body
}
