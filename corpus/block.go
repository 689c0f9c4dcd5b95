package corpus

import (
	"errors"
	"io"
	"slices"
)

// A block is a run of lines between empty ones. The lines share one string,
// of which every cell of the sentence is a slice.
type block struct {
	*Reader
	rows     []string
	line     int      // of rows[0]
	comments []string // waiting for their sentence

	// Scratch, reused from block to block.
	buf   []byte   // the lines, without their ends
	ends  []int    // of each line in buf
	cells []string // of one row
}

// readBlock reads the next block, and reports whether there is one.
func (b *block) readBlock() bool {
	b.buf, b.ends, b.rows = b.buf[:0], b.ends[:0], b.rows[:0]
	for b.next() {
		line := b.lines.Bytes()
		if isBlank(line) {
			if len(b.ends) > 0 {
				break
			}
			continue
		}
		if len(b.ends) == 0 {
			b.line = b.lines.Number()
		}
		b.buf = append(b.buf, line...)
		b.ends = append(b.ends, len(b.buf))
		if !b.checkSize(len(b.ends)+len(b.comments), len(b.buf)) {
			return false
		}
	}
	if len(b.ends) > 0 && errors.Is(b.err, io.EOF) {
		b.err = nil // the block may hold several sentences; the next call meets the end again
	}
	text, start := string(b.buf), 0
	for _, end := range b.ends {
		b.rows = append(b.rows, text[start:end])
		start = end
	}
	return len(b.rows) > 0
}

// skip drops the first n rows.
func (b *block) skip(n int) {
	if n == len(b.rows) {
		b.rows = b.rows[:0] // keeps the capacity
	} else {
		b.rows = b.rows[n:]
	}
	b.line += n
}

// takeComments keeps the first n rows as comments on the next sentence.
func (b *block) takeComments(n int) {
	if n > 0 {
		b.comments = append(b.comments, b.rows[:n]...)
		b.rows = slices.Delete(b.rows, 0, n)
		b.line += n
	}
}
