package redact

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A Map says what each stand-in replaced. It is safe for concurrent use.
type Map struct {
	texts    map[string]string    // by label
	places   map[placeKey][]entry // in the order of the output
	blocks   map[string][]entry   // by first line, likewise
	brackets []brackets           // all that were used, the longest first
}

type placeKey struct{ standIn, before string }

// ReadMap reads what an engine wrote to [Config.Map]. The name is for messages.
func ReadMap(r io.Reader, name string) (*Map, error) {
	m := &Map{map[string]string{}, map[placeKey][]entry{}, map[string][]entry{}, []brackets{square}}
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
		if err != nil || !m.add(e) {
			return nil, fmt.Errorf("%s:%d: this is no entry of a map; give the file that redaction wrote", name, line)
		}
	}
}

// add reports whether the entry is well formed.
func (m *Map) add(e entry) bool {
	e.Source, e.Bytes = e.Source+string(e.Bytes), nil
	if e.Block != nil {
		m.blocks[e.Block.FirstLine] = append(m.blocks[e.Block.FirstLine], e)
		return e.Block.Lines > 0
	}
	for start, end := range labels(e.StandIn) {
		label, pair := e.StandIn[start:end], brackets{e.StandIn[:start], e.StandIn[end:]}
		if !slices.Contains(m.brackets, pair) {
			m.brackets = append(m.brackets, pair)
			slices.SortStableFunc(m.brackets, func(a, b brackets) int { return len(b.open+b.close) - len(a.open+a.close) })
		}
		m.texts[label] = cmp.Or(m.texts[label], e.Text)
		key := placeKey{e.StandIn, e.Before}
		m.places[key] = append(m.places[key], e)
		return e.Source != ""
	}
	return false
}

// Restore copies a text with its stand-ins replaced, line by line. One that is
// where redaction put it gets the bytes that were there. Any other gets its
// fullest form, quoted as the syntax needs. It returns how many the map lacks.
func (m *Map) Restore(ctx context.Context, w io.Writer, r io.Reader, syntax Syntax) (unknown int, err error) {
	x := restoration{Map: m, syntax: syntax, next: map[placeKey]int{}, input: bufio.NewReader(r)}
	for x.readAhead(1) && ctx.Err() == nil {
		if !x.restoreBlock() {
			x.restoreLine(x.lines[0])
			x.lines = x.lines[1:]
		}
		if x.input.Buffered() == 0 || len(x.out) > ownBytes {
			if _, err := w.Write(x.out); err != nil {
				return x.unknown, err
			}
			x.out = x.out[:0]
		}
	}
	if errors.Is(x.readErr, io.EOF) {
		x.readErr = nil
	}
	return x.unknown, cmp.Or(x.readErr, ctx.Err())
}

// A restoration is the state of one call of Restore.
type restoration struct {
	*Map
	syntax  Syntax
	input   *bufio.Reader
	lines   []string // that have been read, but not restored
	readErr error
	next    map[placeKey]int // the entry that is due
	unknown int
	out     []byte
	cells   cellWriter
}

// readAhead reports whether so many lines could be read.
func (x *restoration) readAhead(count int) bool {
	for len(x.lines) < count && x.readErr == nil {
		var line string
		if line, x.readErr = x.input.ReadString('\n'); line != "" {
			x.lines = append(x.lines, line)
		}
	}
	return len(x.lines) >= count
}

// restoreBlock restores the next lines at once, if they are a block of the map.
func (x *restoration) restoreBlock() bool {
	if len(x.blocks) == 0 {
		return false
	}
	first := checksum(x.lines[0])
	e := x.due(placeKey{before: first}, x.blocks[first], func(e *entry) bool {
		return x.readAhead(e.Block.Lines) && checksum(strings.Join(x.lines[:e.Block.Lines], "")) == e.Block.All
	})
	if e != nil {
		x.out, x.lines = append(x.out, e.Source...), x.lines[e.Block.Lines:]
	}
	return e != nil
}

func (x *restoration) restoreLine(line string) {
	done := 0
	x.cells.beginLine(line, len(x.out))
	for start, end := range labels(line) {
		label, before, after := line[start:end], line[done:start], line[end:]
		if pair, e := x.placed(line, done, start, end); e != nil {
			x.copy(strings.TrimSuffix(before, pair.open))
			x.out, done = append(x.out, e.Source...), end+len(pair.close)
			continue
		}
		text, known := x.texts[label]
		pair := slices.IndexFunc(quotable, func(b brackets) bool { return b.surround(before, after) })
		if text != "" && pair >= 0 {
			x.copy(strings.TrimSuffix(before, quotable[pair].open))
			x.quote(text)
			done = end + len(quotable[pair].close)
		}
		if typ := typeOfLabel(label); !known && typ != label && typ == strings.ToUpper(typ) && square.surround(before, after) {
			x.unknown++
		}
	}
	x.copy(line[done:])
	x.out = x.cells.endCell(x.out)
}

// quotable are the brackets that a reply may put around a label.
var quotable = []brackets{{`\[`, `\]`}, square, {"(", ")"}}

func (b brackets) surround(before, after string) bool {
	return strings.HasSuffix(before, b.open) && strings.HasPrefix(after, b.close)
}

// placed returns the entry of a label, and its brackets, if it is where redaction put it.
func (x *restoration) placed(line string, done, start, end int) (brackets, *entry) {
	for _, pair := range x.brackets {
		if !pair.surround(line[done:start], line[end:]) {
			continue
		}
		from, to := start-len(pair.open), end+len(pair.close)
		key, after := placeKey{line[from:to], contextBefore(line[:from])}, contextAfter(line[to:])
		if e := x.due(key, x.places[key], func(e *entry) bool { return e.After == after || e.Open && strings.HasPrefix(after, e.After) }); e != nil {
			return pair, e
		}
	}
	return brackets{}, nil
}

// due returns the next of a key's entries that fits, or nil.
func (x *restoration) due(key placeKey, entries []entry, fits func(*entry) bool) *entry {
	const maxTries = 1000 // in the document itself the first fits
	for try := range min(len(entries), maxTries) {
		if i := (x.next[key] + try) % len(entries); fits(&entries[i]) {
			x.next[placeKey{strings.Clone(key.standIn), strings.Clone(key.before)}] = i + 1
			return &entries[i]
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
	if x.syntax == CSV {
		x.out = x.cells.appendValue(x.out, value)
	} else {
		x.out = append(x.out, x.syntax.escape(value)...)
	}
}
