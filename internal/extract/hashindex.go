package extract

import (
	"slices"

	"github.com/chaintag/chaintag/internal/pages"
	"github.com/chaintag/chaintag/internal/vec"
)

// A HashIndex finds a number by a 64-bit hash. It takes less memory than a map,
// and one read of it where a map takes several. The zero value is empty.
type HashIndex struct {
	slots []hashSlot // open addressing
	count int
}

// A hashSlot has the halves of its key apart, so that it needs no padding.
type hashSlot struct {
	high, low uint32
	used      int32 // the number plus 2, so that 0 is an empty slot
}

// Get returns the number of a key, if it has one.
func (x *HashIndex) Get(key uint64) (number int32, ok bool) {
	if x.count == 0 {
		return 0, false
	}
	used := x.find(key).used
	return used - 2, used != 0
}

// Add gives a new key a number from −1 up.
func (x *HashIndex) Add(key uint64, number int32) {
	if 4*x.count >= 3*len(x.slots) {
		x.grow()
	}
	*x.find(key) = hashSlot{uint32(key >> 32), uint32(key), number + 2}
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

func (x *HashIndex) home(key uint64) uint32 {
	mixed := (key ^ key>>29) * 0x9e3779b97f4a7c15 >> 32
	return uint32(mixed * uint64(len(x.slots)) >> 32)
}

func (x *HashIndex) find(key uint64) *hashSlot {
	for i := int(x.home(key)); ; i++ {
		if i == len(x.slots) {
			i = 0
		}
		if s := &x.slots[i]; s.used == 0 || s.low == uint32(key) && s.high == uint32(key>>32) {
			return s
		}
	}
}

func (x *HashIndex) grow() {
	old := x.slots
	x.slots = pages.Make[hashSlot](max(16, 2*len(old)))
	for _, s := range old {
		if s.used != 0 {
			*x.find(uint64(s.high)<<32 | uint64(s.low)) = s
		}
	}
}
