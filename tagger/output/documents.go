package output

import (
	"errors"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/docjson"
	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/input"
	"github.com/chaintag/chaintag/tagger/internal/chars"
	"github.com/chaintag/chaintag/tagger/internal/names"
)

// documents writes a line of JSON for each file, record or marked part of a corpus.
type documents struct{}

func (documents) begin(*printer) error { return nil }

func (p *printer) newEncoder(w io.Writer, threads int) *tagger.Encoder {
	e := tagger.NewEncoder(w)
	e.Offsets, e.Omit, e.Threads = p.options.Offsets, p.options.Omit, threads
	return e
}

func (documents) text(p *printer) error {
	source := *p.file.Text
	if p.options.NameFiles {
		source.Input = p.withFileName(nil)
	}
	err := p.newEncoder(p.out, p.options.Threads).Tag(p.ctx, p.labeller, source)
	if _, unreadable := errors.AsType[*textio.Error](err); unreadable { // so nothing is written
		return p.skip(p.out, err)
	}
	return err
}

func (documents) record(p *printer, r input.Record) error {
	source, err := r.Source()
	if err != nil {
		return p.badRecord(err)
	}
	if p.options.NameFiles && p.file.Format == corpus.Mail {
		source.Input = p.withFileName(source.Input)
	}
	return p.newEncoder(p, 1).Tag(p.ctx, p.labeller, source)
}

// withFileName returns an object with the member "file", and those of another.
func (p *printer) withFileName(object []byte) []byte {
	w := docjson.Writer{Bytes: []byte(`{"file":`)}
	w.String(p.file.Name)
	return append(appendMembers(w.Bytes, object, "file"), '}')
}

func (documents) corpus(p *printer, sources []*corpus.Sentence) error {
	d, err := documentOf(p.labeller, sources)
	if err != nil {
		return err
	}
	return p.newEncoder(p, 1).Encode(d)
}

// documentOf tags sentences as one document. Its text has a line for each, and a
// blank line before each paragraph.
func documentOf(t *tagger.Tagger, sources []*corpus.Sentence) (*tagger.Document, error) {
	d := &tagger.Document{Language: t.Language(), Offsets: corpus.Bytes}
	var text strings.Builder
	var index names.Index
	for run := range corpus.Documents(slices.Values(sources)) {
		tagged, err := t.TagSentences(run)
		if err != nil {
			return nil, err
		}
		for _, s := range tagged {
			if s.NewParagraph && text.Len() > 0 {
				text.WriteByte('\n')
			}
			for _, e := range s.Entities {
				index.Add(e.Type, chars.SingleSpaced(e.Text), s.Text[e.End:])
			}
			addSentence(d, s, text.Len())
			text.WriteString(s.Text + "\n")
		}
	}
	for i := range d.Entities {
		if e := &d.Entities[i]; e.Name != "" {
			e.Name = index.Fullest(e.Type, e.Text)
		}
	}
	slices.SortStableFunc(d.Entities, func(a, b tagger.Entity) int { return a.Start - b.Start })
	d.Text = text.String()
	return d, nil
}

func addSentence(d *tagger.Document, s tagger.Sentence, offset int) {
	s.Start, s.End = s.Start+offset, s.End+offset
	for i := range s.Tokens {
		t := &s.Tokens[i]
		t.Start, t.End = t.Start+offset, t.End+offset
	}
	for _, e := range s.Entities {
		e.Text, e.Start, e.End = chars.SingleSpaced(e.Text), e.Start+offset, e.End+offset
		d.Entities = append(d.Entities, e)
	}
	s.Entities = nil // the document's are written
	d.Sentences = append(d.Sentences, s)
}

// wholeDocuments groups sentences by the documents that they mark, however long.
func wholeDocuments(sentences iter.Seq[*corpus.Sentence]) iter.Seq[[]*corpus.Sentence] {
	return func(yield func([]*corpus.Sentence) bool) {
		var document []*corpus.Sentence
		for s := range sentences {
			if s.NewDocument && len(document) > 0 {
				if !yield(document) {
					return
				}
				document = nil
			}
			document = append(document, s)
		}
		yield(document)
	}
}
