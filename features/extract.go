package features

import (
	"hash/maphash"
	"slices"
	"strconv"

	"github.com/chaintag/chaintag/internal/vec"
)

// A Hit says that something has an attribute, by its number in a [Dictionary].
// It is the same type as crf.Hit.
type Hit = struct {
	At, ID int32
	Value  float32
}

// An Extraction is the attributes of a sentence.
//
// Those that depend on one token alone come as shared sets. A set is defined
// when its word is first met; its number is defined anew once that word has
// been forgotten.
type Extraction struct {
	NewSets []int32 // the sets that are defined now
	Members []Hit   // their attributes, set by set; At is the set

	Sets    []int32 // those of each token in turn; all have equally many
	Singles []Hit   // further attributes that speak of token At's label
	Pairs   []Hit   // attributes that speak of its label and the one before
}

// ExtractorOptions configure an [Extractor].
type ExtractorOptions struct {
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
	seed       maphash.Seed
	sets       int
	windows    int    // of all sources
	sentence   uint32 // counts them

	out        Extraction
	keys       []uint64
	ids        []int32
	memberKeys []uint64 // of out.Members, until they are looked up
	pieces     []piece
	name       []byte
	marks      []string
}

// NewExtractor returns an extractor that numbers attributes by the dictionary.
func (p *Plan) NewExtractor(d *Dictionary, o ExtractorOptions) *Extractor {
	return &Extractor{plan: p, dictionary: d, options: o, seed: maphash.MakeSeed()}
}

// Extract returns the attributes of n tokens. columns[c][t] is token t in the
// column that [Plan.Columns] names in place c. The result is valid until the
// next call. An error is a *[ValueError], and the sets defined before it stand.
func (x *Extractor) Extract(columns [][]string, n int) (out *Extraction, err error) {
	x.sentence++
	out = &x.out
	*out = Extraction{out.NewSets[:0], out.Members[:0], out.Sets[:0], out.Singles[:0], out.Pairs[:0]}
	x.memberKeys = x.memberKeys[:0]
	if x.caches == nil {
		for _, s := range slices.Concat(x.plan.sources, x.plan.grams) {
			x.caches, x.windows = append(x.caches, x.newCache(s)), x.windows+len(s.windows)
		}
	}
	for i := 0; i < len(x.caches) && err == nil; i++ {
		if c := &x.caches[i]; c.gram != nil {
			x.lookUpGrams(c, n)
		} else {
			err = x.lookUpTokens(c, c.tokens(columns, &x.marks)[:n])
		}
	}
	if out.Members = x.resolve(out.Members, x.memberKeys); err != nil {
		return out, err
	}
	out.Sets = vec.Resize(out.Sets, n*x.windows)
	for i, first := 0, 0; i < len(x.caches) && n > 0; i++ {
		x.caches[i].listSets(out.Sets[first:], x.windows, n)
		first += len(x.caches[i].windows)
	}
	x.runSpanning(n)
	return out, nil
}

// found is 1 unless the id is negative. Adding it drops those without a branch.
func found(id int32) int { return int(^uint32(id) >> 31) }

// resolve gives each hit the ID of its key, and drops those that have none.
func (x *Extractor) resolve(hits []Hit, keys []uint64) []Hit {
	x.ids = vec.Resize(x.ids, len(keys))
	x.dictionary.ids(x.ids, keys)
	kept := 0
	for i, id := range x.ids {
		hits[kept] = Hit{At: hits[i].At, ID: id, Value: hits[i].Value}
		kept += found(id)
	}
	return hits[:kept]
}

// runSpanning runs the spanning rules over a sentence.
func (x *Extractor) runSpanning(n int) {
	rules := x.plan.spanning
	x.keys, x.ids = vec.Resize(x.keys, n*len(rules)), vec.Resize(x.ids, n*len(rules))
	for i, r := range rules {
		x.span(x.keys[i*n:][:n], r)
	}
	x.dictionary.ids(x.ids, x.keys)
	for i, r := range rules {
		ids := x.ids[i*n:][:n]
		if r.pair || x.options.Learn || x.plan.skipsEmpty(r) {
			x.review(r, ids, x.keys[i*n:][:n])
		}
		if r.pair {
			x.out.Pairs = appendFound(x.out.Pairs, ids)
		} else {
			x.out.Singles = appendFound(x.out.Singles, ids)
		}
	}
}

