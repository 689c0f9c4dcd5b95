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
const batchSize = 24

// A describer makes the entries of words. It is a [Scorer]'s working memory.
type describer struct {
	*Model
	batch   []nodeValues // by node
	keys    []uint64
	places  []uint32
	missing []int32
	unseen  []int32
}

// nodeValues is what one node makes of each word of a batch, in the forms that are wanted.
type nodeValues struct {
	strings [batchSize]string
	digests [batchSize]polyhash.Digest
	numbers [batchSize]uint32 // in its range
	reals   [batchSize][]float32
}

// maxScratch bounds, in bytes, the entries that a scorer makes for itself alone.
const maxScratch = 1 << 20

// lookUp sets entries[id] for each word of a column. Most new words never come
// again, so the cache takes one only in its second window. In its first, its
// entry is made in the scratch memory, as far as that has room.
func (d *describer) lookUp(entries []*entry, s *source, column *extract.Column, scratch *[]uint64) error {
	d.batch = vec.Resize(d.batch, len(s.Nodes))
	s.prepare.Do(func() { d.prepare(s, column) })
	d.find(entries, &s.cache, column.Keys)
	// The words that come first are the likeliest to be frequent.
	blockSize := s.blockSize(batchSize)
	excess := max(len(d.unseen)-maxScratch/blockSize*batchSize, 0)
	d.missing, d.unseen = append(d.missing, d.unseen[:excess]...), slices.Delete(d.unseen, 0, excess)
	for ids := range slices.Chunk(d.missing, batchSize) {
		if err := d.describeBatch(entries, ids, s, column, s.cache.allocate(s.blockSize(len(ids)))); err != nil {
			return err
		}
		s.cache.add(ids, column.Keys, entries)
	}
	*scratch = vec.Resize(*scratch, roundUp(len(d.unseen), batchSize)/batchSize*blockSize/8)
	free := *scratch
	for ids := range slices.Chunk(d.unseen, batchSize) {
		clear(free[:s.blockSize(len(ids))/8])
		if err := d.describeBatch(entries, ids, s, column, free); err != nil {
			return err
		}
		free = free[blockSize/8:]
	}
	return nil
}

// find sets the entries that the cache has. It lists the other words as
// missing if they have been met before, and else as unseen.
func (d *describer) find(entries []*entry, c *cache, keys []uint64) {
	slots := *c.slots.Load()
	d.places, d.missing, d.unseen = vec.Resize(d.places, len(keys)), d.missing[:0], d.unseen[:0]
	for id, key := range keys {
		d.places[id] = home(slots, key)
	}
	vec.Prefetch(slots, d.places, 1)
	for id, key := range keys {
		if slot, found := placeOf(slots, key); found {
			entries[id] = slot.entry.Load()
		} else if c.meet(key) {
			d.missing = append(d.missing, int32(id))
		} else {
			d.unseen = append(d.unseen, int32(id))
		}
	}
}

func (d *describer) describeBatch(entries []*entry, ids []int32, s *source, column *extract.Column, block []uint64) error {
	if err := d.evaluate(s, column, ids); err != nil {
		return err
	}
	d.writeEntries(block, s, len(ids))
	for i, id := range ids {
		entries[id] = s.entry(block, i)
	}
	return nil
}

func (d *describer) prepare(s *source, column *extract.Column) {
	room := maxCachedWords
	if column.IsClosed() {
		room = 2 * len(column.Words)
	} else if s.Marker != nil { // it points to few of the words
		room /= 16
	}
	s.cache.start(room, s.recordSize()+4*s.rowLength)
	for k := range 2 * d.program.Reach {
		for node, n := range s.Nodes {
			values := &d.batch[node]
			values.strings[0], values.reals[0] = d.program.OutsideValue(s.Source, node, d.distanceOf(k)), nil
			if n.Range != nil {
				values.numbers[0] = uint32(n.Range.Size + k)
			}
		}
		block := s.cache.allocate(s.blockSize(1))
		d.writeEntries(block, s, 1)
		s.outside = append(s.outside, s.entry(block, 0))
	}
}

