package extract

import (
	"slices"

	"github.com/chaintag/chaintag/internal/pages"
	"github.com/chaintag/chaintag/internal/vec"
)

// A HashIndex finds a number by a 64-bit hash. The zero value is empty.
//
// Training numbers attributes as it meets them, so it needs a table that grows
// and compares whole keys; a perfect.Table does neither. This one takes less
// memory than a map, and one read of it, which can be prefetched, where a map
// takes several.
type HashIndex struct {
	slots []hashSlot // open addressing
	count int
}

// A hashSlot has the halves of its key apart, so that it needs no padding.
type hashSlot struct {
	high, low uint32
	value     int32 // the number plus bias, or 0 if the slot is empty
}

// bias keeps every number from −1 up apart from an empty slot.
const bias = 2

// Get returns the number of a key, if it has one.
func (x *HashIndex) Get(key uint64) (number int32, ok bool) {
	if x.count == 0 {
		return 0, false
	}
	value := x.find(key).value
	return value - bias, value != 0
}

// Add gives a new key a number from −1 up.
func (x *HashIndex) Add(key uint64, number int32) {
	if 4*x.count >= 3*len(x.slots) {
		x.grow()
	}
	*x.find(key) = hashSlot{uint32(key >> 32), uint32(key), number + bias}
	x.count++
}

// Prefetch asks for the memory in which some keys will soon be looked up.
func (x *HashIndex) Prefetch(keys []uint64) {
	var homes [32]uint32
	for some := range slices.Chunk(keys, len(homes)) {
		for i, key := range some {
			homes[i] = x.home(key)
		}
		vec.Prefetch(x.slots, homes[:len(some)], 1)
	}
}

// home returns the slot where the search for a key starts.
func (x *HashIndex) home(key uint64) uint32 {
	mixed := (key ^ key>>29) * 0x9e3779b97f4a7c15 >> 32
	return uint32(mixed * uint64(len(x.slots)) >> 32)
}

// find returns the slot that has a key, or else the empty one where it belongs.
func (x *HashIndex) find(key uint64) *hashSlot {
	for i := int(x.home(key)); ; i++ {
		if i == len(x.slots) {
			i = 0
		}
		if s := &x.slots[i]; s.value == 0 || s.low == uint32(key) && s.high == uint32(key>>32) {
			return s
		}
	}
}

func (x *HashIndex) grow() {
	old := x.slots
	x.slots = pages.Make[hashSlot](max(16, 2*len(old)))
	for _, s := range old {
		if s.value != 0 {
			*x.find(uint64(s.high)<<32 | uint64(s.low)) = s
		}
	}
}
