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
	brackets []brackets           // all that were used, the longest first
}

type placeKey struct{ standIn, before string }

// ReadMap reads what an engine wrote to [Config.Map]. The name is for messages.
func ReadMap(r io.Reader, name string) (*Map, error) {
	m := &Map{map[string]string{}, map[placeKey][]entry{}, []brackets{square}}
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
	e.Source += string(e.Bytes)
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
		if e := x.entryAt(placeKey{line[from:to], contextBefore(line[:from])}, contextAfter(line[to:])); e != nil {
			return pair, e
		}
	}
	return brackets{}, nil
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
	if x.syntax == CSV {
		x.out = x.cells.appendValue(x.out, value)
	} else {
		x.out = append(x.out, x.syntax.escape(value)...)
	}
}
