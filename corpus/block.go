package corpus

import (
	"slices"
)

// A block is a run of lines between empty ones. The lines share one string,
// of which every cell of the sentence is a slice.
type block struct {
	*Reader
	rows     []string // that are yet to be taken
	line     int      // of rows[0]
	comments []string // waiting for their sentence

	// Scratch, reused from block to block.
	buf   []byte   // the lines, without their ends
	ends  []int    // of each line in buf
	all   []string // the lines
	cells []string // of one row
}

// readBlock reads the next block, and reports whether there is one.
func (b *block) readBlock() bool {
	b.buf, b.ends, b.all = b.buf[:0], b.ends[:0], b.all[:0]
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
	text, start := string(b.buf), 0
	for _, end := range b.ends {
		b.all = append(b.all, text[start:end])
		start = end
	}
	b.rows = b.all
	return len(b.rows) > 0
}

// take removes the first n rows, and returns them with the line of the first.
func (b *block) take(n int) (rows []string, line int) {
	rows, line = b.rows[:n], b.line
	b.rows, b.line = b.rows[n:], b.line+n
	return rows, line
}

// takeUntil takes the rows before the first that passes a test, or else all.
func (b *block) takeUntil(test func(row string) bool) (rows []string, line int) {
	if n := slices.IndexFunc(b.rows, test); n >= 0 {
		return b.take(n)
	}
	return b.take(len(b.rows))
}

func isComment(row string) bool { return trim(row)[0] == '#' }

// takeComments keeps the comments at the start of the rows for the next sentence.
func (b *block) takeComments() {
	comments, _ := b.takeUntil(func(row string) bool { return !isComment(row) })
	b.comments = append(b.comments, comments...)
}
