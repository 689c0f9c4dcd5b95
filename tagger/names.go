package tagger

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strconv"

	"github.com/chaintag/chaintag/internal/docjson"
	"github.com/chaintag/chaintag/internal/spool"
	"github.com/chaintag/chaintag/tagger/internal/chars"
	"github.com/chaintag/chaintag/tagger/internal/names"
)

// maxLinkedNames bounds the memory for a document's names. Those that come later keep what their window gave them.
const maxLinkedNames = 200_000

// A linker gives entities the fullest forms of their names. It first notes all, and then names them in the same order.
type linker struct {
	index names.Index
	ids   []names.ID
}

func (l *linker) add(e *Entity, after string) names.ID {
	if l.index.Len() >= maxLinkedNames {
		return names.None
	}
	return l.index.Add(e.Type, chars.SingleSpaced(e.Text), after)
}

// textAfter returns the rest of an entity's sentence, while offsets count its bytes.
func (s *Sentence) textAfter(e *Entity) string { return s.Text[e.End-s.Start:] }

func (l *linker) note(sentences []Sentence) {
	for i := range sentences {
		s := &sentences[i]
		for j := range s.Entities {
			e := &s.Entities[j]
			l.ids = append(l.ids, l.add(e, s.textAfter(e)))
		}
	}
}

// name takes the sentences that were noted, and empties the linker.
func (l *linker) name(sentences []Sentence) {
	ids := l.ids
	for i := range sentences {
		for j := range sentences[i].Entities {
			if e := &sentences[i].Entities[j]; ids[j] != names.None {
				e.Name = l.index.FullestOf(ids[j])
			} else if e.Name == "" {
				e.Name = chars.SingleSpaced(e.Text)
			}
		}
		ids = ids[len(sentences[i].Entities):]
	}
	l.index.Reset()
	l.ids = l.ids[:0]
}

// link names the entities of sentences whose text outlives the call.
func (l *linker) link(sentences []Sentence) {
	l.index.Borrows = true
	l.note(sentences)
	l.name(sentences)
}

// A placedEntity has the offsets of its document, and the text that follows it.
type placedEntity struct {
	Entity
	after string
}

// waitingEntities are those of a document that is being written, whose names are known only at
// its end. Each is a line of a spool: its JSON up to the name, a tab, and the ID of its form or else the rest.
type waitingEntities struct {
	linker
	lines spool.Spool
}

func (w *waitingEntities) add(entities []placedEntity, keepLength bool) error {
	line := docjson.Writer{KeepLength: keepLength}
	for i := range entities {
		e, id := &entities[i].Entity, names.None
		if e.Name != "" && e.Value == "" {
			id = w.linker.add(e, entities[i].after)
		}
		line.Bytes = line.Bytes[:0]
		line.OpenEntity(e.Text, e.Type, &e.Layer, e.Start, e.End, e.Confidence)
		line.Raw("\t")
		if id == names.None {
			line.CloseEntity(e.Name, e.Value)
		} else {
			line.Int(int(id))
		}
		line.Raw("\n")
		if _, err := w.lines.Write(line.Bytes); err != nil {
			return err
		}
	}
	return nil
}

// writeTo appends the entities to a list, and calls flush now and then.
func (w *waitingEntities) writeTo(list *docjson.Writer, flush func() error) error {
	const flushBytes = 32 << 10
	lines := bufio.NewReader(w.lines.Reader())
	for separator := ""; ; separator = "," {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil && len(list.Bytes) >= flushBytes {
			err = flush()
		}
		if err != nil {
			return err
		}
		opening, rest, _ := bytes.Cut(line[:len(line)-1], []byte("\t"))
		list.Raw(separator)
		list.Bytes = append(list.Bytes, opening...)
		if chars.IsDigit(rune(rest[0])) {
			id, _ := strconv.Atoi(string(rest)) // as add wrote it
			list.CloseEntity(w.index.FullestOf(names.ID(id)), "")
		} else {
			list.Bytes = append(list.Bytes, rest...)
		}
	}
}
