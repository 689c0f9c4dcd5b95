package tokenize

import (
	"errors"
	"io"
	"iter"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/chaintag/chaintag/internal/textio"
)

// How long the input must be idle before what has arrived is given out. The
// less finished it looks, the likelier more is coming.
const (
	idleAfterParagraph = 10 * time.Millisecond
	idleAfterStop      = 100 * time.Millisecond
	idleAfterLine      = 500 * time.Millisecond
	idleAfterCapital   = 1500 * time.Millisecond // "New" may go on with "York"
	idleMidLine        = 2 * time.Second
)

// Pieces cuts a stream into pieces of at most 64 KiB, which together are the
// input, byte for byte. A piece may be all white space. A read error comes
// last, after all that was read before it.
//
// The pieces are those of a [Cutter], with one exception: when the input falls
// idle, its finished lines are given out without waiting for more. A regular
// file, or a reader of memory, never counts as idle.
//
// A goroutine reads ahead. If the caller stops early, it ends as soon as its
// current Read returns.
func Pieces(r io.Reader) iter.Seq2[Piece, error] {
	return func(yield func(Piece, error) bool) {
		reads, done := make(chan read, 8), make(chan struct{})
		defer close(done)
		mayIdle := textio.MayIdle(r)
		go readAhead(r, reads, done)

		var cutter Cutter
		var pending []byte
		yieldPiece := func(n int) bool {
			piece := cutter.Cut(string(pending[:n]))
			pending = pending[len(piece.Text):]
			return yield(piece, nil)
		}
		for {
			next, finished := awaitMore(reads, pending, mayIdle)
			if finished > 0 && !yieldPiece(finished) {
				return
			}
			pending = append(pending, next.data...)
			for len(pending) > MaxPieceBytes || next.err != nil && len(pending) > 0 {
				if !yieldPiece(min(len(pending), MaxPieceBytes+1)) {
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

// awaitMore returns the next read or, if the input falls idle first, how much
// of the pending text to give out.
func awaitMore(reads <-chan read, pending []byte, mayIdle bool) (next read, finished int) {
	if !mayIdle || len(pending) == 0 || len(reads) > 0 {
		return <-reads, 0
	}
	if next, ok := await(reads, idleAfterParagraph); ok {
		return next, 0
	}
	finished, patience := finishedPart(string(pending))
	if finished == 0 {
		return <-reads, 0
	}
	if next, ok := await(reads, patience-idleAfterParagraph); ok {
		return next, 0
	}
	return read{}, finished
}

// finishedPart returns how much of text may be given out early, and after how long.
func finishedPart(text string) (n int, patience time.Duration) {
	line, paragraph := lastLineEnd(text), lastParagraphEnd(text) // where each ends
	visible := strings.TrimRightFunc(text, isSpace)
	lastWord := visible[len(strings.TrimRightFunc(visible, unicode.IsLetter)):]
	initial, _ := utf8.DecodeRuneInString(lastWord)
	switch {
	case len(visible) <= paragraph:
		return paragraph, idleAfterParagraph
	case len(visible) <= line && endsLikeSentence(visible):
		return line, idleAfterStop
	case paragraph > 0:
		return paragraph, idleAfterLine
	case len(visible) > line:
		return line, idleMidLine
	case unicode.IsUpper(initial):
		return line, idleAfterCapital
	}
	return line, idleAfterLine
}

// A read is the result of one call to Read.
type read struct {
	data string
	err  error
}

func readAhead(r io.Reader, reads chan<- read, done <-chan struct{}) {
	const maxEmptyReads = 100
	buffer := make([]byte, MaxPieceBytes/2)
	emptyReads := 0 // in a row
	for {
		n, err := r.Read(buffer)
		if n > 0 {
			emptyReads = 0
		} else {
			emptyReads++
		}
		if err == nil && emptyReads >= maxEmptyReads {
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

// await returns the next read, unless patience runs out first.
func await(reads <-chan read, patience time.Duration) (next read, ok bool) {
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
