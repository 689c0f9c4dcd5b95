package tokenize

import (
	"errors"
	"io"
	"iter"
	"time"
)

const (
	maxPieceBytes = 64 << 10

	// How long the input must be idle before a finished line is given out.
	// The less it looks like the end of a sentence, the likelier more is coming.
	idleAfterStop = 100 * time.Millisecond
	idleAfterLine = 500 * time.Millisecond
	idleMidLine   = 2 * time.Second
)

// A Piece is a part of a stream that can be split on its own.
type Piece struct {
	Text string
	// NewParagraph reports that the first sentence in Text opens a paragraph.
	// [Split] cannot know, and always says that it does.
	NewParagraph bool
}

// Pieces cuts a stream into pieces of at most 64 KiB, which together are the
// input, byte for byte. A piece may be all white space. A read error comes
// last, after all that was read before it.
//
// Pieces end at blank lines, so splitting them one by one equals splitting the
// whole text. There are two exceptions. A paragraph too long for one piece is
// cut at the best place in it, which depends on the text alone. And when the
// input falls idle after a line, that line is given out without waiting for
// the rest of its paragraph.
//
// A goroutine reads ahead. If the caller stops early, it ends as soon as its
// current Read returns.
func Pieces(r io.Reader) iter.Seq2[Piece, error] {
	return func(yield func(Piece, error) bool) {
		reads, done := make(chan read, 8), make(chan struct{})
		defer close(done)
		go readAhead(r, reads, done)

		c := newCutter()
		for {
			next, ok := await(reads, c.patience())
			c.pending = append(c.pending, next.data...)
			if !ok {
				c.paragraph = c.line
			} else if next.err == nil && len(reads) > 0 && len(c.pending) < maxPieceBytes {
				continue
			}
			for n := c.next(next.err != nil); n > 0; n = c.next(next.err != nil) {
				if !yield(c.take(n), nil) {
					return
				}
			}
			if next.err != nil {
				if !errors.Is(next.err, io.EOF) {
					yield(Piece{}, next.err)
				}
				return
			}
		}
	}
}

// A read is the result of one call to Read.
type read struct {
	data string
	err  error
}

func readAhead(r io.Reader, reads chan<- read, done <-chan struct{}) {
	const maxEmptyReads = 100
	buffer := make([]byte, maxPieceBytes/2)
	for empty := 0; ; {
		n, err := r.Read(buffer)
		if n > 0 {
			empty = 0
		} else if empty++; err == nil && empty >= maxEmptyReads {
			err = io.ErrNoProgress
		}
		select {
		case reads <- read{string(buffer[:n]), err}:
		case <-done:
			return
		}
		if err != nil {
			return
		}
	}
}

// await returns the next read, unless patience is not zero and runs out first.
func await(reads <-chan read, patience time.Duration) (next read, ok bool) {
	if patience == 0 || len(reads) > 0 {
		return <-reads, true
	}
	// Two waits, so that a pause of the whole process is not taken for idle input.
	for range 2 {
		select {
		case next = <-reads:
			return next, true
		case <-time.After(patience / 2):
		}
	}
	return read{}, false
}
