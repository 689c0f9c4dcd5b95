package textio

import (
	"bytes"
	"io"
)

// maxPeek is the most that Peek shows, in bytes.
const maxPeek = 1 << 20

// Peek shows the first lines of a decoded text for as long as more returns
// true, valid or not, and returns a reader of all of it. What it shows does not
// depend on when the bytes arrive, and it waits for no line that is not wanted.
func Peek(r io.Reader, more func(line string) bool) io.Reader {
	var head bytes.Buffer
	lines := NewDecodedLines(io.TeeReader(r, &head), "", "")
	lines.Limit = maxPeek
	for size := 0; size < maxPeek && (lines.Next() || lines.Recover() != nil) && more(lines.Text()); {
		size += len(lines.line) + 1
	}
	if lines.readErr != nil { // A terminal must not be asked again.
		r = endedReader{lines.readErr}
	}
	return io.MultiReader(&head, r)
}

type endedReader struct{ err error }

func (e endedReader) Read([]byte) (int, error) { return 0, e.err }
