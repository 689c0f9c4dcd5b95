package redact

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"iter"
	"maps"
	"strings"
	"sync"
	"unicode"

	"github.com/chaintag/chaintag/tagger/internal/chars"
	"github.com/chaintag/chaintag/tagger/internal/names"
)

// A ledger is what an engine keeps from one document to the next.
type ledger struct {
	mutex   sync.Mutex
	hidden  map[string]int // by type
	removed int
	numbers map[digest]int
	last    map[string]int  // by type, the last number given
	taken   map[string]bool // the labels that the input itself has
}

// A digest stands for a value, so that none stays in memory.
type digest [16]byte

const hashBytes = 6

// tellsApart reports whether different things of one type get different stand-ins.
func (c *Config) tellsApart() bool { return c.Numbered || c.Key != nil }

// chooseLabel sets the label of a find, and counts it.
func (e *Engine) chooseLabel(f *find, index *names.Index) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.hidden[f.typ]++
	if !e.tellsApart() {
		f.label = f.typ
		return
	}
	fullest, key := identify(f.typ, f.text, index)
	mac := hmac.New(sha256.New, e.Key)
	mac.Write([]byte(f.typ + "\x00" + key))
	sum := digest(mac.Sum(nil))
	if f.fullest = chars.SingleSpaced(fullest); f.typ == secret {
		f.fullest = fullest
	}
	if e.Key != nil {
		f.label = fmt.Sprintf("%s_%x", f.typ, sum[:hashBytes])
		return
	}
	for e.numbers[sum] == 0 || e.taken[f.label] {
		e.last[f.typ]++
		e.numbers[sum], f.label = e.last[f.typ], numbered(f.typ, e.last[f.typ])
	}
	f.label = numbered(f.typ, e.numbers[sum])
}

func numbered(typ string, n int) string { return fmt.Sprintf("%s_%d", typ, n) }

// identify returns the fullest form of a value, and a key that all its forms share.
func identify(typ, text string, index *names.Index) (fullest, key string) {
	switch typ {
	case secret, url:
		return text, text
	case email, user:
		return text, strings.ToLower(strings.TrimPrefix(text, "@"))
	case phone, card, iban, id:
		return text, strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !isWordRune(r) }), "")
	case person, company, place, address:
		fullest = index.Fullest(typ, text)
		return fullest, names.Key(typ, fullest)
	}
	return text, strings.ToLower(chars.SingleSpaced(text))
}

// reserve keeps the numbers that a source has already from being given out.
func (e *Engine) reserve(source string) {
	if !e.Numbered {
		return
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	for start, end := range e.labelsIn(source) {
		e.taken[strings.Clone(source[start:end])] = true
	}
}

// labelsIn yields the ranges of the labels in a text that are of a known type.
func (e *Engine) labelsIn(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start, end := range labels(text) {
			if _, known := e.Hides[typeOfLabel(text[start:end])]; known && !yield(start, end) {
				return
			}
		}
	}
}

// typeOfLabel returns a label without its number or hash, if it has one.
func typeOfLabel(label string) string {
	if i := strings.LastIndexByte(label, '_'); i > 0 && isSerial(label[i+1:]) {
		return label[:i]
	}
	return label
}

// isSerial reports whether a text is a hash, or a number too short to be personal.
func isSerial(text string) bool {
	return text != "" && (len(text) < 7 && countDigits(text) == len(text) || len(text) == 2*hashBytes && strings.Trim(text, "0123456789abcdef") == "")
}

// labels yields the ranges of a text that are in brackets and have the shape of a label.
func labels(text string) iter.Seq2[int, int] {
	inLabel := func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-./:", r)
	}
	return func(yield func(start, end int) bool) {
		for end := 0; ; {
			start := end + indexAny(text[end:], "[(") + 1
			if start > len(text) {
				return
			}
			end = start + len(prefixOf(text[start:], inLabel))
			closer := chars.First(strings.TrimLeft(text[end:], `\`))
			if start < end && (closer == ']' || closer == ')') && !yield(start, end) {
				return
			}
		}
	}
}

// Removed counts a part of a document that could not be read.
func (e *Engine) Removed() {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.removed++
}

// Counts returns how many things have been hidden, by type, and how many parts removed.
func (e *Engine) Counts() (hidden map[string]int, removed int) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return maps.Clone(e.hidden), e.removed
}
