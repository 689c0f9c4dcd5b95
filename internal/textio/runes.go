package textio

import (
	"bytes"
	"io"
	"unicode/utf8"
)

// runeBuffer passes on a stream in parts that never end inside a character.
type runeBuffer struct{ unfinished []byte }

// next returns the bytes held back from the last call followed by p, and holds
// back any unfinished character at their end.
func (w *runeBuffer) next(p []byte) []byte {
	if len(w.unfinished) > 0 {
		p = append(w.unfinished, p...)
	}
	end := len(p)
	for i := len(p) - 1; i >= 0 && i > len(p)-utf8.UTFMax; i-- {
		if !utf8.FullRune(p[i:]) {
			end = i
		}
	}
	w.unfinished = append([]byte(nil), p[end:]...)
	return p[:end]
}

// Terminal returns a writer that makes all but tabs and line ends [Printable].
func Terminal(w io.Writer) io.Writer { return &terminal{w: w} }

type terminal struct {
	w     io.Writer
	runes runeBuffer
}

func (t *terminal) Write(p []byte) (int, error) {
	var safe []byte
	for rest := t.runes.next(p); len(rest) > 0; {
		n := bytes.IndexAny(rest, "\t\n")
		if n < 0 {
			safe = append(safe, Printable(string(rest))...)
			break
		}
		safe = append(append(safe, Printable(string(rest[:n]))...), rest[n])
		rest = rest[n+1:]
	}
	if _, err := t.w.Write(safe); err != nil {
		return 0, err
	}
	return len(p), nil
}
