package redact

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/chaintag/chaintag/tagger/internal/chars"
)

// An entry is a line of a map: one place at which the output has a stand-in.
// One stand-in may replace different bytes at each, so the text around it tells
// the places apart, and tells the document from a reply that quotes it.
type entry struct {
	StandIn string `json:"stand_in,omitempty"`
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
	// Block is set in place of StandIn if Source is a whole document that was encoded again.
	Block *block `json:"block,omitempty"`
}

// A block describes some whole lines of output.
type block struct {
	FirstLine string `json:"first_line"` // as a checksum
	All       string `json:"all"`        // likewise
	Lines     int    `json:"lines"`
}

func checksum(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:len(digest{})])
}

func (e *entry) setSource(source string) {
	if utf8.ValidString(source) {
		e.Source = source
	} else {
		e.Bytes = []byte(source)
	}
}

// Rewrote puts in the map a document whose output is more than its edits.
func (e *Engine) Rewrote(original, redacted string) error {
	if e.Map == nil || original == redacted || redacted == "" {
		return nil
	}
	lines := slices.Collect(strings.Lines(redacted))
	en := entry{Block: &block{checksum(lines[0]), checksum(redacted), len(lines)}}
	en.setSource(original)
	return e.record([]entry{en})
}

// A context ends at one of contextEnds, which include all that may end a field
// or a stand-in. So it is the same whether it is taken from a field or from the file.
const (
	contextBytes = 16
	fieldEnds    = "\t\r\n,;:|"
	contextEnds  = fieldEnds + `"[](){}`
)

// contextBefore returns the end of a text. It keeps a quote, and tells one that opens
// a field from one in prose, so that a field's escapes are not put into a reply.
func contextBefore(text string) string {
	text = text[max(0, len(text)-contextBytes):]
	start := strings.LastIndexAny(text, contextEnds) + 1
	context := strings.Trim(strings.ToValidUTF8(text[start:], ""), " \ufeff")
	if outside, isQuoted := strings.CutSuffix(text[:start], `"`); isQuoted {
		outside = strings.TrimRight(outside, " \ufeff")
		if outside == "" || strings.ContainsRune(fieldEnds+"[{", chars.Last(outside)) {
			return `"` + context
		}
		return `…"` + context
	}
	return context
}

// contextAfter is like contextBefore for the start of a text.
func contextAfter(text string) string {
	text = text[:min(len(text), contextBytes)]
	end := indexAny(text, contextEnds)
	context := strings.Trim(strings.ToValidUTF8(text[:end], ""), " ")
	if outside, isQuoted := strings.CutPrefix(text[end:], `"`); isQuoted {
		outside = strings.TrimLeft(outside, " ")
		if outside == "" || strings.ContainsRune(fieldEnds+"]}", chars.First(outside)) {
			return context + `"`
		}
		return context + `"…`
	}
	return context
}

// A stretch is the range of a source that is being written.
type stretch struct {
	plain      int // from where on the output before it equals the source
	start, end int
	isLast     bool // nothing follows it
}

func allOf(source string) stretch { return stretch{end: len(source), isLast: true} }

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
		en := entry{StandIn: p.standIn(), Text: p.fullest}
		en.setSource(source[p.start:p.end])
		en.Before = contextBefore(previous.close + source[max(previous.end, p.start-contextBytes):p.start])
		en.After = contextAfter(source[p.end:min(next.start, p.end+contextBytes)] + next.open)
		en.Open = !s.isLast && next.find == nil && next.start-p.end < contextBytes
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