// evaluate sets the value of every node for a batch of a column's words.
func (d *describer) evaluate(s *source, column *extract.Column, ids []int32) (err error) {
	for i, id := range ids {
		d.batch[0].strings[i] = d.program.Normalise(column.Words[id])
	}
	for node := range s.Nodes {
		n, values := &s.Nodes[node], &d.batch[node]
		arguments := d.batch[n.Argument].strings[:len(ids)]
		switch {
		case n.Range != nil:
			for i, argument := range arguments {
				values.numbers[i] = uint32(n.Range.Number(argument))
			}
			for i := 0; i < len(ids) && node > 0 && s.spelt[node]; i++ {
				values.strings[i] = n.Range.Value(int(values.numbers[i]))
			}
		case n.Strings != nil:
			n.Strings(values.strings[:len(ids)], arguments)
		case n.String != nil:
			for i, argument := range arguments {
				values.strings[i] = n.String(argument)
			}
		case n.Reals != nil:
			for i, argument := range arguments {
				values.reals[i], err = n.Reals(argument)
				if err != nil {
					return &extract.ValueError{Token: slices.Index(column.IDs, ids[i]), Err: err}
				}
			}
		}
	}
	return nil
}

// writeEntries fills a block of zeros with those of the n words of the batch.
func (d *describer) writeEntries(block []uint64, s *source, n int) {
	d.findPostings(s, n)
	for i := range n {
		e := s.entry(block, i)
		for k, node := range s.keptDigests {
			s.digests(e)[k] = d.batch[node].digests[i]
		}
		numbers := s.numbers(e)
		for k, node := range s.keptNumbers {
			numbers[k] = d.batch[node].numbers[i]
		}
		for k, source := range s.markers {
			marker := d.sources[source].Marker
			numbers[len(s.keptNumbers)+k] = marker.Note(d.batch[marker.Node].strings[i])
		}
		if d.hasWeights(s, i, n) {
			e.row = s.rowOffset(i, n)
		}
	}
	d.sumRows(s, s.rows(block, n), n)
}

// findPostings sets places[f·n + i] to what family f has for word i of the n in a batch.
func (d *describer) findPostings(s *source, n int) {
	for _, node := range s.hashed {
		values := &d.batch[node]
		for i, value := range values.strings[:n] {
			values.digests[i] = polyhash.Of(value)
		}
	}
	d.keys, d.places = d.keys[:0], vec.Resize(d.places, n*len(s.families))
	for f, family := range s.families {
		if family.grid == nil {
			d.appendKeys(family, n)
			continue
		}
		cells := d.places[f*n:][:n]
		clear(cells)
		for term, x := range family.rule.Terms {
			for i, number := range d.batch[x.Node].numbers[:n] {
				cells[i] = cells[i]*family.grid.radices[term] + number
			}
		}
		d.readGrid(family, cells)
	}
	d.index.GetAll(d.places, d.keys)
	vec.Prefetch(d.postings, d.places, 1)
}

func (d *describer) appendKeys(f *family, n int) {
	keys := d.newKeys(f, n)
	for term, x := range f.rule.Terms {
		literal := f.literals[term]
		for i, value := range d.batch[x.Node].digests[:n] {
			keys[i] = literal.After(value.After(keys[i]))
		}
	}
}

// newKeys appends n keys of a family, as yet without terms, and returns them.
func (d *describer) newKeys(f *family, n int) []uint64 {
	first := len(d.keys)
	d.keys = slices.Grow(d.keys, n)[:first+n]
	keys := d.keys[first:]
	for i := range keys {
		keys[i] = f.salt
	}
	return keys
}

func (d *describer) hasWeights(s *source, i, n int) bool {
	for ; i < len(d.places); i += n {
		if d.places[i] != 0 {
			return true
		}
	}
	return len(s.reals) > 0
}

func (d *describer) sumRows(s *source, rows []float32, n int) {
	for f, family := range s.families {
		d.postings.Add(rows, d.places[f*n:][:n], (s.high-family.high)*d.stride, s.rowLength)
	}
	for _, family := range s.reals {
		for i, reals := range d.batch[family.rule.Terms[0].Node].reals[:n] {
			for place, x := range reals {
				posting := d.index.Get(polyhash.Of(strconv.Itoa(place)).After(family.salt))
				d.postings.AddScaled(rows, i*s.rowLength+(s.high-family.high)*d.stride, posting, x)
			}
		}
	}
}
