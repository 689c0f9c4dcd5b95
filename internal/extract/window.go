package extract

import (
	"hash/maphash"
	"iter"
	"math/bits"

	"github.com/chaintag/chaintag/internal/vec"
)

// A Window is the sentences that are read together: a document, or a part of a
// long one. Its tokens are numbered from 0 all through.
type Window struct {
	Columns []*Column // as Program.Columns names them
	Ends    []int     // of the sentences
}

// Len returns the number of tokens.
func (w Window) Len() int {
	if len(w.Ends) == 0 {
		return 0
	}
	return w.Ends[len(w.Ends)-1]
}

// Sentences yields where each sentence starts and ends.
func Sentences(ends []int) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		start := 0
		for _, end := range ends {
			if !yield(start, end) {
				return
			}
			start = end
		}
	}
}

// A Column holds a string for each token, with each distinct one, a word, just
// once. Whatever depends on a word alone is then done once for the window, and
// its text is hashed once for all models.
type Column struct {
	IDs   []int32  // by token: its place in Words
	Words []string // in order of first appearance
	Keys  []uint64 // their hashes, which hold for the life of the process

	closed bool
	// slots is an open-addressing index of Keys, with ids plus 1. It is emptied for
	// each window, and takes 4 bytes a slot where a HashIndex takes 12.
	slots []int32
}

var seed = maphash.MakeSeed()

// Reset empties the column, and makes room for so many tokens.
func (c *Column) Reset(tokens int) {
	c.IDs, c.Words, c.Keys = vec.Resize(c.IDs, tokens)[:0], c.Words[:0], c.Keys[:0]
	c.slots = vec.Resize(c.slots, 1<<bits.Len(uint(tokens+tokens/4)))
	clear(c.slots)
}

// Add appends a token, for which there must be room.
func (c *Column) Add(token string) {
	key, mask := maphash.String(seed, token), uint64(len(c.slots)-1)
	i := key & mask
	for c.slots[i] != 0 && c.Keys[c.slots[i]-1] != key {
		i = (i + 1) & mask
	}
	if c.slots[i] == 0 {
		c.Words, c.Keys = append(c.Words, token), append(c.Keys, key)
		c.slots[i] = int32(len(c.Words))
	}
	c.IDs = append(c.IDs, c.slots[i]-1)
}

// Set replaces the tokens.
func (c *Column) Set(tokens []string) {
	c.Reset(len(tokens))
	for _, token := range tokens {
		c.Add(token)
	}
}

// NewClosed returns a column whose words are these, in every window. Its user sets the IDs.
func NewClosed(words []string) *Column {
	c := &Column{Words: words, Keys: make([]uint64, len(words)), closed: true}
	for id, word := range words {
		c.Keys[id] = maphash.String(seed, word)
	}
	return c
}

// IsClosed reports whether the words never change.
func (c *Column) IsClosed() bool { return c.closed }
