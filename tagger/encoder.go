package tagger

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/docjson"
	"github.com/chaintag/chaintag/internal/spool"
)

// Omit names the members to leave out of a document's JSON.
type Omit struct{ Text, Sentences, Input bool }

// ParseOmit takes any of the names "text", "sentences" and "input".
func ParseOmit(members ...string) (Omit, error) {
	var o Omit
	for _, member := range members {
		switch member {
		case "text":
			o.Text = true
		case "sentences":
			o.Sentences = true
		case "input":
			o.Input = true
		default:
			return Omit{}, fmt.Errorf("%.40q cannot be omitted; choose from text, sentences, input", member)
		}
	}
	return o, nil
}

// An Encoder writes documents as JSON, each on one line that it has finished
// writing when the call returns. It is not safe for concurrent use.
type Encoder struct {
	// Offsets is what the offsets count. It starts as [corpus.Bytes].
	Offsets corpus.Unit
	Omit    Omit
	// Threads is how many share a long document in [Encoder.Tag]; 0 means all cores.
	Threads int

	w    io.Writer
	json docjson.Writer // what has not yet been written
}

// NewEncoder returns an encoder that writes to w.
func NewEncoder(w io.Writer) *Encoder { return &Encoder{Offsets: corpus.Bytes, w: w} }

// Encode writes a document, which it first converts to the encoder's offsets.
func (e *Encoder) Encode(d *Document) error {
	if err := d.Convert(e.Offsets); err != nil {
		return err
	}
	if err := e.begin(d.Input); err != nil {
		return err
	}
	if !e.Omit.Text {
		e.json.Member("text")
		e.json.String(d.Text)
	}
	e.openSentences(d.Language)
	for i := 0; i < len(d.Sentences) && !e.Omit.Sentences; i++ {
		s := &d.Sentences[i]
		writeSentence(&e.json, s, s.NewParagraph && i > 0)
	}
	e.openEntities()
	writeEntities(&e.json, d.Entities)
	return e.end(d.Input)
}

// Tag writes the same as [Tagger.TagDocument] and then [Encoder.Encode] would,
// in bounded memory. Beyond 4 MiB, the text of a reader and the entities wait
// in temporary files. If the reader fails, or the language is refused, nothing is written.
func (e *Encoder) Tag(ctx context.Context, t *Tagger, source Source) error {
	if err := cmp.Or(ctx.Err(), t.CheckText(), e.begin(source.Input)); err != nil {
		return err
	}
	// The text is read twice: to be written, and to be tagged.
	plain := Source{Text: source.Text}
	if source.Reader != nil {
		var text spool.Spool
		defer text.Close()
		if _, err := io.Copy(&text, source.Reader); err != nil {
			return err
		}
		plain.Reader, source.Reader = text.Reader(), text.Reader()
	}
	isOpen := false
	open := func(language string) error { // not before that is known, as it may be refused
		if isOpen {
			return nil
		}
		isOpen = true
		err := e.writeText(plain)
		e.openSentences(language)
		return err
	}
	if err := e.writeLists(ctx, t, source, open); err != nil {
		return err
	}
	return e.end(source.Input)
}

// writeLists writes the sentences as they are tagged, and then their entities.
func (e *Encoder) writeLists(ctx context.Context, t *Tagger, source Source, open func(language string) error) error {
	var entities waitingEntities
	defer entities.lines.Close()
	sentences := listWriter{w: e.w}
	err := e.renderWindows(ctx, t, source, func(out *windowOutput) error {
		return cmp.Or(open(out.language), e.flush(), sentences.write(out.body), entities.add(out.entities, e.json.KeepLength))
	})
	if err == nil {
		err = open(t.Language()) // if there is no text
	}
	if err != nil {
		return err
	}
	e.openEntities()
	return entities.writeTo(&e.json, e.flush)
}

// Fail writes the line that stands for a record that could not be read:
// {"error": "…", "line": 12}. The line is that of a [*corpus.ParseError], or 0.
func (e *Encoder) Fail(fault error) error {
	line := 0
	if located, ok := errors.AsType[*corpus.ParseError](fault); ok {
		line = located.Line
	}
	e.json = docjson.Writer{Bytes: e.json.Bytes[:0]}
	e.json.Raw(`{"error":`)
	e.json.String(fault.Error())
	e.json.Member("line")
	e.json.Int(line)
	e.json.Raw("}\n")
	return e.flush()
}

func (e *Encoder) begin(input json.RawMessage) error {
	if len(input) > 0 && !e.Omit.Input && !json.Valid(input) {
		return fmt.Errorf("the document's Input is not JSON: %.40q", input)
	}
	e.json = docjson.Writer{Bytes: e.json.Bytes[:0], KeepLength: e.Offsets == corpus.Bytes}
	e.json.Raw("{")
	return nil
}

func (e *Encoder) writeText(plain Source) error {
	if e.Omit.Text {
		return nil
	}
	e.json.Raw(`"text":"`)
	for w, err := range plain.Windows(corpus.Bytes) { // none ends inside a character
		if err := cmp.Or(err, e.flush()); err != nil {
			return err
		}
		e.json.Characters(w.Text)
	}
	e.json.Raw(`"`)
	return nil
}

func (e *Encoder) openSentences(language string) {
	if language != "" {
		e.json.Member("language")
		e.json.String(language)
	}
	e.json.Member("offsets")
	e.json.String(e.Offsets.String())
	if !e.Omit.Sentences {
		e.json.Raw(`,"sentences":[`)
	}
}

func (e *Encoder) openEntities() {
	if !e.Omit.Sentences {
		e.json.Raw("]")
	}
	e.json.Raw(`,"entities":[`)
}

func (e *Encoder) end(input json.RawMessage) error {
	e.json.Raw("]")
	if len(input) > 0 && !e.Omit.Input {
		e.json.Member("input")
		line := bytes.NewBuffer(e.json.Bytes)
		_ = json.Compact(line, input) // begin has checked it
		e.json.Bytes = line.Bytes()
	}
	e.json.Raw("}\n")
	return e.flush()
}

func (e *Encoder) flush() error {
	if len(e.json.Bytes) == 0 {
		return nil
	}
	_, err := e.w.Write(e.json.Bytes)
	e.json.Bytes = e.json.Bytes[:0]
	return err
}

// A listWriter joins parts of a list, each of which starts with a comma.
type listWriter struct {
	w       io.Writer
	started bool
}

func (l *listWriter) write(part []byte) error {
	if len(part) == 0 {
		return nil
	}
	if !l.started {
		part, l.started = part[1:], true
	}
	_, err := l.w.Write(part)
	return err
}
