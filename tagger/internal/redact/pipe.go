package redact

import (
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"time"

	"github.com/chaintag/chaintag/internal/textio"
)

// patience is how long a pipe may keep the output waiting, in all, before its
// finished lines are written. So a log that trickles in is answered too.
const patience = time.Second

// plainChunks cuts plain text. Unless it comes slowly, the edges depend on the text alone.
func plainChunks(ctx context.Context, r io.Reader) iter.Seq2[arrival, error] {
	return func(yield func(arrival, error) bool) {
		var c chunker
		var pending []byte
		// give passes on so many bytes, as one run with those before, since reads end anywhere.
		give := func(n int) bool {
			text := string(pending[:n])
			if pending = pending[n:]; len(c.Runs) > 0 {
				text = c.Runs[0].Source + text
				c.Runs, c.size = nil, 0
			}
			for _, chunk := range c.add(Run{Source: text, Text: text}) {
				if !yield(arrival{chunk: chunk}, nil) {
					return false
				}
			}
			return true
		}
		input := slowReader{r: r, mayIdle: textio.MayIdle(r)}
		for {
			data, err := input.read(ctx)
			pending = append(pending, data...)
			switch {
			case errors.Is(err, io.EOF):
				_ = give(len(pending)) && yield(arrival{chunk: c.last()}, nil)
				return
			case errors.Is(err, errSlow):
				if n := bytes.LastIndexByte(pending, '\n') + 1; n > 0 && (!give(n) || !yield(arrival{c.cut(c.size), true}, nil)) {
					return
				}
			case err != nil:
				yield(arrival{}, err)
				return
			}
			for len(pending) > ownBytes {
				if !give(ownBytes) {
					return
				}
			}
		}
	}
}

var errSlow = errors.New("the input is slow")

// A slowReader reads, and says when it has waited too long.
type slowReader struct {
	r       io.Reader
	mayIdle bool
	buffer  []byte
	result  chan readResult // of a read that has begun
	waited  time.Duration
}

type readResult struct {
	n   int
	err error
}

// read returns data that holds until the next call, or errSlow.
func (s *slowReader) read(ctx context.Context) ([]byte, error) {
	if s.buffer == nil {
		s.buffer = make([]byte, 16<<10)
	}
	if !s.mayIdle {
		n, err := s.r.Read(s.buffer)
		return s.buffer[:n], err
	}
	if s.result == nil {
		result := make(chan readResult, 1)
		s.result = result
		go func() {
			n, err := s.r.Read(s.buffer)
			result <- readResult{n, err}
		}()
	}
	// It waits in steps, so that a busy machine or a paused process is not taken for slow input.
	const step = patience / 100
	for ; s.waited < patience; s.waited += step {
		select {
		case got := <-s.result:
			s.result = nil
			return s.buffer[:got.n], got.err
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(step):
		}
	}
	s.waited = 0
	return nil, errSlow
}
