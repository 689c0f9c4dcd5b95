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
}

// A context ends at one of contextEnds, which include all that may end a field
// or a stand-in. So it is the same whether it is taken from a field or from the file.
const contextBytes, contextEnds = 16, "\"\t\r\n,;:|[]()"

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
	var all []piece
	addLiterals := func(from, to int) {
		for start, end := range e.labelsIn(source[from:max(from, to)]) {
			if start, end = from+start, from+end; start <= s.end {
				closed := end + indexAny(source[end:], "])") + 1
				all = append(all, piece{start - 1, closed, &find{label: source[start:end]}, brackets{source[start-1 : start], source[end:closed]}})
			}
		}
	}
	for _, p := range pieces {
		addLiterals(s.start, p.start)
		all, s.start = append(all, p), p.end
	}
	const longestStandIn = 64 // one may cross the end
	addLiterals(s.start, min(len(source), s.end+longestStandIn))

	previous := piece{end: s.plain}
	for i, p := range all {
		next := piece{start: max(p.end, s.end)}
		if i+1 < len(all) {
			next = all[i+1]
		}
		en := entry{StandIn: p.standIn(), Text: p.fullest, Source: source[p.start:p.end]}
		en.Before = contextBefore(previous.close + source[max(previous.end, p.start-contextBytes):p.start])
		en.After = contextAfter(source[p.end:min(next.start, p.end+contextBytes)] + next.open)
		en.Open = !s.isLast && next.find == nil && next.start-p.end < contextBytes
		if !utf8.ValidString(en.Source) {
			en.Source, en.Bytes = "", []byte(en.Source)
		}
		entries, previous = append(entries, en), p
	}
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
