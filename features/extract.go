package features

import (
	"strconv"

	"github.com/chaintag/chaintag/internal/vec"
)

// An Attribute is a number from a [Dictionary], and a value.
type Attribute struct {
	ID    int32
	Value float32
}

// A Hit says that a token has an attribute, or a set of them.
type Hit struct{ Token, ID int32 }

// An Extraction is the attributes of a sentence.
type Extraction struct {
	Sets    []Hit // shared sets, as told to ExtractorOptions.Define
	Singles []Hit // further attributes that speak of one label, of value 1
	Pairs   []Hit // attributes that speak of a pair of labels, of value 1
}

// ExtractorOptions configure an [Extractor].
type ExtractorOptions struct {
	// Define is told what a shared set holds before any token has it. Sets are
	// numbered from 0, and a number is defined anew when its word is forgotten.
	Define func(set int, attributes []Attribute)
	// MaxSets, if positive, is about how many sets to remember. Rare words are
	// forgotten first.
	MaxSets int
	// Learn adds new attributes to the dictionary. Otherwise they are left out.
	Learn bool
}

// An Extractor runs a plan over sentences, and remembers the words that it has
// met. It is not safe for concurrent use.
type Extractor struct {
	plan       *Plan
	dictionary *Dictionary
	options    ExtractorOptions
	caches     []cache // by source
	sets       int
	sentence   uint32 // counts them

	out        Extraction
	keys       []uint64
	pieces     []piece
	attributes []Attribute
	name       []byte
	marks      []string
}

// NewExtractor returns an extractor that numbers attributes by the dictionary.
func (p *Plan) NewExtractor(d *Dictionary, o ExtractorOptions) *Extractor {
	x := &Extractor{plan: p, dictionary: d, options: o, caches: make([]cache, len(p.sources))}
	for i, s := range p.sources {
		c := &x.caches[i]
		*c = cache{source: s, values: s.newValues(), index: map[string]int32{}}
		for distance := -p.reach; distance <= p.reach; distance++ {
			if distance != 0 {
				s.evaluateOutside(c.values, p.templates.dialect, distance)
				x.define(c, x.newEntry(c))
			}
		}
		c.fixed = len(c.entries)
	}
	return x
}

// Extract returns the attributes of n tokens. columns[c][t] is token t in the
// column that [Plan.Columns] names in place c. The result is valid until the
// next call. Errors are of type *[ValueError].
func (x *Extractor) Extract(columns [][]string, n int) (*Extraction, error) {
	x.sentence++
	out, reach := &x.out, x.plan.reach
	out.Sets, out.Singles, out.Pairs = out.Sets[:0], out.Singles[:0], out.Pairs[:0]
	for i := range x.caches {
		c := &x.caches[i]
		if err := x.lookUp(c, c.tokens(columns, &x.marks)[:n]); err != nil {
			return nil, err
		}
		for w, window := range c.windows {
			for t, e := range c.row[reach+window.offset:][:n] {
				out.Sets = append(out.Sets, Hit{int32(t), c.entries[e].firstSet + int32(w)})
			}
		}
	}
	for _, r := range x.plan.spanning {
		if r.pair {
			out.Pairs = x.span(out.Pairs, r, 1, n)
		} else {
			out.Singles = x.span(out.Singles, r, 0, n)
		}
	}
	return out, nil
}

// span appends what a spanning rule makes at the tokens from first to n. All
// the keys come before any look-up, so that the look-ups can overlap.
func (x *Extractor) span(hits []Hit, r *rule, first, n int) []Hit {
	x.keys = vec.Resize(x.keys, n)
	keys, reach := x.keys, x.plan.reach
	for t := range keys {
		keys[t] = r.pieces[0].hash
	}
	for i, read := range r.reads {
		c, term, literal := &x.caches[read.source], r.terms[i], r.pieces[i+1]
		row, pieces, stride := c.row, c.pieces[min(read.kept, len(c.pieces)):], len(c.kept)
		at, step := reach+term.position(0, n), term.position(1, n)-term.position(0, n)
		for t, key := range keys {
			keys[t] = literal.after(pieces[int(row[at+t*step])*stride].after(key))
		}
	}
	skipsEmpty := x.plan.skipsEmpty(r)
	for t := first; t < n; t++ {
		if skipsEmpty && keys[t] == r.pieces[0].hash {
			continue
		}
		id := x.dictionary.id(keys[t])
		if id < 0 && x.options.Learn {
			id = x.learn(keys[t], r, func(i int) string {
				c := &x.caches[r.reads[i].source]
				return c.texts[int(c.row[reach+r.terms[i].position(t, n)])*len(c.kept)+r.reads[i].kept]
			})
		}
		if id >= 0 {
			hits = append(hits, Hit{int32(t), id})
		}
	}
	return hits
}

func (x *Extractor) learn(key uint64, r *rule, value func(term int) string) int32 {
	x.name = r.appendName(x.name[:0], value)
	return int32(x.dictionary.insert(key, x.name))
}

// define fills entry e from the values just evaluated, and reports its sets.
func (x *Extractor) define(c *cache, e int) {
	x.pieces = x.pieces[:0]
	for _, value := range c.values.strings {
		x.pieces = append(x.pieces, hashOf(value))
	}
	for k, node := range c.kept {
		c.pieces[e*len(c.kept)+k] = x.pieces[node]
		if x.options.Learn {
			c.texts[e*len(c.kept)+k] = c.values.strings[node]
		}
	}
	for w, window := range c.windows {
		x.attributes = x.attributes[:0]
		for _, r := range window.rules {
			x.applyLocal(r, c.values)
		}
		x.options.Define(int(c.entries[e].firstSet)+w, x.attributes)
	}
}

func (x *Extractor) applyLocal(r *rule, v values) {
	key := r.pieces[0].hash
	if r.isReal() {
		for d, number := range v.numbers[r.reads[0].node] {
			dimension := strconv.Itoa(d)
			x.addLocal(hashOf(dimension).after(key), number, r, func(int) string { return dimension })
		}
		return
	}
	for i, read := range r.reads {
		key = r.pieces[i+1].after(x.pieces[read.node].after(key))
	}
	if key != r.pieces[0].hash || !x.plan.skipsEmpty(r) {
		x.addLocal(key, 1, r, func(i int) string { return v.strings[r.reads[i].node] })
	}
}

func (x *Extractor) addLocal(key uint64, number float32, r *rule, value func(term int) string) {
	id := x.dictionary.id(key)
	if id < 0 && x.options.Learn {
		id = x.learn(key, r, value)
	}
	if id >= 0 {
		x.attributes = append(x.attributes, Attribute{id, number})
	}
}
