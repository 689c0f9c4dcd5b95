package textio

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math"
	"strings"
)

const (
	// MaxLine is the longest line in bytes: room for a book in one JSON record.
	MaxLine = 16 << 20
	// MaxFile is the most that ReadAll returns, in bytes.
	MaxFile = 64 << 20

	bom        = "\ufeff"
	bufferSize = 64 << 10
)

// An Error is a fault at a line of a file.
type Error struct {
	File string
	Line int // counted from 1; 0 for the file as a whole
	Err  error
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	}
	return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// Lines reads lines of valid UTF-8 that end in LF, CRLF or CR, without their
// ends and without byte-order marks. It is used like a [bufio.Scanner].
type Lines struct {
	// Limit is the longest line in bytes. It starts as MaxLine.
	Limit int

	r              io.Reader
	name, encoding string
	decoded        bool

	scanner  *bufio.Scanner
	searched int  // bytes of the next line that hold no line end
	afterCR  bool // the current line ended in CR, so LF may follow
	unended  bool // it has no end, or none within Limit

	ahead []byte // what has arrived after the current line, if that ended in LF
	taken int    // bytes of it for split to give out at once

	line    []byte
	number  int
	err     error
	badLine bool // err is about the current line alone
}

// NewLines returns the lines of r, which it passes through [Decode] at the
// first call of Next. The name is for messages.
func NewLines(r io.Reader, name, encoding string) *Lines {
	return &Lines{Limit: MaxLine, r: r, name: name, encoding: encoding}
}

// NewDecodedLines is like [NewLines] for a reader that [Decode] has returned.
func NewDecodedLines(r io.Reader, name, encoding string) *Lines {
	return &Lines{Limit: MaxLine, r: r, name: name, encoding: encoding, decoded: true}
}

// Next advances to the next line. It returns false at the end or on an error.
func (l *Lines) Next() bool {
	if l.scanner == nil && l.err == nil {
		l.start()
	}
	if l.err != nil {
		return false
	}
	for more := true; more && l.unended; { // passes over the rest of a line that was too long
		more = l.scanner.Scan()
	}
	found := l.scanner.Scan()
	l.line = l.scanner.Bytes()
	if err := l.scanner.Err(); err != nil && (!found || l.unended) {
		l.number++
		l.err = l.Errorf("%w", err)
		return false
	}
	if l.unended {
		l.line = bytes.TrimSuffix(l.line, []byte{0x1a}) // the end-of-file mark of DOS
	}
	if !found || l.unended && len(l.line) == 0 {
		return false
	}
	l.number++
	return l.check()
}

// Ahead returns some of what has arrived after the current line, unchecked.
// It never waits, and is valid until the next call of Next or Take.
func (l *Lines) Ahead() []byte { return l.ahead[:min(len(l.ahead), bufferSize, l.Limit)] }

// Take advances over the first size bytes of Ahead, which are so many lines that
// end in LF, and returns them. It declines if Next would refuse or change any.
func (l *Lines) Take(size, lines int) (text string, ok bool) {
	data := l.ahead[:size]
	if encodingFault(data, l.encoding) != nil || bytes.Contains(data, []byte(bom)) {
		return "", false
	}
	l.taken = size
	l.scanner.Scan()
	l.number += lines
	return string(data), true
}

// Bytes returns the current line. It is valid until the next call of Next.
func (l *Lines) Bytes() []byte { return l.line }

// Text returns a copy of the current line.
func (l *Lines) Text() string { return string(l.line) }

// Number returns the number of the current line, counted from 1.
func (l *Lines) Number() int { return l.number }

// Err returns the error that stopped Next, or nil at the end of the input.
func (l *Lines) Err() error { return l.err }

// Recover lets Next go on if it stopped at one bad line, too long or wrongly
// encoded, and returns what was wrong with it. Otherwise it returns nil.
func (l *Lines) Recover() error {
	if !l.badLine {
		return nil
	}
	err := l.err
	l.err, l.badLine = nil, false
	return err
}

// Errorf returns an [*Error] at the current line.
func (l *Lines) Errorf(format string, args ...any) error {
	return &Error{l.name, l.number, fmt.Errorf(format, args...)}
}

func (l *Lines) start() {
	if !l.decoded {
		var err error
		l.r, err = Decode(l.r, l.encoding)
		if err != nil {
			l.err = l.Errorf("%w", err)
		}
	}
	l.scanner = bufio.NewScanner(l.r)
	l.scanner.Buffer(make([]byte, bufferSize), math.MaxInt) // split keeps to the limit
	l.scanner.Split(l.split)
}

// split is a [bufio.SplitFunc] that gives a line out at its CR, without waiting for LF.
func (l *Lines) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	l.ahead = nil
	if size := l.taken; size > 0 {
		l.ahead, l.taken = data[size:], 0
		return size, data[:size], nil
	}
	start := 0
	if l.afterCR && len(data) > 0 {
		switch {
		case data[0] == '\n':
			start = 1
		case bytes.HasPrefix(data, []byte("\r\n")): // converting twice leaves CRCRLF
			start = 2
		case string(data) == "\r" && !atEOF:
			return 0, nil, nil
		}
	}
	for end := max(start, l.searched); end < len(data); end++ {
		if c := data[end]; c == '\n' || c == '\r' {
			l.searched, l.afterCR, l.unended = 0, c == '\r', false
			if c == '\n' {
				l.ahead = data[end+1:]
			}
			return end + 1, data[start:end:end], nil
		}
	}
	l.searched = len(data)
	if size := len(data) - start; size > l.Limit || atEOF && size > 0 {
		l.searched, l.afterCR, l.unended = 0, false, true
		return len(data), data[start:], nil
	}
	return 0, nil, nil
}

// check removes a byte-order mark from the line, and reports whether its length
// and its encoding are right.
func (l *Lines) check() bool {
	// Joining files leaves marks on later lines; one that stands alone there is a token.
	if rest, ok := bytes.CutPrefix(l.line, []byte(bom)); ok {
		if l.number == 1 || len(rest) == 0 || rest[0] > ' ' {
			l.line = rest
		}
	}
	if len(l.line) > l.Limit {
		l.err = l.Errorf("line is longer than %d MiB; break it up", l.Limit>>20)
	} else if err := encodingFault(l.line, l.encoding); err != nil {
		l.err = l.Errorf("%w", err)
	}
	l.badLine = l.err != nil
	return !l.badLine
}

// ReadAll returns the whole of a small file as [Lines] reads it, with LF after
// every line.
func ReadAll(r io.Reader, name, encoding string) (string, error) {
	var text strings.Builder
	lines := NewLines(r, name, encoding)
	for lines.Next() {
		text.Write(lines.Bytes())
		text.WriteByte('\n')
		if text.Len() > MaxFile {
			return "", lines.Errorf("file is larger than %d MiB; check that it is the one you meant", MaxFile>>20)
		}
	}
	if err := lines.Err(); err != nil {
		return "", err
	}
	return text.String(), nil
}
