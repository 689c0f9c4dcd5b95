package redact

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"
)

// An entry is a line of a map: one place at which the output has a stand-in.
// One stand-in may replace different bytes at each, so the text around it tells
// the places apart, and tells the document from a reply that quotes it.
type entry struct {
	StandIn string `json:"stand_in"`
	// Text is what it stands for. It is empty if the input had the stand-in itself.
	Text string `json:"text,omitempty"`
	// Source is what it replaced. Bytes has that instead if it is not UTF-8.
	Source string `json:"source,omitempty"`
	Bytes  []byte `json:"bytes,omitempty"`
	// Before and After are the output around it; see contextBefore.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Open says that After may go on.
	Open bool `json:"open,omitempty"`
	// Bare says that the source is a number of JSON, so the quotes are not its own.
	Bare bool `json:"bare,omitempty"`
}

// A context ends at one of contextEnds, which include all that may end a field
// or a stand-in. So it is the same whether it is taken from a field or from the file.
const contextBytes, contextEnds = 16, "\"\t\r\n,;:|[]"

// contextBefore returns the end of a text. It keeps the quote that opens a
// field, so that the escapes within one are not put into plain text.
func contextBefore(text string) string {
	text = text[max(0, len(text)-contextBytes):]
	if i := strings.LastIndexAny(text, contextEnds); i >= 0 && text[i] == '"' {
		text = text[i:]
	} else {
		text = text[i+1:]
	}
	return strings.Trim(strings.ToValidUTF8(text, ""), " \ufeff")
}

// contextAfter is like contextBefore for the start of a text.
func contextAfter(text string) string {
	text = text[:min(len(text), contextBytes)]
	end := indexAny(text, contextEnds)
	if strings.HasPrefix(text[end:], `"`) {
		end++
	}
	return strings.Trim(strings.ToValidUTF8(text[:end], ""), " ")
}

// A stretch is the range of a source that is being written.
type stretch struct {
	plain      int // from where on the output before it equals the source
	start, end int
	isLast     bool // nothing follows it
}

// appendEntries appends those of a stretch: of its pieces, and of the stand-ins between them.
func (e *Engine) appendEntries(entries []entry, source string, s stretch, pieces []piece) []entry {
	add := func(start, end, next int, f *find) {
		en := entry{StandIn: f.standIn, Text: f.fullest, Source: source[start:end]}
		en.Before, en.After = contextBefore(source[s.plain:start]), contextAfter(source[end:max(end, next)])
		en.Open = !s.isLast && next == s.end && next-end < contextBytes
		if !utf8.ValidString(en.Source) {
			en.Source, en.Bytes = "", []byte(en.Source)
		}
		entries, s.plain = append(entries, en), end
	}
	addLiterals := func(from, to, next int) {
		for start, end := range e.standInsIn(source[from:max(from, min(len(source), to))]) {
			if from+start < s.end {
				add(from+start, from+end, next, &find{standIn: source[from+start : from+end]})
			}
		}
	}
	for i, p := range pieces {
		addLiterals(s.start, p.start, p.start)
		next := s.end
		if i+1 < len(pieces) {
			next = pieces[i+1].start
		}
		add(p.start, p.end, next, p.find)
		s.start = p.end
	}
	const longestStandIn = 64 // one may cross the end
	addLiterals(s.start, s.end+longestStandIn, s.end)
	return entries
}

// record writes entries to the map, in one call.
func (e *Engine) record(entries []entry) error {
	if len(entries) == 0 {
		return nil
	}
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for i := range entries {
		if err := encoder.Encode(&entries[i]); err != nil {
			return err
		}
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if _, err := e.Map.Write(lines.Bytes()); err != nil {
		return fmt.Errorf("writing the map: %w", err)
	}
	return nil
}
