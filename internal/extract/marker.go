package extract

import (
	"hash/maphash"

	"github.com/chaintag/chaintag/internal/polyhash"
	"github.com/chaintag/chaintag/internal/vec"
)

// A Marker is a function whose value at a token depends on other tokens, such as
// a gazetteer's. It works in two steps. First it sums up each distinct word of a
// window in 32 bits, its note. From those it gives each token a mark: one of a
// few strings or, if the marker points, another word of the window.
type Marker struct {
	Source, Node int      // what it reads: a node of a column
	Marks        []string // the first is the empty one; nil if it points
	// Note returns what Mark needs to know of a value, which has that polyhash. It is called once for each word.
	Note func(value string, hash uint64) uint32
	// Mark sets each token's place in Marks, or the number of a word plus 1. They start as 0.
	Mark func(marks []int32, in *MarkerInput)
}

// Points reports whether the marker gives words and not marks.
func (m *Marker) Points() bool { return m.Marks == nil }

// UsesDocument reports whether the program may look beyond a sentence, as markers can.
func (p *Program) UsesDocument() bool {
	for _, source := range p.Sources {
		if source.Marker != nil {
			return true
		}
	}
	return p.Agreement > 0 || p.Repeats > 0
}

// NewColumn returns a column for [Marker.Run] to fill.
func (m *Marker) NewColumn() *Column {
	if m.Points() {
		return new(Column)
	}
	return NewClosed(m.Marks)
}

// Run fills the marker's column. The notes are on the words of the column that it reads.
func (m *Marker) Run(c, read *Column, in *MarkerInput) {
	c.IDs, in.IDs = vec.Resize(c.IDs, len(read.IDs)), read.IDs
	clear(c.IDs)
	m.Mark(c.IDs, in)
	if !m.Points() {
		return
	}
	// Give c only the words that are pointed to, after the empty one.
	c.Words, c.Keys = append(c.Words[:0], ""), append(c.Keys[:0], maphash.String(seed, ""))
	places := in.Scratch(len(read.Words) + 1) // in c, by mark
	for t, mark := range c.IDs {
		if mark > 0 && places[mark] == 0 {
			places[mark] = int32(len(c.Words))
			c.Words, c.Keys = append(c.Words, read.Words[mark-1]), append(c.Keys, read.Keys[mark-1])
		}
		c.IDs[t] = places[mark]
	}
}

// A MarkerInput is the input of a [Marker]: a window, with a note on each word.
type MarkerInput struct {
	IDs     []int32           // by token: the number of its word
	Notes   []uint32          // by word
	Digests []polyhash.Digest // by word, of the value that the marker reads
	Ends    []int             // of the sentences

	scratch []int32
	// For phrases: the tokens that may start one, and the bits of their first pairs.
	starts []int32
	pairs  []uint32
}

// Scratch returns n zeros, which hold until it is next called.
func (in *MarkerInput) Scratch(n int) []int32 {
	in.scratch = vec.Resize(in.scratch, n)
	clear(in.scratch)
	return in.scratch
}
