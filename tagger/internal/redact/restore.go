package redact

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

// A Map says what each stand-in replaced. It is safe for concurrent use.
type Map struct {
	texts  map[string]string    // by stand-in
	places map[placeKey][]entry // in the order of the output
}

type placeKey struct{ standIn, before string }

// ReadMap reads what an engine wrote to [Config.Map]. The name is for messages.
func ReadMap(r io.Reader, name string) (*Map, error) {
	m := &Map{map[string]string{}, map[placeKey][]entry{}}
	decoder := json.NewDecoder(r)
	for line := 1; ; line++ {
		var e entry
		err := decoder.Decode(&e)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) && line > 1 { // no output needs an entry that was cut short
			return m, nil
		}
		if _, isSyntax := errors.AsType[*json.SyntaxError](err); err != nil && !isSyntax {
			return nil, fmt.Errorf("%s:%d: %w", name, line, err)
		}
		if e.Source += string(e.Bytes); e.StandIn == "" || e.Source == "" {
			return nil, fmt.Errorf("%s:%d: this is no entry of a map; give the file that redaction wrote", name, line)
		}
		m.texts[e.StandIn] = cmp.Or(m.texts[e.StandIn], e.Text)
		key := placeKey{e.StandIn, e.Before}
		m.places[key] = append(m.places[key], e)
	}
}

// Restore copies a text with its stand-ins replaced, line by line. One that is
// where redaction put it gets the bytes that were there. Any other gets its
// fullest form, quoted as the syntax needs. It returns how many the map lacks.
func (m *Map) Restore(ctx context.Context, w io.Writer, r io.Reader, syntax Syntax) (unknown int, err error) {
	x := restoration{Map: m, syntax: syntax, next: map[placeKey]int{}}
	lines := bufio.NewReader(r)
	for {
		line, readErr := lines.ReadString('\n')
		x.restoreLine(line)
		if readErr != nil || lines.Buffered() == 0 || len(x.out) > ownBytes {
			if _, err := w.Write(x.out); err != nil {
				return x.unknown, err
			}
			x.out = x.out[:0]
		}
		if errors.Is(readErr, io.EOF) {
			return x.unknown, nil
		}
		if err := cmp.Or(readErr, ctx.Err()); err != nil {
			return x.unknown, err
		}
	}
}

// A restoration is the state of one call of Restore.
type restoration struct {
	*Map
	syntax  Syntax
	next    map[placeKey]int // the entry that is due
	unknown int
	out     []byte
	cells   cellWriter
}

func (x *restoration) restoreLine(line string) {
	done := 0
	x.cells.beginLine(line, len(x.out))
	for start, end := range bracketed(line) {
		standIn := line[start:end]
		e := x.entryAt(placeKey{standIn, contextBefore(line[:start])}, contextAfter(line[end:]))
		text, known := x.texts[standIn]
		switch {
		case e != nil && e.Bare && done < start && line[start-1] == '"' && line[end] == '"':
			x.copy(line[done : start-1])
			x.out, done = append(x.out, e.Source...), end+1
		case e != nil:
			x.copy(line[done:start])
			x.out, done = append(x.out, e.Source...), end
		case text != "":
			x.copy(line[done:start])
			x.quote(text)
			done = end
		case !known && looksGiven(standIn):
			x.unknown++
		}
	}
	x.copy(line[done:])
	x.out = x.cells.endCell(x.out)
}

// looksGiven reports whether something in brackets has the form of a stand-in with a number or a hash.
func looksGiven(standIn string) bool {
	i := strings.LastIndexByte(standIn, '_')
	return i > 1 && isSerial(standIn[i+1:len(standIn)-1]) && standIn[:i] == strings.ToUpper(standIn[:i])
}

// entryAt returns the next entry that was made at such a place, or nil.
func (x *restoration) entryAt(key placeKey, after string) *entry {
	const maxTries = 1000 // in the document itself the first fits
	entries, next := x.places[key], x.next[key]
	for try := range min(len(entries), maxTries) {
		i := (next + try) % len(entries)
		if e := &entries[i]; e.After == after || e.Open && strings.HasPrefix(after, e.After) {
			x.next[placeKey{e.StandIn, e.Before}] = i + 1
			return e
		}
	}
	return nil
}

func (x *restoration) copy(text string) {
	if x.syntax == CSV {
		x.out = x.cells.appendSource(x.out, text)
	} else {
		x.out = append(x.out, text...)
	}
}

func (x *restoration) quote(value string) {
	switch x.syntax {
	case JSON:
		var quoted bytes.Buffer
		encoder := json.NewEncoder(&quoted)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(value) // a string always can be
		x.out = append(x.out, quoted.Bytes()[1:quoted.Len()-len("\"\n")]...)
	case CSV:
		x.out = x.cells.appendValue(x.out, value)
	default:
		x.out = append(x.out, value...)
	}
}

// A cellWriter follows the cells of a table as they are written, to put quotes
// around one that gets a value which needs them.
type cellWriter struct {
	separator   byte // the first that the table has
	start       int  // of the cell, in the output
	inQuotes    bool
	needsQuotes bool
}

func (c *cellWriter) beginLine(line string, at int) {
	if i := strings.IndexAny(line, ",;\t"); c.separator == 0 && i >= 0 {
		c.separator = line[i]
	}
	c.start = at
}

func (c *cellWriter) appendSource(out []byte, text string) []byte {
	for _, b := range []byte(text) {
		if b == '"' && !c.needsQuotes {
			c.inQuotes = !c.inQuotes
		}
		if !c.inQuotes && (b == c.separator || b == '\r' || b == '\n') {
			out = c.endCell(out)
			c.start = len(out) + 1
		}
		out = append(out, b)
	}
	return out
}

func (c *cellWriter) appendValue(out []byte, value string) []byte {
	if c.inQuotes {
		return append(out, strings.ReplaceAll(value, `"`, `""`)...)
	}
	c.needsQuotes = c.needsQuotes || strings.ContainsAny(value, "\"\r\n"+string(rune(cmp.Or(c.separator, ','))))
	return append(out, value...)
}

func (c *cellWriter) endCell(out []byte) []byte {
	if !c.needsQuotes {
		return out
	}
	c.needsQuotes = false
	return append(out[:c.start], `"`+strings.ReplaceAll(string(out[c.start:]), `"`, `""`)+`"`...)
}
