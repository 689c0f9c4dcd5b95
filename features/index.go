package features

import (
	"math/bits"

	"github.com/chaintag/chaintag/internal/pages"
	"github.com/chaintag/chaintag/internal/vec"
)

// An index is a hash table from hashes to ids. Each group of slots has a word
// of tags. Those are few enough to stay in the processor's cache, and they
// turn away nearly every key that is not there. The zero value is empty.
type index struct {
	// Byte i is the tag of the group's slot i, or 0 if that is free. The last
	// byte counts the keys that found the group full and went on to the next.
	tags  []uint64
	slots []slot
}

// A slot has its key in halves, so that it needs no padding.
type slot struct {
	low, high uint32
	id        int32 // plus 1; 0 if it is free
}

func (s *slot) key() uint64 { return uint64(s.high)<<32 | uint64(s.low) }

const (
	groupSize  = 7
	onePassed  = 1 << (8 * groupSize)
	manyPassed = 255 * onePassed // the count stays here once it gets here
	eachTag    = onePassed / 255 // has a 1 in each tag
)

// reserve makes room for n ids in all, at about half full.
func (x *index) reserve(n int) {
	if 3*n < 2*groupSize*len(x.tags) {
		return
	}
	old, groups := *x, max(2*n/groupSize, 3*len(x.tags)/2)+1
	*x = index{make([]uint64, groups), pages.Make[slot](groups * groupSize)}
	for _, s := range old.slots {
		if s.id != 0 {
			x.add(s.key(), int(s.id-1))
		}
	}
}

// mix spreads a key's differences over its high bits.
func mix(key uint64) uint64 { return (key ^ key>>32) * hashBase }

// home returns the first group in which to look for a key.
func (x *index) home(key uint64) int { return int(mix(key) >> 32 * uint64(len(x.tags)) >> 32) }

func tagOf(key uint64) uint64 { return mix(key)>>24&0x7f | 0x80 }

func (x *index) next(group int) int { return (group + 1) % len(x.tags) }

// matches sets the top bit of each tag that equals the given one. It may set
// more, but none below the first.
func matches(tags, tag uint64) uint64 {
	differences := tags ^ tag*eachTag
	return (differences - eachTag) &^ differences & (0x80 * eachTag)
}

func firstMatch(matches uint64) int { return bits.TrailingZeros64(matches) / 8 }

// find returns the slot of a key, or −1.
func (x *index) find(key uint64) int {
	g, tag := x.home(key), tagOf(key)
	for range x.tags {
		for m := matches(x.tags[g], tag); m != 0; m &= m - 1 {
			if at := g*groupSize + firstMatch(m); x.slots[at].key() == key {
				return at
			}
		}
		if x.tags[g] < onePassed {
			break
		}
		g = x.next(g)
	}
	return -1
}

// id returns the id for a key, or −1.
func (x *index) id(key uint64) int32 {
	if at := x.find(key); at >= 0 {
		return x.slots[at].id - 1
	}
	return -1
}

// ids sets ids[i] = id(keys[i]). It first tries the likeliest slot of each key,
// in loops that seldom branch, so that many reads of memory are under way at once.
func (x *index) ids(ids []int32, keys []uint64) {
	if len(x.tags) == 0 {
		x = &index{make([]uint64, 1), make([]slot, 1)}
	}
	ids, tags, slots := ids[:len(keys)], x.tags, x.slots
	for i, key := range keys {
		ids[i] = int32(x.home(key))
	}
	vec.Prefetch(tags, ids, 1)
	for i, key := range keys {
		g := int(ids[i])
		m := matches(tags[g], tagOf(key))
		at := g*groupSize + firstMatch(m)&7 // without a match, any slot will fail the test below
		if m|tags[g]/onePassed == 0 {
			at = -1
		}
		ids[i] = int32(at)
	}
	vec.Prefetch(slots, ids, 1)
	for i, key := range keys {
		absent := ids[i] >> 31 // all ones or all zeros
		s := &slots[ids[i]&^absent]
		if ids[i] = s.id - 1 | absent; (s.key()^key)&^uint64(absent) != 0 || s.id|absent == 0 {
			ids[i] = x.id(key)
		}
	}
}

// add adds a key that is not there, for which there must be room.
func (x *index) add(key uint64, id int) {
	for g, tag := x.home(key), tagOf(key); ; g = x.next(g) {
		if free := matches(x.tags[g], 0); free != 0 {
			i := firstMatch(free)
			x.tags[g] |= tag << (8 * i)
			x.slots[g*groupSize+i] = slot{uint32(key), uint32(key >> 32), int32(id + 1)}
			return
		} else if x.tags[g] < manyPassed {
			x.tags[g] += onePassed
		}
	}
}

// remove removes a key that is there.
func (x *index) remove(key uint64) {
	at := x.find(key)
	for g := x.home(key); g != at/groupSize; g = x.next(g) {
		if x.tags[g] < manyPassed {
			x.tags[g] -= onePassed
		}
	}
	x.tags[at/groupSize] &^= 0xff << (at % groupSize * 8)
	x.slots[at] = slot{}
}
