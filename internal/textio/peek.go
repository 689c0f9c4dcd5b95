package textio

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"time"
)

const (
	// PeekSize is how much of a file or a fast pipe Peek returns.
	PeekSize = 16 << 10
	// maxPeek bounds the search for a head that is enough.
	maxPeek = 1 << 20
	// patience tells a slow pipe from a fast one that writes a little at a time.
	slowPipeDelay = 100 * time.Millisecond
)

// Peek returns the start of r, for guessing its format, and a reader of all
// of r. It waits until enough(head) holds. It then goes on to PeekSize bytes,
// so that the guess does not depend on how a writer cuts its output, but only
// for a moment, so that a slow pipe is not kept waiting.
func Peek(r io.Reader, enough func(head []byte) bool) (head []byte, all io.Reader, err error) {
	var deadline <-chan time.Time
	for len(head) < maxPeek && (deadline == nil || len(head) < PeekSize) {
		next := readAhead(r)
		select {
		case <-next.done:
		case <-deadline:
			return head, io.MultiReader(bytes.NewReader(head), next, r), nil
		}
		head = append(head, next.data...)
		if errors.Is(next.err, io.EOF) {
			return head, bytes.NewReader(head), nil
		}
		if next.err != nil {
			return nil, nil, next.err
		}
		if deadline == nil && enough(head) {
			deadline = time.After(slowPipeDelay)
		}
	}
	return slices.Clip(head), io.MultiReader(bytes.NewReader(head), r), nil
}

// A pendingRead is one call of Read, made in the background.
type pendingRead struct {
	done chan struct{}
	data []byte
	err  error
}

func readAhead(r io.Reader) *pendingRead {
	p := &pendingRead{done: make(chan struct{})}
	go func() {
		defer close(p.done)
		buf := make([]byte, PeekSize)
		n, err := r.Read(buf)
		p.data, p.err = buf[:n], err
	}()
	return p
}

// Read waits for the call and hands on its result.
func (p *pendingRead) Read(dst []byte) (int, error) {
	<-p.done
	if len(p.data) > 0 {
		n := copy(dst, p.data)
		p.data = p.data[n:]
		return n, nil
	}
	if p.err != nil {
		return 0, p.err
	}
	return 0, io.EOF
}
