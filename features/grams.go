package features

import (
	"cmp"
	"math/bits"
	"slices"
)

// Many templates often read one expression at neighbouring tokens, such as the
// unigrams, bigrams and trigrams of a part of speech. A gram source treats each
// run of its values as one token, so those rules become local to it, and one
// look-up serves them all.
type gram struct {
	read  read // of the expression
	width int
}

const (
	maxGramWidth = 3 // longer runs seldom come twice
	minGramRules = 4 // that span tokens; fewer are as quickly run one by one
)

// extent returns the first offset that a rule reads, and over how many tokens.
func (r *rule) extent() (first, width int) {
	byOffset := func(a, b term) int { return a.offset - b.offset }
	first = slices.MinFunc(r.terms, byOffset).offset
	return first, slices.MaxFunc(r.terms, byOffset).offset - first + 1
}

// gramWidth returns the width of a rule that could be local to a gram, or 0.
func (r *rule) gramWidth() int {
	if len(r.terms) == 0 || r.pair || r.isReal() {
		return 0
	}
	for i, x := range r.terms {
		if x.absolute || r.reads[i] != r.reads[0] {
			return 0
		}
	}
	if _, width := r.extent(); width <= maxGramWidth {
		return width
	}
	return 0
}

// gatherGrams makes the gram sources that pay, and returns the other rules.
func (c *compiler) gatherGrams() (others []*rule) {
	groups, spanning := map[read][]*rule{}, map[read]int{}
	for _, r := range c.rules {
		if width := r.gramWidth(); width > 0 {
			groups[r.reads[0]] = append(groups[r.reads[0]], r)
			spanning[r.reads[0]] += min(width-1, 1)
		}
	}
	for _, r := range c.rules {
		if r.gramWidth() == 0 || spanning[r.reads[0]] < minGramRules {
			others = append(others, r)
		} else if group := groups[r.reads[0]]; r == group[0] {
			c.addGram(slices.Clone(group))
		}
	}
	return others
}

// addGram puts each rule, widest first, in a window that covers what it reads.
func (c *compiler) addGram(rules []*rule) {
	slices.SortStableFunc(rules, func(a, b *rule) int { return cmp.Compare(b.gramWidth(), a.gramWidth()) })
	g := &gram{rules[0].reads[0], rules[0].gramWidth()}
	g.read.kept = indexOrAppend(&c.sources[g.read.source].kept, g.read.node)
	s := &source{gram: g, nodes: make([]node, g.width)}
	for _, r := range rules {
		first, width := r.extent()
		offset := min(first, c.reach-g.width+1)
		if i := slices.IndexFunc(s.windows, func(w window) bool { return w.offset <= first && first+width <= w.offset+g.width }); i >= 0 {
			offset = s.windows[i].offset
		}
		local := &rule{template: r.template, pieces: r.pieces}
		for _, x := range r.terms {
			local.reads = append(local.reads, read{node: x.offset - offset})
		}
		s.addLocal(local, offset)
	}
	c.grams = append(c.grams, s)
}

// lookUpGrams fills the row of a gram source, after that of the source it reads.
func (x *Extractor) lookUpGrams(c *cache, n int) {
	base, g := &x.caches[c.gram.read.source], c.gram
	byOffset := func(a, b window) int { return a.offset - b.offset }
	first, last := slices.MinFunc(c.windows, byOffset).offset, slices.MaxFunc(c.windows, byOffset).offset
	row := base.row[base.origin+first:]
	pieces := base.keptRow(g.read.kept)[base.origin+first:]
	x.keys = x.keys[:0]
	for t := range n + last - first {
		key := uint64(0)
		for _, p := range pieces[t:][:g.width] {
			// The rotation keeps "ab","c" apart from "a","bc".
			key = (bits.RotateLeft64(key, 29) + p.hash + 1) * hashBase
		}
		x.keys = append(x.keys, key)
	}
	c.row, c.origin = c.row[:0], -first
	_ = x.lookUp(c, func(t int) error { // it cannot fail
		x.pieces = x.pieces[:0]
		for i := range g.width {
			if x.pieces = append(x.pieces, pieces[t+i]); x.options.Learn {
				c.values.strings[i] = base.texts[int(row[t+i])*len(base.kept)+g.read.kept]
			}
		}
		return nil
	})
}
