package features

import (
	"math/bits"
	"runtime"

	"github.com/chaintag/chaintag/internal/pages"
)

// An attribute is looked up by the polynomial hash of its name, modulo 2⁶⁴. The
// hash of a concatenation follows from those of its pieces in two operations,
// so tagging never builds a name, and yet names mean just what they mean to
// CRF++ and Wapiti. Two names that share a hash share their weights: among ten
// million attributes, the chance of any such pair is about 1 in 400,000.
//
// Files hold names, not hashes, so this is no part of any format.
const hashBase = 0x9e3779b97f4a7c15

// extend returns the hash of a string with one more byte.
func extend(key uint64, c byte) uint64 { return key*hashBase + uint64(c) + 1 }

// A piece is the hash of a string, and hashBase to the power of its length.
type piece struct{ hash, power uint64 }

func hashOf(s string) piece {
	p := piece{0, 1}
	for i := range len(s) {
		p = piece{extend(p.hash, s[i]), p.power * hashBase}
	}
	return p
}

// after returns the hash of the string whose hash is key, followed by p.
func (p piece) after(key uint64) uint64 { return key*p.power + p.hash }

// An index is a hash table from hashes to ids, with linear probing.
type index struct{ slots []slot }

// A slot splits its key so as to take 12 bytes, not 16.
type slot struct {
	low, high uint32
	id        int32 // plus 1; 0 if the slot is free
}

func (s *slot) key() uint64 { return uint64(s.high)<<32 | uint64(s.low) }

// reserve makes room for n ids in all. It leaves half the slots free, so that
// a probe seldom leaves its cache line.
func (x *index) reserve(n int) {
	if 3*n < 2*len(x.slots) {
		return
	}
	old := x.slots
	x.slots = pages.Make[slot](2*max(n, len(old)) + 8)
	for _, s := range old {
		if s.id != 0 {
			x.slots[x.find(s.key())] = s
		}
	}
}

func (x *index) home(key uint64) int {
	i, _ := bits.Mul64((key^key>>32)*hashBase, uint64(len(x.slots)))
	return int(i)
}

func (x *index) next(i int) int {
	if i++; i == len(x.slots) {
		return 0
	}
	return i
}

// find returns the slot that has the key, or the free one where it belongs.
func (x *index) find(key uint64) int {
	i := x.home(key)
	for x.slots[i].id != 0 && x.slots[i].key() != key {
		i = x.next(i)
	}
	return i
}

// warmKeys is how many keys to warm at once, so that their slots stay in the cache.
const warmKeys = 128

// warm brings the keys' slots into the cache. In a loop this simple many loads
// are under way at once; find would wait for each in turn.
func (x *index) warm(keys []uint64) {
	var sum int32
	for _, key := range keys {
		sum += x.slots[x.home(key)].id
	}
	runtime.KeepAlive(sum)
}

// remove frees a key's slot, and moves back those that had probed past it.
func (x *index) remove(key uint64) {
	free, n := x.find(key), len(x.slots)
	for i := x.next(free); x.slots[i].id != 0; i = x.next(i) {
		if (i-x.home(x.slots[i].key())+n)%n >= (i-free+n)%n {
			x.slots[free], free = x.slots[i], i
		}
	}
	x.slots[free] = slot{}
}

// id returns the id for a key, or −1.
func (x *index) id(key uint64) int32 { return x.slots[x.find(key)].id - 1 }

func (x *index) set(key uint64, id int) {
	x.slots[x.find(key)] = slot{uint32(key), uint32(key >> 32), int32(id + 1)}
}
