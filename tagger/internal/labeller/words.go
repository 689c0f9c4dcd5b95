package labeller

import (
	"slices"
	"strconv"
	"sync"

	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/polyhash"
	"github.com/chaintag/chaintag/internal/vec"
)

// words is the entries that all goroutines share for one source.
type words struct {
	prepare sync.Once
	cache   cache
	outside []*entry // for the places around a sentence, from left to right
}

// batchSize is how many new words go through each step together, so that their
// reads of memory overlap.
const batchSize = 32

// A describer makes the entries of words. It is a [Scorer]'s working memory.
type describer struct {
	*Model
	values  [][batchSize]string // by node
	digests [][batchSize]polyhash.Digest
	numbers [][batchSize][]float32
	keys    []uint64
	places  []uint32
	missing []int32
	runs    vec.Runs
}

// lookUp sets entries[id] for each word of a column.
func (d *describer) lookUp(entries []*entry, s *source, column *extract.Column) error {
	s.prepare.Do(func() { d.prepare(s, column) })
	d.places = vec.Resize(d.places, len(column.Keys))
	for id, key := range column.Keys {
		d.places[id] = uint32(s.cache.setOf(key))
	}
	vec.Prefetch(s.cache, d.places, 1)
	for id, key := range column.Keys {
		entries[id] = s.cache.find(key)
	}
	d.missing = d.missing[:0]
	for id, key := range column.Keys {
		if e := entries[id]; e == nil || e.key != key {
			d.missing = append(d.missing, int32(id))
		}
	}
	for ids := range slices.Chunk(d.missing, batchSize) {
		if err := d.evaluate(s, column, ids); err != nil {
			return err
		}
		d.findPostings(s, len(ids))
		for i, id := range ids {
			entries[id] = d.newEntry(s, i, column.Keys[id])
			s.cache.add(entries[id])
		}
	}
	return nil
}

func (d *describer) prepare(s *source, column *extract.Column) {
	room := maxCachedWords
	if column.IsClosed() {
		room = ways * len(column.Words)
	}
	s.cache = newCache(room, s.size())
	d.makeRoom(s)
	for distance := -d.program.Reach; distance <= d.program.Reach; distance++ {
		if distance == 0 {
			continue
		}
		for node := range s.Nodes {
			d.values[node][0], d.numbers[node][0] = d.program.OutsideValue(s.Source, node, distance), nil
		}
		d.findPostings(s, 1)
		s.outside = append(s.outside, d.newEntry(s, 0, 0))
	}
}

func (d *describer) makeRoom(s *source) {
	n := len(s.Nodes)
	d.values, d.digests, d.numbers = vec.Resize(d.values, n), vec.Resize(d.digests, n), vec.Resize(d.numbers, n)
}

// evaluate sets the value of every node for a batch of a column's words.
func (d *describer) evaluate(s *source, column *extract.Column, ids []int32) (err error) {
	d.makeRoom(s)
	for i, id := range ids {
		d.values[0][i] = d.program.Normalise(column.Words[id])
	}
	for node := 1; node < len(s.Nodes); node++ {
		n := &s.Nodes[node]
		arguments, values := d.values[n.Argument][:len(ids)], &d.values[node]
		if n.Numbers == nil {
			for i, argument := range arguments {
				values[i] = n.String(argument)
			}
			continue
		}
		for i, argument := range arguments {
			if d.numbers[node][i], err = n.Numbers(argument); err != nil {
				return &extract.ValueError{Token: slices.Index(column.IDs, ids[i]), Err: err}
			}
		}
	}
	return nil
}

// findPostings sets places[f·n + i] to what family f has for word i of the n in a batch.
func (d *describer) findPostings(s *source, n int) {
	for _, node := range s.hashed {
		digests := &d.digests[node]
		for i, value := range d.values[node][:n] {
			digests[i] = polyhash.Of(value)
		}
	}
	d.keys = vec.Resize(d.keys, n*len(s.families))
	for f, family := range s.families {
		keys := d.keys[f*n:][:n]
		for i := range keys {
			keys[i] = family.salt
		}
		for term, x := range family.rule.Terms {
			literal := family.literals[term]
			for i, value := range d.digests[x.Node][:n] {
				keys[i] = literal.After(value.After(keys[i]))
			}
		}
	}
	d.places = vec.Resize(d.places, len(d.keys))
	d.index.GetAll(d.places, d.keys)
	vec.Prefetch(d.postings, d.places, 1)
}

// newEntry returns the entry for word i of the batch.
func (d *describer) newEntry(s *source, i int, key uint64) *entry {
	e := s.newEntry(key)
	for k, node := range s.kept {
		s.digests(e)[k] = d.digests[node][i]
	}
	for k, source := range s.markers {
		marker := d.sources[source].Marker
		s.notes(e)[k] = marker.Note(d.values[marker.Node][i])
	}
	row, n := s.row(e), len(d.places)/max(len(s.families), 1)
	d.runs.Reset(row)
	for f, family := range s.families {
		if posting := d.places[f*n+i]; posting != 0 {
			d.postings.add(row, &d.runs, (s.high-family.high)*d.stride, posting)
			e.hasWeights = true
		}
	}
	d.runs.Flush()
	for _, family := range s.reals {
		for place, number := range d.numbers[family.rule.Terms[0].Node][i] {
			posting := d.index.Get(polyhash.Of(strconv.Itoa(place)).After(family.salt))
			d.postings.addScaled(row, (s.high-family.high)*d.stride, posting, number)
			e.hasWeights = true
		}
	}
	return e
}
