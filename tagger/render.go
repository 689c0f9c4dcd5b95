package tagger

import (
	"cmp"
	"context"
	"sync"

	"github.com/chaintag/chaintag/corpus"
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

// renderWindows tags a document in bounded memory. Threads call render side by
// side, and write in the order of the text.
func (t *Tagger) renderWindows(ctx context.Context, s Source, unit corpus.Unit, threads int,
	render func(*windowOutput, *Window, []Sentence), write func(*windowOutput) error,
) error {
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
			render(out, &windows[i], sentences)
		}
		if err := awaitTurn(); err != nil {
			return err
		}
		return write(out)
	}
	if threads != 1 && (s.Reader != nil || len(s.Text) > tokenize.MaxPieceBytes) {
		size := func(w Window) int { return len(w.source()) }
		newWorker := func() parallel.Worker[Window] { return work }
		return parallel.Ordered(threads, t.Assign(s.Windows(unit)), size, newWorker)
	}
	for w, err := range t.Assign(s.Windows(unit)) {
		if err == nil {
			err = work([]Window{w}, func() error { return nil })
		}
		if err != nil {
			return err
		}
	}
	return nil
}
