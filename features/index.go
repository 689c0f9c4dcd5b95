package features

import (
	"math/bits"
	"runtime"

	"github.com/chaintag/chaintag/internal/pages"
)

// An index is a hash table from hashes to ids. A look-up nearly always reads
// one cache line and takes no branch that depends on what it finds.
type index struct{ buckets []bucket }

const bucketSize = 5

// A bucket is 64 bytes. A key that finds its bucket full goes on to the next.
type bucket struct {
	keys   [bucketSize]uint64
	ids    [bucketSize]int32 // plus 1; 0 where there is no key
	passed int32             // how many keys went on
}

// reserve makes room for n ids in all, at about half full.
func (x *index) reserve(n int) {
	if 3*n < 2*bucketSize*len(x.buckets) {
		return
	}
	old := x.buckets
	x.buckets = pages.Make[bucket](max(2*n/bucketSize, 2*len(old)) + 1)
	for b := range old {
		for i, id := range &old[b].ids {
			if id != 0 {
				x.add(old[b].keys[i], int(id-1))
			}
		}
	}
}

func (x *index) home(key uint64) int {
	b, _ := bits.Mul64((key^key>>32)*hashBase, uint64(len(x.buckets)))
	return int(b)
}

func (x *index) next(b int) int { return (b + 1) % len(x.buckets) }

// match returns slot i's id plus 1 if it has the key, and else 0.
func (b *bucket) match(i int, key uint64) int32 {
	id := b.ids[i]
	if b.keys[i] != key {
		id = 0
	}
	return id
}

// id returns the id for a key, or −1.
func (x *index) id(key uint64) int32 {
	at := x.home(key)
	for range x.buckets {
		b := &x.buckets[at]
		id := b.match(0, key) | b.match(1, key) | b.match(2, key) | b.match(3, key) | b.match(4, key)
		if b.passed == 0 || id != 0 {
			return id - 1
		}
		at = x.next(at)
	}
	return -1
}

// add adds a key that is not there, for which there must be room.
func (x *index) add(key uint64, id int) {
	for at := x.home(key); ; at = x.next(at) {
		b := &x.buckets[at]
		for i := range bucketSize {
			if b.ids[i] == 0 {
				b.keys[i], b.ids[i] = key, int32(id+1)
				return
			}
		}
		b.passed++
	}
}

// remove removes a key that is there.
func (x *index) remove(key uint64) {
	for at := x.home(key); ; at = x.next(at) {
		b := &x.buckets[at]
		for i := range bucketSize {
			if b.match(i, key) != 0 {
				b.ids[i] = 0
				return
			}
		}
		b.passed--
	}
}

// warmKeys is how many keys to warm at once, so that their buckets stay in the cache.
const warmKeys = 128

// warm brings the keys' buckets into the cache. In a loop this short, many
// loads are under way at once.
func (x *index) warm(keys []uint64) {
	var sum int32
	for _, key := range keys {
		sum += x.buckets[x.home(key)].passed
	}
	runtime.KeepAlive(sum)
}
