package parts

import (
	"bytes"
	"fmt"
	"io"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/textio"
)

// A tape keeps what a reader of lines takes from it, to give those lines again
// as they are in the file: with their ends, and any byte-order mark.
type tape struct {
	r       io.Reader
	kept    []byte
	ended   bool
	number  int  // of the last line given
	afterCR bool // it ended in a CR, and what follows had not arrived
}

var errLongLine = fmt.Errorf("line is longer than %d MiB; break it up", textio.MaxLine>>20)

func (t *tape) Read(p []byte) (int, error) {
	if len(t.kept) > textio.MaxFile {
		return 0, errLongLine
	}
	n, err := t.r.Read(p)
	t.kept, t.ended = append(t.kept, p[:n]...), err != nil
	return n, err
}

// through returns all up to the end of a line that has been read, and where
// the text of each line stands in that. It ends lines as [textio.Lines] does.
func (t *tape) through(number int) (source string, lines []span, err error) {
	at := 0
	for ; t.number < number; t.number++ {
		if t.afterCR {
			at += restOfLineEnd(t.kept[at:])
		}
		start := at
		if bytes.HasPrefix(t.kept[at:], []byte(bom)) {
			start += len(bom)
		}
		length := bytes.IndexAny(t.kept[start:], "\r\n")
		if length < 0 {
			length = len(t.kept) - start
		}
		at = start + length
		if length > textio.MaxLine || at == len(t.kept) && !t.ended {
			return "", nil, errLongLine
		}
		lines = append(lines, span{start, at})
		if at < len(t.kept) {
			t.afterCR = t.kept[at] == '\r'
			at++
		}
		if n := restOfLineEnd(t.kept[at:]); t.afterCR && n > 0 {
			at, t.afterCR = at+n, false
		}
	}
	source, t.kept = string(t.kept[:at]), t.kept[at:]
	return source, lines, nil
}

const bom = "\ufeff"

// restOfLineEnd measures what may follow a CR: LF, or the CRLF that converting twice leaves.
func restOfLineEnd(text []byte) int {
	for _, rest := range []string{"\n", "\r\n"} {
		if bytes.HasPrefix(text, []byte(rest)) {
			return len(rest)
		}
	}
	return 0
}

// part returns the lines up to one that has been read, as a part that starts at another.
func (t *tape) part(o *Options, first, last int) (Part, []span, error) {
	source, lines, err := t.through(last)
	if err != nil {
		return Part{}, nil, &corpus.ParseError{File: o.File, Line: t.number + 1, Err: err}
	}
	return Part{Source: source, Instead: source[:lines[0].start], line: first, options: o}, lines, nil
}

// rest returns what follows the last line, once all have been given.
func (t *tape) rest(o *Options) Part { return Part{Source: string(t.kept), options: o} }

// failing is how a part is cut that could not be read.
func failing(err error) func(*cutter) error { return func(*cutter) error { return err } }
