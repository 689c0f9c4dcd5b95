package output

import (
	"cmp"
	"context"
	"iter"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/internal/parallel"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/input"
)

// A printer tags the parts of one file, and holds what it has printed. Each
// thread has its own.
type printer struct {
	*Writer
	ctx      context.Context
	file     *input.File
	format   format
	labeller *tagger.Tagger // finds what the format shows, and no more
	layers   []string
	spans    bool        // whether any layer marks them
	unit     corpus.Unit // of the offsets that it shows

	held      []byte
	awaitTurn func() error
	buffer    tagger.Buffer
}

func (w *Writer) newPrinter(ctx context.Context, f *input.File) (*printer, error) {
	if w.options.Allow != "" && f.Corpus == nil {
		return nil, optionErrorf("%v needs a file in columns, and %s is not one", advice.Allow, f.Name)
	}
	p := &printer{Writer: w, ctx: ctx, file: f, format: w.formatFor(f), labeller: w.tagger, unit: corpus.Bytes}
	if !p.format.confidence {
		quick := w.tagger.Options()
		quick.SkipConfidence, quick.SkipNames = true, true
		var err error
		p.labeller, err = w.tagger.With(quick)
		if err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (p *printer) badRecord(fault error) error {
	if err := p.awaitTurn(); err != nil { // so that warnings keep their order
		return err
	}
	return p.skip(p, fault)
}

// maxHeld is how much output a thread holds before it waits for its turn to
// write. One record may make gigabytes.
const maxHeld = 4 << 20

func (p *printer) Write(b []byte) (int, error) {
	p.held = append(p.held, b...)
	return len(b), p.flushIfFull()
}

func (p *printer) flushIfFull() error {
	if len(p.held) < maxHeld {
		return nil
	}
	return p.flush()
}

func (p *printer) flush() error {
	if err := p.awaitTurn(); err != nil {
		return err
	}
	_, err := p.out.Write(p.held)
	p.held = p.held[:0]
	return err
}

// share prints items in order on all threads, each with its own copy of the printer.
func share[T any](p *printer, items iter.Seq2[T, error], size func(T) int, printItem func(*printer, T) error) error {
	return shareBatches(p, items, size, func(p *printer, batch []T) error { return printEach(p, batch, printItem) })
}

func shareBatches[T any](p *printer, items iter.Seq2[T, error], size func(T) int, printBatch func(*printer, []T) error) error {
	return parallel.Ordered(p.options.Threads, items, size, func() parallel.Worker[T] {
		own := *p
		return func(batch []T, awaitTurn func() error) error {
			own.awaitTurn = awaitTurn
			fault := p.ctx.Err()
			if fault == nil {
				fault = printBatch(&own, batch)
			}
			return cmp.Or(own.flush(), fault)
		}
	})
}

func printEach[T any](p *printer, items []T, printItem func(*printer, T) error) (fault error) {
	for i := 0; i < len(items) && fault == nil; i++ {
		fault = printItem(p, items[i])
	}
	return fault
}

// sizeOfSentences returns about how many bytes of text sentences are worth.
func sizeOfSentences(sentences []*corpus.Sentence) (bytes int) {
	const bytesPerWord = 8
	for _, s := range sentences {
		bytes += bytesPerWord * s.Len()
	}
	return bytes
}
