package labeller

import (
	"math/bits"
	"sync"
	"sync/atomic"

	"github.com/chaintag/chaintag/internal/pages"
)

// The limits of each cache. A model has one for each column that it reads.
const (
	maxCachedWords = 1 << 16
	maxCachedBytes = 44 << 20
)

// A cache holds the entries of the words that have been seen. It only grows, so
// readers take no lock, and frequent words lie side by side. When it is full it
// starts again: those come back at once, and the garbage collector frees the
// old entries once no goroutine reads them.
type cache struct {
	slots atomic.Pointer[[]slot] // open addressing, at most half full
	seen  []atomic.Uint32        // a Bloom filter, with one hash, of the words asked for

	mutex    sync.Mutex // guards the rest, and all writing
	capacity int
	words    int
	slab     []uint64 // what is left of the last one
	slabSize int
}

type slot struct {
	key   atomic.Uint64 // never 0, and stored last
	entry atomic.Pointer[entry]
}

// Slabs start small, for a process that tags one sentence.
const minSlab, maxSlab = 16 << 10, 4 << 20

// start gives the cache room for so many words, within the limits.
func (c *cache) start(words, entrySize int) {
	c.capacity = max(min(words, maxCachedWords, maxCachedBytes/entrySize), batchSize)
	c.seen = make([]atomic.Uint32, c.capacity)
	c.restart()
}

// markSeen notes a word, and reports whether it may have been seen before.
func (c *cache) markSeen(key uint64) bool {
	bucket := &c.seen[uint64(uint32(key))*uint64(len(c.seen))>>32]
	bit := uint32(1) << (key >> 59)
	old := bucket.Load()
	// A bucket is emptied once a quarter full, to keep false positives rare. A
	// race may lose a bit too, which only delays caching.
	if bits.OnesCount32(old) >= 8 {
		bucket.Store(bit)
	} else if old&bit == 0 {
		bucket.Store(old | bit)
	}
	return old&bit != 0
}

func (c *cache) restart() {
	c.slots.Store(new(make([]slot, 1<<bits.Len(uint(2*c.capacity-1)))))
	c.words = 0
}

// findSlot returns the slot that has a key, or else the free one where it belongs.
func findSlot(slots []slot, key uint64) (s *slot, found bool) {
	for i := homeSlot(slots, key); ; i = (i + 1) & uint32(len(slots)-1) {
		if stored := slots[i].key.Load(); stored == key|1 || stored == 0 {
			return &slots[i], stored != 0
		}
	}
}

func homeSlot(slots []slot, key uint64) uint32 { return uint32(key>>32) & uint32(len(slots)-1) }

// allocate returns zeros for new entries. The size is a multiple of the cache line.
func (c *cache) allocate(size int) []uint64 {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if size > 8*len(c.slab) {
		c.slabSize = min(max(4*c.slabSize, minSlab), maxSlab)
		c.slab = pages.Make[uint64](max(c.slabSize, size) / 8)
	}
	block := c.slab[:size/8]
	c.slab = c.slab[size/8:]
	return block
}

// add stores entries[id] for each of the ids.
func (c *cache) add(ids []int32, keys []uint64, entries []*entry) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.words+len(ids) > c.capacity {
		c.restart()
	}
	c.words += len(ids)
	for _, id := range ids {
		if s, found := findSlot(*c.slots.Load(), keys[id]); !found {
			s.entry.Store(entries[id])
			s.key.Store(keys[id] | 1)
		}
	}
}
