package features

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/internal/vec"
)

// A cache remembers the distinct tokens of a source, by a random 64-bit hash.
// When it is full, a hand goes round the entries, ages them, and gives up the
// first that is cold.
type cache struct {
	*source
	index     index
	entries   []entry
	fixed     int // the first entries are the places outside the sentence
	hand      int
	pieces    []piece  // [entry·len(kept) + k]: the hash of node kept[k]
	texts     []string // likewise its value, when names are being learnt
	row       []int32  // [origin + t]: the entries of this sentence
	origin    int
	rowPieces []piece // [k·len(row) + origin + t]: their pieces
	values    values
}

type entry struct {
	key      uint64
	firstSet int32 // it has one set for each window
	sentence uint32
	warmth   uint8
}

const (
	maxWarmth = 7
	// minEntries lets every source have a useful cache, whatever the others take.
	minEntries = 1024
)

func (x *Extractor) newCache(s *source) cache {
	c := cache{source: s, values: s.newValues(), origin: x.plan.reach}
	for distance := -c.origin; distance <= c.origin && s.gram == nil; distance++ {
		if distance != 0 {
			s.evaluateOutside(c.values, x.plan.templates.dialect, distance)
			x.hashValues(&c)
			x.define(&c, x.newEntry(&c))
			c.fixed++
		}
	}
	return c
}

// lookUpTokens fills the row with the entries for the tokens and the places around them.
func (x *Extractor) lookUpTokens(c *cache, tokens []string) error {
	x.keys = vec.Resize(x.keys, len(tokens))
	for t, token := range tokens {
		x.keys[t] = maphash.String(x.seed, token)
	}
	c.row = c.row[:0]
	for e := range c.origin {
		c.row = append(c.row, int32(e))
	}
	err := x.lookUp(c, func(t int) error {
		token := tokens[t]
		if x.options.Learn {
			token = strings.Clone(token) // lest its texts keep a whole document alive
		}
		err := c.evaluate(c.values, x.plan.normalise(token))
		x.hashValues(c)
		return err
	})
	for e := c.origin; e < c.fixed; e++ {
		c.row = append(c.row, int32(e))
	}
	if err == nil {
		c.gatherPieces()
	}
	return err
}

func (c *cache) gatherPieces() {
	kept := len(c.kept)
	c.rowPieces = vec.Resize(c.rowPieces, kept*len(c.row))
	for k := range kept {
		out, pieces := c.keptRow(k), c.pieces
		for t, e := range c.row {
			out[t] = pieces[int(e)*kept+k]
		}
	}
}

// keptRow returns the pieces of node kept[k] all along the row.
func (c *cache) keptRow(k int) []piece { return c.rowPieces[k*len(c.row):][:len(c.row)] }

// lookUp appends to the row an entry for each of x.keys. For a new key,
// evaluate must set the values and their pieces.
func (x *Extractor) lookUp(c *cache, evaluate func(t int) error) error {
	first := len(c.row)
	c.row = slices.Grow(c.row, len(x.keys))[:first+len(x.keys)]
	row, inUse := c.row[first:], 0
	c.index.ids(row, x.keys)
	vec.Prefetch(c.entries, row, 1)
	vec.Prefetch(c.pieces, row, len(c.kept))
	vec.Prefetch(c.pieces[min(len(c.pieces), max(len(c.kept)-1, 0)):], row, len(c.kept)) // the last may be in the next cache line
	for _, e := range row {
		if e >= 0 {
			c.entries[e].warmth, c.entries[e].sentence = min(c.entries[e].warmth+1, maxWarmth), x.sentence
			inUse++
		}
	}
	for t, key := range x.keys {
		if row[t] >= 0 {
			continue
		}
		e := int(c.index.id(key)) // it may have come earlier in this sentence
		if e < 0 {
			if err := evaluate(t); err != nil {
				return &ValueError{t, err}
			}
			if e = x.reuseEntry(c, inUse); e < 0 {
				e = x.newEntry(c)
			}
			c.entries[e].key, c.entries[e].sentence = key, x.sentence
			inUse++
			c.index.add(key, e)
			x.define(c, e)
		}
		row[t] = int32(e)
	}
	return nil
}

// listSets puts in sets[t·stride + w] what window w makes at each of the n tokens just looked up.
func (c *cache) listSets(sets []int32, stride, n int) {
	entries := c.entries
	for w, window := range c.windows {
		for t, e := range c.row[c.origin+window.offset:][:n] {
			sets[t*stride+w] = entries[e].firstSet + int32(w)
		}
	}
}

// reuseEntry forgets a cold token and returns its entry. It returns −1 if there
// is room for more, or if this sentence needs all the entries.
func (x *Extractor) reuseEntry(c *cache, inUse int) int {
	size, limit := len(c.entries)-c.fixed, x.options.MaxSets
	if limit <= 0 || size < minEntries || x.sets < limit && size < limit || inUse >= size {
		return -1
	}
	for {
		if c.hand++; c.hand >= size {
			c.hand = 0
		}
		switch old := &c.entries[c.fixed+c.hand]; {
		case old.warmth > 0:
			old.warmth--
		case old.sentence != x.sentence:
			c.index.remove(old.key)
			return c.fixed + c.hand
		}
	}
}

func (x *Extractor) newEntry(c *cache) int {
	c.entries = append(c.entries, entry{firstSet: int32(x.sets)})
	c.index.reserve(len(c.entries))
	x.sets += len(c.windows)
	c.pieces = append(c.pieces, make([]piece, len(c.kept))...)
	if x.options.Learn {
		c.texts = append(c.texts, make([]string, len(c.kept))...)
	}
	return len(c.entries) - 1
}
