package corpus

import (
	"strings"
	"unicode"
)

// A byteRange is a half-open range of bytes in a text.
type byteRange struct{ start, end int }

func (b byteRange) of(text string) string { return text[b.start:b.end] }

// trim moves the ends of a range in a text past white space.
func (b byteRange) trim(text string) byteRange {
	b.start = b.end - len(strings.TrimLeftFunc(b.of(text), unicode.IsSpace))
	b.end = b.start + len(strings.TrimRightFunc(b.of(text), unicode.IsSpace))
	return b
}

// An extent is a half-open range of offsets as a file gives them, in any [Unit].
type extent struct{ start, end int }

// An offsetTable maps each offset in some unit to bytes, or to -1 inside a character.
type offsetTable []int32

func byteOffsets(text string, unit Unit) offsetTable {
	offsets := make(offsetTable, 0, unit.Count(text)+1)
	for i, r := range text {
		offsets = append(offsets, int32(i))
		for range unit.Count(string(r)) - 1 {
			offsets = append(offsets, -1)
		}
	}
	return append(offsets, int32(len(text)))
}

// toBytes returns the bytes between two offsets, if they hold whole characters.
func (t offsetTable) toBytes(start, end int) (at byteRange, ok bool) {
	if start < 0 || start >= end || end >= len(t) || t[start] < 0 || t[end] < 0 {
		return at, false
	}
	return byteRange{int(t[start]), int(t[end])}, true
}
