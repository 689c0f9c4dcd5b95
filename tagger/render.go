package tagger

import (
	"cmp"
	"context"
	"sync"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/docjson"
	"github.com/chaintag/chaintag/internal/parallel"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// A windowOutput is the output for some windows, and the memory to tag them in.
type windowOutput struct {
	language string
	body     []byte
	entities []placedEntity
	buffer   Buffer
}

var windowOutputs = sync.Pool{New: func() any { return new(windowOutput) }}

// renderWindows tags a document in bounded memory. Threads render its windows
// side by side, and call write in the order of the text.
func (e *Encoder) renderWindows(ctx context.Context, t *Tagger, s Source, write func(*windowOutput) error) error {
	work := func(windows []Window, awaitTurn func() error) error {
		out, _ := windowOutputs.Get().(*windowOutput)
		defer windowOutputs.Put(out)
		out.body, out.entities = out.body[:0], out.entities[:0]
		out.language = windows[0].Tagger.Language()
		for i := range windows {
			sentences, err := windows[i].Tagger.tagWindow(ctx, &out.buffer, &windows[i])
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			e.renderLists(out, &windows[i], sentences)
		}
		if err := awaitTurn(); err != nil {
			return err
		}
		return write(out)
	}
	windows := t.Assign(s.Windows(e.Offsets))
	if e.Threads != 1 && (s.Reader != nil || len(s.Text) > tokenize.MaxPieceBytes) {
		size := func(w Window) int { return len(w.source()) }
		newWorker := func() parallel.Worker[Window] { return work }
		return parallel.Ordered(e.Threads, windows, size, newWorker)
	}
	for w, err := range windows {
		if err == nil {
			err = work([]Window{w}, func() error { return nil })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// renderLists gives the sentences of a window, and apart from them its entities.
// Their list starts with a comma, as if it went on from another.
func (e *Encoder) renderLists(out *windowOutput, w *Window, sentences []Sentence) {
	list := docjson.Writer{Bytes: out.body, Locate: w.Locator(), KeepLength: e.Offsets == corpus.Bytes, Continued: true}
	for i := 0; i < len(sentences) && !e.Omit.Sentences; i++ {
		s := &sentences[i]
		writeSentence(&list, s, s.NewParagraph && (i > 0 || !w.isFirst))
	}
	out.body = list.Bytes
	var entities []Entity
	for i := range sentences {
		s := &sentences[i]
		entities = appendDocumentEntities(entities[:0], s)
		for _, entity := range entities {
			placed := placedEntity{entity, s.textAfter(&entity)}
			placed.Start, placed.End = list.Locate(entity.Start, entity.End)
			out.entities = append(out.entities, placed)
		}
	}
}
