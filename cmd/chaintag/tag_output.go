package main

import (
	"bufio"
	"cmp"
	"io"
	"iter"
	"os"

	"github.com/chaintag/chaintag/internal/parallel"
	"github.com/chaintag/chaintag/internal/textio"
)

// openOutput returns standard output, on which each write is seen at once.
func (c *tagging) openOutput() io.Writer {
	out := flushing{c.app.out}
	if isTerminal(os.Stdout) && c.to != "pretty" { // which escapes text itself, as it has colours
		return textio.Terminal(out)
	}
	return out
}

type flushing struct{ w *bufio.Writer }

func (f flushing) Write(p []byte) (int, error) {
	n, _ := f.w.Write(p) // Flush repeats the error
	return n, f.w.Flush()
}

// maxHeld is how much output a thread holds before it waits for its turn to
// write. One record may make gigabytes.
const maxHeld = 4 << 20

// An output holds what one thread has printed.
type output struct {
	w         io.Writer
	held      []byte
	awaitTurn func() error
}

func (o *output) Write(p []byte) (int, error) {
	o.held = append(o.held, p...)
	return len(p), o.flushIfFull()
}

func (o *output) flushIfFull() error {
	if len(o.held) < maxHeld {
		return nil
	}
	return o.flush()
}

func (o *output) flush() error {
	if err := o.awaitTurn(); err != nil {
		return err
	}
	_, err := o.w.Write(o.held)
	o.held = o.held[:0]
	return err
}

// stream prints items in order on all threads, each with its own copy of the printer.
func stream[T any](p *printer, items iter.Seq2[T, error], size func(T) int, printItem func(*printer, T) error) error {
	return parallel.Ordered(p.app.threads, items, size, func() parallel.Worker[T] {
		own := *p
		own.output = &output{w: p.out}
		own.encoder = p.newEncoder(own.output, 1)
		return func(batch []T, awaitTurn func() error) (fault error) {
			own.awaitTurn = awaitTurn
			for i := 0; i < len(batch) && fault == nil; i++ {
				fault = printItem(&own, batch[i])
			}
			return cmp.Or(own.flush(), fault)
		}
	})
}
