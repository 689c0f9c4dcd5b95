package textio

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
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

	r        io.Reader
	name     string
	encoding string
	decoded  bool

	buf        []byte // buf[next:] is read but not yet returned
	next       int
	readErr    error
	afterCR    bool // the current line ended in CR, so LF may follow
	unfinished bool // the current line goes on beyond Limit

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
	if !l.decoded && l.err == nil {
		l.decode()
	}
	if l.err != nil {
		return false
	}
	if l.unfinished {
		l.skipLongLine()
	}
	if l.afterCR {
		l.skipAfterCR()
	}
	n := 0
	plain := true // the line has only printable ASCII and tabs so far
	for {
		rest := l.buf[l.next:]
		for ; n < len(rest); n++ {
			c := rest[n]
			if ' ' <= c && c < utf8.RuneSelf || c == '\t' {
				continue
			}
			if c == '\n' || c == '\r' {
				l.line, l.afterCR = rest[:n:n], c == '\r'
				l.next += n + 1
				l.number++
				return plain && n <= l.Limit || l.check()
			}
			plain = false
		}
		l.unfinished = n > l.Limit
		if l.unfinished || !l.fill() {
			return l.takeRest()
		}
	}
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

func (l *Lines) decode() {
	r, err := Decode(l.r, l.encoding)
	if err != nil {
		l.err = l.Errorf("%w", err)
		return
	}
	l.r, l.decoded = r, true
}

// skipLongLine skips the rest of a line that was too long.
func (l *Lines) skipLongLine() {
	l.unfinished = false
	for {
		if n := bytes.IndexAny(l.buf[l.next:], "\r\n"); n >= 0 {
			l.afterCR = l.buf[l.next+n] == '\r'
			l.next += n + 1
			return
		}
		l.next = len(l.buf)
		if !l.fill() {
			return
		}
	}
}

// skipAfterCR skips the rest of CRLF, or of the CRCRLF that converting twice leaves.
func (l *Lines) skipAfterCR() {
	l.afterCR = false
	has := func(i int, c byte) bool {
		for l.next+i >= len(l.buf) {
			if !l.fill() {
				return false
			}
		}
		return l.buf[l.next+i] == c
	}
	if has(0, '\n') {
		l.next++
	} else if has(0, '\r') && has(1, '\n') {
		l.next += 2
	}
}

// fill reads once more, and reports whether there was anything left to read.
func (l *Lines) fill() bool {
	if l.readErr != nil {
		return false
	}
	if l.next > 0 {
		kept := copy(l.buf, l.buf[l.next:])
		l.buf, l.next = l.buf[:kept], 0
	}
	if len(l.buf) == cap(l.buf) {
		size := min(max(2*len(l.buf), bufferSize), l.Limit+1)
		l.buf = append(make([]byte, 0, size), l.buf...)
	}
	var n int
	n, l.readErr = l.r.Read(l.buf[len(l.buf):cap(l.buf)])
	l.buf = l.buf[:len(l.buf)+n]
	return true
}

// takeRest makes a line of the buffered bytes, which no line end follows, and
// reports whether it is a good one.
func (l *Lines) takeRest() bool {
	l.line, l.next = l.buf[l.next:], len(l.buf)
	if l.readErr != nil && !errors.Is(l.readErr, io.EOF) {
		l.number++
		l.err = l.Errorf("%w", l.readErr)
		return false
	}
	l.line = bytes.TrimSuffix(l.line, []byte{0x1a}) // the end-of-file mark of DOS
	if len(l.line) == 0 {
		return false
	}
	l.number++
	return l.check()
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
