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

	Sets    []Hit // At is a token, and ID a set
	Singles []Hit // further attributes that speak of token At's label
	Pairs   []Hit // attributes that speak of its label and the one before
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
	sentence   uint32 // counts them

	out        Extraction
	keys       []uint64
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
			x.caches = append(x.caches, x.newCache(s))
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
	for i := range x.caches {
		out.Sets = x.caches[i].appendSets(out.Sets, n)
	}
	out.Singles, out.Pairs = x.spanAll(out.Singles, false, n), x.spanAll(out.Pairs, true, n)
	return out, nil
}

// resolve gives each hit the ID of its key, and drops those that have none.
func (x *Extractor) resolve(hits []Hit, keys []uint64) []Hit {
	kept := 0
	for i, key := range keys {
		if i%warmKeys == 0 {
			x.dictionary.warm(keys[i:min(i+warmKeys, len(keys))])
		}
		id := x.dictionary.id(key)
		hits[kept] = Hit{At: hits[i].At, ID: id, Value: hits[i].Value}
		kept += int(^uint32(id) >> 31) // by 1 unless id is negative, without a branch
	}
	return hits[:kept]
}

// spanAll runs the spanning rules of one kind over a sentence.
func (x *Extractor) spanAll(hits []Hit, pair bool, n int) []Hit {
	most := n * len(x.plan.spanning)
	hits, x.keys = vec.Resize(hits, most), vec.Resize(x.keys, most)
	count := 0
	for _, r := range x.plan.spanning {
		if r.pair != pair {
			continue
		}
		keys, skipsEmpty := x.keys[count:][:n], x.plan.skipsEmpty(r)
		if x.span(keys, r); x.options.Learn {
			x.dictionary.warm(keys)
		}
		for t, key := range keys {
			if pair && t == 0 || skipsEmpty && key == r.pieces[0].hash {
				continue
			}
			if x.options.Learn {
				x.learn(key, r, func(i int) string {
					c := &x.caches[r.reads[i].source]
					return c.texts[int(c.row[x.plan.reach+r.terms[i].position(t, n)])*len(c.kept)+r.reads[i].kept]
				})
			}
			hits[count], x.keys[count] = Hit{At: int32(t), Value: 1}, key
			count++
		}
	}
	return x.resolve(hits, x.keys[:count])
}

// span sets the key of a rule's attribute at each token.
func (x *Extractor) span(keys []uint64, r *rule) {
	for t := range keys {
		keys[t] = r.pieces[0].hash
	}
	for i, read := range r.reads {
		c, term, literal := &x.caches[read.source], r.terms[i], r.pieces[i+1]
		first := term.position(0, len(keys))
		at, step := x.plan.reach+first, term.position(1, len(keys))-first
		row, pieces, stride := c.row, c.pieces, len(c.kept)
		for t, key := range keys {
			keys[t] = literal.after(pieces[int(row[at+t*step])*stride+read.kept].after(key))
		}
	}
}

// learn makes sure that the dictionary has a rule's attribute.
func (x *Extractor) learn(key uint64, r *rule, value func(term int) string) {
	if x.dictionary.id(key) < 0 {
		x.name = r.appendName(x.name[:0], value)
		x.dictionary.insert(key, x.name)
	}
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
