package features

import "strings"

// A cache remembers the distinct tokens of a source. When it is full, a hand
// goes round the entries, ages them, and gives up the first that is cold.
type cache struct {
	*source
	index   map[string]int32
	entries []entry
	fixed   int // the first entries are the places outside the sentence
	hand    int
	pieces  []piece  // [entry·len(kept) + k]: the hash of node kept[k]
	texts   []string // likewise its value, when names are being learnt
	row     []int32  // [reach + t]: the entries of this sentence
	values  values
}

type entry struct {
	token    string
	firstSet int32 // it has one set for each window
	sentence uint32
	warmth   uint8
}

const (
	maxWarmth = 7
	maxToken  = 100 // bytes; longer tokens are not remembered
	// minEntries lets every source have a useful cache, whatever the others take.
	minEntries = 1024
)

// lookUp fills the row with the entries for the tokens and the places around them.
func (x *Extractor) lookUp(c *cache, tokens []string) error {
	c.row = c.row[:0]
	for e := range c.fixed / 2 {
		c.row = append(c.row, int32(e))
	}
	for t, token := range tokens {
		e, known := c.index[token]
		if !known {
			var err error
			if e, err = x.admit(c, token); err != nil {
				return &ValueError{t, err}
			}
		} else if c.entries[e].warmth < maxWarmth {
			c.entries[e].warmth++
		}
		c.entries[e].sentence = x.sentence
		c.row = append(c.row, e)
	}
	for e := c.fixed / 2; e < c.fixed; e++ {
		c.row = append(c.row, int32(e))
	}
	return nil
}

func (x *Extractor) admit(c *cache, token string) (int32, error) {
	token = strings.Clone(token) // lest it keep a whole document alive
	if err := c.evaluate(c.values, x.plan.normalise(token)); err != nil {
		return 0, err
	}
	e := x.reuseEntry(c)
	if e < 0 {
		e = x.newEntry(c)
	}
	if len(token) <= maxToken {
		c.entries[e].token, c.index[token] = token, int32(e)
	}
	x.define(c, e)
	return int32(e), nil
}

// reuseEntry forgets a cold token and returns its entry. It returns −1 if there
// is room for more, or if this sentence needs all the entries.
func (x *Extractor) reuseEntry(c *cache) int {
	size, limit := len(c.entries)-c.fixed, x.options.MaxSets
	if limit <= 0 || size < minEntries || x.sets < limit && size < limit || len(c.row) >= size {
		return -1
	}
	for {
		if c.hand++; c.hand >= size {
			c.hand = 0
		}
		e := c.fixed + c.hand
		switch old := &c.entries[e]; {
		case old.warmth > 0:
			old.warmth--
		case old.sentence != x.sentence:
			if at, ok := c.index[old.token]; ok && int(at) == e {
				delete(c.index, old.token)
			}
			return e
		}
	}
}

func (x *Extractor) newEntry(c *cache) int {
	c.entries = append(c.entries, entry{firstSet: int32(x.sets)})
	x.sets += len(c.windows)
	c.pieces = append(c.pieces, make([]piece, len(c.kept))...)
	if x.options.Learn {
		c.texts = append(c.texts, make([]string, len(c.kept))...)
	}
	return len(c.entries) - 1
}
