package corpus

import (
	"fmt"
	"slices"
	"strings"
)

// A Format is a kind of file. The zero value asks a [Reader] to detect it.
type Format int

// The formats.
const (
	Auto      Format = iota
	Text             // raw text, which has no tokens yet; see [Reader.Rest]
	Lines            // a sentence on each line, with spaces between its words
	CoNLL            // a word on each line, in columns; Universal NER too
	CoNLLU           // the ten columns of Universal Dependencies
	CRFsuite         // a label and attributes on each line
	CSV              // a spreadsheet's export, with commas, semicolons or tabs
	JSONL            // a JSON record on each line, with tokens or character spans
	JSON             // such records in one array, which an object may wrap
	Brat             // spans in an .ann file, and their text in the .txt file beside it
	WordTag          // a sentence on each line, as word/TAG or word_TAG
	CoNLL2012        // the columns of OntoNotes, with entities in brackets
	HTML             // a web page, which has no tokens yet
	Markdown         // Markdown source, which has no tokens yet
	Mail             // one message or an mbox, which has no tokens yet
)

var formatNames = []string{"auto", "text", "lines", "conll", "conllu", "crfsuite", "csv", "jsonl", "json", "brat", "wordtag", "conll2012", "html", "markdown", "mail"}

func (f Format) String() string { return nameOf(f, formatNames) }

// MarshalText returns the format's name.
func (f Format) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText reads a format's name in either case.
func (f *Format) UnmarshalText(name []byte) error {
	return parseName(f, string(name), "format", formatNames)
}

// A Unit is what the offsets in JSON records count.
type Unit int

// The units.
const (
	Runes Unit = iota // code points, as in Python
	Bytes             // of UTF-8, as in Go
	UTF16             // 16-bit units, as in JavaScript and Java
)

var unitNames = []string{"runes", "bytes", "utf16"}

func (u Unit) String() string { return nameOf(u, unitNames) }

// MarshalText returns the unit's name.
func (u Unit) MarshalText() ([]byte, error) { return []byte(u.String()), nil }

// UnmarshalText reads a unit's name in either case.
func (u *Unit) UnmarshalText(name []byte) error {
	return parseName(u, string(name), "unit", unitNames)
}

// Count returns the length of text in this unit.
func (u Unit) Count(text string) int {
	if u == Bytes {
		return len(text)
	}
	n := 0
	for _, r := range text {
		n++
		if u == UTF16 && r > 0xffff { // a surrogate pair
			n++
		}
	}
	return n
}

func nameOf[T ~int](value T, names []string) string {
	if value < 0 || int(value) >= len(names) {
		return fmt.Sprintf("%T(%d)", value, int(value))
	}
	return names[value]
}

func parseName[T ~int](value *T, name, kind string, names []string) error {
	i := slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
	if i < 0 {
		return fmt.Errorf("unknown %s %q; give one of %s", kind, name, strings.Join(names, ", "))
	}
	*value = T(i)
	return nil
}
