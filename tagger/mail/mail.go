// Package mail reads messages from .eml and .mbox files, to tag or redact them.
//
// [Messages] cuts a file into messages, and parsing one is a separate step, so
// that threads can share it. A bad message therefore comes as a [Message] like
// any other, and reports its fault when it is used. An error beside the message
// ends the file.
package mail

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/lazy"
	"github.com/chaintag/chaintag/internal/textio"
)

// The limits of one message. Mail servers refuse far less.
const (
	maxBytes  = 64 << 20
	maxParts  = 10_000
	maxFields = 100_000 // in all of its headers
	maxDepth  = 32      // each level reads the bytes within it again
)

var errTooLong = fmt.Errorf("the message is longer than %d MiB; take out its attachments", maxBytes>>20)

// Options say how to read a file.
type Options struct {
	// File names the input in messages.
	File string
	// Encoding is that of text which declares no charset and is not UTF-8. The
	// default is Windows-1252, as in mail programs.
	Encoding string
}

// A Message is one mail, as it is in the file.
type Message struct {
	Line int // where it starts, counted from 1

	options Options
	lead    string // a byte-order mark and empty lines, at the start of the file
	from    string // the line that opens it, in an mbox
	raw     string
	tooLong bool
}

// Size returns about how many bytes the message holds.
func (m Message) Size() int { return len(m.raw) }

// Messages yields the messages of an mbox one at a time, or else, if r does not
// start with "From ", all of r as one message. Give it the file as it is: it
// undoes gzip, and each part has its own charset.
func Messages(r io.Reader, o Options) iter.Seq2[Message, error] {
	return func(yield func(Message, error) bool) {
		_, unknown := textio.Encoding(o.Encoding)
		file, err := textio.Decode(r, "")
		if err = cmp.Or(unknown, err); err == nil {
			err = split(bufio.NewReaderSize(file, 64<<10), o, yield)
		}
		if err != nil {
			yield(Message{}, &corpus.ParseError{File: o.File, Err: err})
		}
	}
}

func split(r *bufio.Reader, o Options, yield func(Message, error) bool) error {
	m := Message{Line: 1, options: o}
	var raw strings.Builder
	if mark, _ := r.Peek(len(byteOrderMark)); string(mark) == byteOrderMark {
		m.lead = byteOrderMark
		_, _ = r.Discard(len(mark)) // they are in the buffer
	}
	for number, previous := 1, "\n"; ; {
		chunk, err := r.ReadSlice('\n')
		if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
		line, started := string(chunk), m.from != "" || raw.Len() > 0
		switch {
		case !started && isEmptyLine(line) && number < 100:
			m.lead += line
			m.Line++
		case !started && strings.HasPrefix(line, "From ") && !isField(line):
			m.from = line
		case m.from != "" && opensMessage(previous, line, r):
			m.raw = raw.String()
			if !yield(m, nil) {
				return nil
			}
			m = Message{Line: number, options: o, from: line}
			raw.Reset()
		case m.tooLong || raw.Len()+len(line) > maxBytes:
			m.tooLong = true
		default:
			raw.WriteString(line)
		}
		if errors.Is(err, io.EOF) || m.tooLong && m.from == "" {
			break
		}
		number += strings.Count(line, "\n")
		previous = line
	}
	if m.raw = raw.String(); m.raw != "" || m.from != "" {
		yield(m, nil)
	}
	return nil
}

const byteOrderMark = "\ufeff"

func isEmptyLine(line string) bool { return line == "\n" || line == "\r\n" }

// opensMessage tells the "From " line of an mbox from prose that was not escaped.
func opensMessage(previous, line string, rest *bufio.Reader) bool {
	if !strings.HasPrefix(line, "From ") || !strings.HasSuffix(previous, "\n") {
		return false
	}
	if datedFromLine().MatchString(line) {
		return true
	}
	next, _ := rest.Peek(80)
	return isEmptyLine(previous) && len(strings.Fields(line)) <= 2 && isField(string(next))
}

var datedFromLine = lazy.Regexp(`^From .* [A-Z][a-z]{2},? +([A-Z][a-z]{2} +\d+|\d+ [A-Z][a-z]{2} \d+) +\d+:\d\d`)

// parse returns the tree of the message's parts.
func (m Message) parse() (*part, error) {
	if m.tooLong {
		return nil, m.fault(errTooLong)
	}
	if strings.Contains(strings.TrimSpace(m.from), "\r") {
		return nil, m.fault(errBareCR)
	}
	p := parser{fallback: cmp.Or(m.options.Encoding, "windows-1252")}
	root, err := p.part(m.raw, place{mediaType: "text/plain", inMbox: m.from != ""})
	if err == nil && len(root.header) == 0 {
		err = errors.New(`the message does not start with a header, such as "From: ann@example.org"; is it mail?`)
	}
	if err != nil {
		return nil, m.fault(err)
	}
	return root, nil
}

func (m Message) fault(err error) error {
	return &corpus.ParseError{File: m.options.File, Line: m.Line, Err: err}
}
