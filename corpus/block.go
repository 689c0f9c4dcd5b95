package corpus

import (
	"errors"
	"io"
	"slices"
	"strings"
)

// A block is a run of lines between empty ones. The lines share one string,
// of which every cell of the sentence is a slice.
type block struct {
	*Reader
	rows     []string
	line     int      // of rows[0]
	comments []string // waiting for their sentence

	buf   []byte
	ends  []int
	cells []string
}

// gather reads the next block, and reports whether there is one.
func (b *block) gather() bool {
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
		if b.ends = append(b.ends, len(b.buf)); !b.fits(len(b.ends)+len(b.comments), len(b.buf)) {
			return false
		}
	}
	if len(b.ends) > 0 && errors.Is(b.err, io.EOF) {
		b.err = nil // the block may hold several sentences; the next call meets the end again
	}
	text, start := string(b.buf), 0
	for _, end := range b.ends {
		b.rows, start = append(b.rows, text[start:end]), end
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

// setAside keeps the first n rows as comments on the next sentence.
func (b *block) setAside(n int) {
	if n > 0 {
		b.comments = append(b.comments, b.rows[:n]...)
		b.rows, b.line = slices.Delete(b.rows, 0, n), b.line+n
	}
}

// splitTabs splits a row that should have width cells. It forgives spaces
// around cells, tabs at the end, runs of tabs, and spaces instead of all tabs.
func splitTabs(cells []string, row string, width int) []string {
	start := 0
	for i := range len(row) {
		if row[i] == '\t' {
			cells, start = append(cells, trim(row[start:i])), i+1
		}
	}
	if start == 0 && width > 1 {
		return appendFields(cells, row)
	}
	cells = trimCells(append(cells, trim(row[start:])), 0)
	if len(cells) != width {
		cells = slices.DeleteFunc(cells, isEmpty)
	}
	return cells
}

// trimCells drops empty cells from the end, down to width.
func trimCells(cells []string, width int) []string {
	for len(cells) > width && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// appendFields splits at runs of spaces and tabs. Other white space, such as
// the no-break space, is part of a token.
func appendFields(cells []string, row string) []string {
	start := 0
	for i := range len(row) {
		if isSpace(row[i]) {
			if start < i {
				cells = append(cells, row[start:i])
			}
			start = i + 1
		}
	}
	if start < len(row) {
		cells = append(cells, row[start:])
	}
	return cells
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' }

func isBlank[T string | []byte](line T) bool {
	for i := range len(line) {
		if !isSpace(line[i]) && line[i] != '\f' {
			return false
		}
	}
	return true
}

func trim(s string) string {
	for s != "" && isSpace(s[0]) {
		s = s[1:]
	}
	for s != "" && isSpace(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}

// isMetadata reports whether a line is a comment such as "# sent_id = 1".
func isMetadata(line string) bool {
	if !strings.HasPrefix(line, "# ") {
		return false
	}
	key, _ := splitComment(line)
	return key != ""
}