// appendFound appends a hit for each token that has an id.
func appendFound(hits []Hit, ids []int32) []Hit {
	kept := len(hits)
	hits = slices.Grow(hits, len(ids))[:kept+len(ids)]
	for t, id := range ids {
		hits[kept] = Hit{At: int32(t), ID: id, Value: 1}
		kept += found(id)
	}
	return hits[:kept]
}

// review drops the ids where the rule makes nothing, and learns those that are missing.
func (x *Extractor) review(r *rule, ids []int32, keys []uint64) {
	n, skipsEmpty := len(keys), x.plan.skipsEmpty(r)
	for t, key := range keys {
		if r.pair && t == 0 || skipsEmpty && key == r.pieces[0].hash {
			ids[t] = -1
		} else if x.options.Learn && ids[t] < 0 {
			ids[t] = x.learn(key, r, func(i int) string {
				c := &x.caches[r.reads[i].source]
				return c.texts[int(c.row[x.plan.reach+r.terms[i].position(t, n)])*len(c.kept)+r.reads[i].kept]
			})
		}
	}
}

// span sets the key of a rule's attribute at each token.
func (x *Extractor) span(keys []uint64, r *rule) {
	for t := range keys {
		keys[t] = r.pieces[0].hash
	}
	for i, read := range r.reads {
		term, literal := r.terms[i], r.pieces[i+1]
		values := x.caches[read.source].keptRow(read.kept)[x.plan.reach+term.position(0, len(keys)):]
		if term.absolute {
			for t, key := range keys {
				keys[t] = literal.after(values[0].after(key))
			}
			continue
		}
		for t, value := range values[:len(keys)] {
			keys[t] = literal.after(value.after(keys[t]))
		}
	}
}

// learn returns the id of a rule's attribute, which it adds if it is new.
func (x *Extractor) learn(key uint64, r *rule, value func(term int) string) int32 {
	if id := x.dictionary.id(key); id >= 0 {
		return id
	}
	x.name = r.appendName(x.name[:0], value)
	return int32(x.dictionary.insert(key, x.name))
}

// hashValues sets the pieces from the values just evaluated.
func (x *Extractor) hashValues(c *cache) {
	x.pieces = x.pieces[:0]
	for _, value := range c.values.strings {
		x.pieces = append(x.pieces, hashOf(value))
	}
}

// define fills entry e from the values and their pieces, and defines its sets.
func (x *Extractor) define(c *cache, e int) {
	for k, node := range c.kept {
		c.pieces[e*len(c.kept)+k] = x.pieces[node]
		if x.options.Learn {
			c.texts[e*len(c.kept)+k] = c.values.strings[node]
		}
	}
	for w, window := range c.windows {
		set := c.entries[e].firstSet + int32(w)
		x.out.NewSets = append(x.out.NewSets, set)
		for _, r := range window.rules {
			x.applyLocal(set, r, &c.values)
		}
	}
}

func (x *Extractor) applyLocal(set int32, r *rule, v *values) {
	add := func(key uint64, number float32, value func(term int) string) {
		if x.options.Learn {
			x.learn(key, r, value)
		}
		x.out.Members, x.memberKeys = append(x.out.Members, Hit{At: set, Value: number}), append(x.memberKeys, key)
	}
	key := r.pieces[0].hash
	if r.isReal() {
		for d, number := range v.numbers[r.reads[0].node] {
			dimension := strconv.Itoa(d)
			add(hashOf(dimension).after(key), number, func(int) string { return dimension })
		}
		return
	}
	for i, read := range r.reads {
		key = r.pieces[i+1].after(x.pieces[read.node].after(key))
	}
	if key != r.pieces[0].hash || !x.plan.skipsEmpty(r) {
		add(key, 1, func(i int) string { return v.strings[r.reads[i].node] })
	}
}
