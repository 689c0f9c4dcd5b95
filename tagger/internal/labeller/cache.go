package labeller

import (
	"math/bits"
	"sync/atomic"
	"unsafe"

	"github.com/chaintag/chaintag/internal/polyhash"
)

// An entry is all that a model needs of one word. It is the start of a block
// without pointers, which an entryLayout describes and which never changes once
// it is in a cache.
type entry struct {
	key        uint64
	hasWeights bool
}

// An entryLayout says what follows an entry: the digests of the kept nodes, a
// note for each marker, and the row of scores.
type entryLayout struct {
	digestCount, noteCount, rowLength int
	rowOffset                         int // in bytes
}

const (
	entrySize  = int(unsafe.Sizeof(entry{}))
	digestSize = int(unsafe.Sizeof(polyhash.Digest{}))
	vectorSize = 32
)

func newEntryLayout(s *source, stride int) entryLayout {
	l := entryLayout{digestCount: len(s.kept), noteCount: len(s.markers)}
	if len(s.families)+len(s.reals) > 0 {
		l.rowLength = (s.high - s.low + 1) * stride
	}
	l.rowOffset = (entrySize + digestSize*l.digestCount + 4*l.noteCount + vectorSize) / vectorSize * vectorSize
	return l
}

func (l entryLayout) size() int { return l.rowOffset + 4*max(l.rowLength, 2) }

func (l entryLayout) newEntry(key uint64) *entry {
	e := (*entry)(unsafe.Pointer(&make([]uint64, l.size()/8)[0]))
	e.key = key
	return e
}

func partOf[T any](e *entry, offset, length int) []T {
	return unsafe.Slice((*T)(unsafe.Add(unsafe.Pointer(e), offset)), length)
}

func (l entryLayout) digests(e *entry) []polyhash.Digest {
	return partOf[polyhash.Digest](e, entrySize, l.digestCount)
}

func (l entryLayout) notes(e *entry) []uint32 {
	return partOf[uint32](e, entrySize+digestSize*l.digestCount, l.noteCount)
}

func (l entryLayout) row(e *entry) []float32 { return partOf[float32](e, l.rowOffset, l.rowLength) }

// The limits of each cache. A model has one for each column that it reads.
const (
	maxCachedWords = 1 << 15
	maxCachedBytes = 24 << 20
)

// A cache holds the entries of the words that were met most lately and most
// often. It takes no lock: a race can only lose an entry, and the garbage
// collector frees one when the last goroutine has done with it.
type cache []cacheSet

// A cacheSet fills one line of the processor's cache. Its entries move to the
// front as they are used, and a new one starts behind those that have been.
type cacheSet struct {
	keys    [ways]atomic.Uint64 // hints, which spare a look at each entry
	entries [ways]atomic.Pointer[entry]
}

const (
	ways      = 4
	probation = 2 // where new entries start, once the ways before it are taken
)

// newCache returns a cache with room for about so many words, within the limits.
func newCache(words, entrySize int) cache {
	words = max(min(words, maxCachedWords, maxCachedBytes/entrySize), ways)
	return make(cache, 1<<(bits.Len(uint(words/ways))-1))
}

func (c cache) setOf(key uint64) int { return int(key>>32) & (len(c) - 1) }

// find returns what is probably the key's entry, or nil. The caller must check it.
func (c cache) find(key uint64) *entry {
	set := &c[c.setOf(key)]
	for way := range ways {
		if set.keys[way].Load() != key {
			continue
		}
		e := set.entries[way].Load()
		if way > 0 {
			set.move(way, way-1)
			set.put(way-1, key, e)
		}
		return e
	}
	return nil
}

func (c cache) add(e *entry) {
	set := &c[c.setOf(e.key)]
	way := 0
	for way < probation && set.entries[way].Load() != nil {
		way++
	}
	if way == probation {
		set.move(probation+1, probation)
	}
	set.put(way, e.key, e)
}

func (s *cacheSet) move(to, from int) { s.put(to, s.keys[from].Load(), s.entries[from].Load()) }

func (s *cacheSet) put(way int, key uint64, e *entry) {
	s.keys[way].Store(key)
	s.entries[way].Store(e)
}
