package labeller

import (
	"slices"
	"strconv"
	"sync"

	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/polyhash"
	"github.com/chaintag/chaintag/internal/vec"
)

// sharedEntries are those of one source's words, for all goroutines.
type sharedEntries struct {
	prepare sync.Once
	cache   cache
	outside []*entry // for the positions around a sentence, from left to right
}

// batchSize is how many new words go through each step together, so that their
// reads of memory overlap.
const batchSize = 24

var wholeBatch = appendRange(nil, batchSize)

// An entryMaker makes the entries of words. It is a [Scorer]'s working memory.
type entryMaker struct {
	*Model
	batch  []nodeValues // by node
	keys   []uint64
	places []uint32 // where postings start; in find, slots of the cache

	// The ids of the words that the cache lacks, by whether it has seen them.
	repeated, unseen []int32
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
func (m *entryMaker) lookUp(entries []*entry, s *source, column *extract.Column, scratch *[]uint64) error {
	m.batch = vec.Resize(m.batch, len(s.Nodes))
	s.prepare.Do(func() { m.prepare(s, column) })
	m.find(entries, &s.cache, column.Keys)
	// The words that come first are the likeliest to be frequent.
	blockSize := s.blockSize(batchSize)
	excess := max(len(m.unseen)-maxScratch/blockSize*batchSize, 0)
	m.repeated = append(m.repeated, m.unseen[:excess]...)
	m.unseen = slices.Delete(m.unseen, 0, excess)
	for ids := range slices.Chunk(m.repeated, batchSize) {
		if err := m.makeBatch(entries, ids, s, column, s.cache.allocate(s.blockSize(len(ids)))); err != nil {
			return err
		}
		s.cache.add(ids, column.Keys, entries)
	}
	*scratch = vec.Resize(*scratch, roundUp(len(m.unseen), batchSize)/batchSize*blockSize/8)
	free := *scratch
	for ids := range slices.Chunk(m.unseen, batchSize) {
		clear(free[:s.blockSize(len(ids))/8])
		if err := m.makeBatch(entries, ids, s, column, free); err != nil {
			return err
		}
		free = free[blockSize/8:]
	}
	return nil
}

// find sets the entries that the cache has. It lists the other words as
// repeated if they have been seen before, and else as unseen.
func (m *entryMaker) find(entries []*entry, c *cache, keys []uint64) {
	slots := *c.slots.Load()
	m.places = vec.Resize(m.places, len(keys))
	m.repeated, m.unseen = m.repeated[:0], m.unseen[:0]
	for id, key := range keys {
		m.places[id] = homeSlot(slots, key)
	}
	vec.Prefetch(slots, m.places, 1)
	for id, key := range keys {
		if slot, found := findSlot(slots, key); found {
			entries[id] = slot.entry.Load()
		} else if c.markSeen(key) {
			m.repeated = append(m.repeated, int32(id))
		} else {
			m.unseen = append(m.unseen, int32(id))
		}
	}
}

// makeBatch sets entries[id] for each of the ids, to new entries in block.
func (m *entryMaker) makeBatch(entries []*entry, ids []int32, s *source, column *extract.Column, block []uint64) error {
	if err := m.evaluate(s, column, ids); err != nil {
		return err
	}
	m.writeEntries(block, s, len(ids))
	for i, id := range ids {
		entries[id] = s.entry(block, i)
	}
	return nil
}

// prepare starts a source's cache, and makes its entries for the positions outside a sentence.
func (m *entryMaker) prepare(s *source, column *extract.Column) {
	room := maxCachedWords
	if column.IsClosed() {
		room = 2 * len(column.Words)
	} else if s.Marker != nil { // it points to few of the words
		room /= 16
	}
	s.cache.start(room, s.recordSize()+4*s.rowLength)
	for k := range 2 * m.program.Reach {
		for node, n := range s.Nodes {
			values := &m.batch[node]
			values.strings[0], values.reals[0] = m.program.OutsideValue(s.Source, node, m.distanceOf(k)), nil
			if n.Range != nil {
				values.numbers[0] = uint32(n.Range.Size + k)
			}
		}
		block := s.cache.allocate(s.blockSize(1))
		m.writeEntries(block, s, 1)
		s.outside = append(s.outside, s.entry(block, 0))
	}
}

// evaluate sets the value of every node for a batch of a column's words.
func (m *entryMaker) evaluate(s *source, column *extract.Column, ids []int32) (err error) {
	for i, id := range ids {
		m.batch[0].strings[i] = m.program.Normalise(column.Words[id])
	}
	for node := range s.Nodes {
		n, values := &s.Nodes[node], &m.batch[node]
		arguments := m.batch[n.Argument].strings[:len(ids)]
		switch {
		case n.Range != nil:
			for i, argument := range arguments {
				values.numbers[i] = uint32(n.Range.Number(argument))
			}
			if node > 0 && s.needsString[node] {
				for i := range ids {
					values.strings[i] = n.Range.Value(int(values.numbers[i]))
				}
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
func (m *entryMaker) writeEntries(block []uint64, s *source, n int) {
	m.findPostings(s, n)
	for i := range n {
		e := s.entry(block, i)
		for k, node := range s.keptDigests {
			s.digests(e)[k] = m.batch[node].digests[i]
		}
		numbers := s.numbers(e)
		for k, node := range s.keptNumbers {
			numbers[k] = m.batch[node].numbers[i]
		}
		if s.candidates > 0 {
			numbers[len(numbers)-1] = m.settledBy(m.places[(s.candidates-1)*n+i])
		}
		if m.hasWeights(s, i, n) {
			e.row = s.rowOffset(i, n)
		}
	}
	for k, source := range s.markers {
		marker := m.sources[source].Marker
		values := &m.batch[marker.Node]
		for i := range n {
			s.numbers(s.entry(block, i))[len(s.keptNumbers)+k] = marker.Note(values.strings[i], values.digests[i].Hash)
		}
	}
	m.sumRows(s, s.rows(block, n), n)
}

// findPostings sets places[f·n + i] to what family f has for word i of the n in a batch.
func (m *entryMaker) findPostings(s *source, n int) {
	for _, node := range s.hashed {
		values := &m.batch[node]
		for i, value := range values.strings[:n] {
			values.digests[i] = polyhash.Of(value)
		}
	}
	m.keys, m.places = m.keys[:0], vec.Resize(m.places, n*len(s.families))
	for f, family := range s.families {
		if family.grid == nil {
			m.appendKeys(family, n)
			continue
		}
		cells := m.places[f*n:][:n]
		clear(cells)
		for term, x := range family.rule.Terms {
			for i, number := range m.batch[x.Node].numbers[:n] {
				cells[i] = cells[i]*family.grid.radices[term] + number
			}
		}
		m.readGrid(family, cells)
	}
	m.index.GetAll(m.places, m.keys)
	vec.Prefetch(m.postings, m.places, 1)
}

func (m *entryMaker) appendKeys(f *family, n int) {
	keys := m.newKeys(f, n)
	for term, x := range f.rule.Terms {
		literal := f.literals[term]
		for i, value := range m.batch[x.Node].digests[:n] {
			keys[i] = literal.After(value.After(keys[i]))
		}
	}
}

// newKeys appends n keys of a family, as yet without terms, and returns them.
func (m *entryMaker) newKeys(f *family, n int) []uint64 {
	first := len(m.keys)
	m.keys = slices.Grow(m.keys, n)[:first+n]
	keys := m.keys[first:]
	for i := range keys {
		keys[i] = f.salt
	}
	return keys
}

func (m *entryMaker) hasWeights(s *source, i, n int) bool {
	for ; i < len(m.places); i += n {
		if m.places[i] != 0 {
			return true
		}
	}
	return len(s.reals) > 0
}

func (m *entryMaker) sumRows(s *source, rows []uint32, n int) {
	for f, family := range s.families {
		m.postings.Add(m.arithmetic, rows, m.places[f*n:][:n], wholeBatch[:n], (s.high-family.high)*m.stride, s.rowLength)
	}
	for _, family := range s.reals {
		for i, reals := range m.batch[family.rule.Terms[0].Node].reals[:n] {
			for component, x := range reals {
				posting := m.index.Get(polyhash.Of(strconv.Itoa(component)).After(family.salt))
				m.postings.AddScaled(rows, i*s.rowLength+(s.high-family.high)*m.stride, posting, x)
			}
		}
	}
}
