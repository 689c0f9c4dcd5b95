package textio

import (
	"bytes"
	"io"
	"io/fs"
)

// maxPeek is the most that Peek shows, in bytes.
const maxPeek = 1 << 20

// Peek shows the first lines of a decoded text for as long as more returns
// true, valid or not, and returns a reader of all of it. What it shows does not
// depend on when the bytes arrive, and it waits for no line that is not wanted.
func Peek(r io.Reader, more func(line string) bool) io.Reader {
	var head bytes.Buffer
	r = &lastingEnd{r: r}
	lines := NewDecodedLines(io.TeeReader(r, &head), "", "")
	lines.Limit = maxPeek
	for size := 0; size < maxPeek && (lines.Next() || lines.Recover() != nil); size += len(lines.line) + 1 {
		if !more(string(lines.line[:min(len(lines.line), maxPeek)])) {
			break
		}
	}
	return io.MultiReader(&head, r)
}

// A lastingEnd repeats the error that ended a reader, as a terminal must not be asked again.
type lastingEnd struct {
	r   io.Reader
	err error
}

func (e *lastingEnd) Read(p []byte) (n int, err error) {
	if e.err == nil {
		n, e.err = e.r.Read(p)
	}
	return n, e.err
}

// MayIdle reports whether r may have to wait for whoever writes to it, as a
// pipe or a terminal does. A regular file and a reader of memory never do.
func MayIdle(r io.Reader) bool {
	switch r := r.(type) {
	case interface{ Stat() (fs.FileInfo, error) }:
		info, err := r.Stat()
		return err != nil || !info.Mode().IsRegular()
	case interface{ Len() int }:
		return false
	}
	return true
}
