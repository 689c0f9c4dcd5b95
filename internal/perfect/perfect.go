// Package perfect is a read-only hash table that is stored as it is used.
//
// It is a perfect hash after Pibiri and Trani's PTHash. Keys fall into small
// buckets, and each bucket has a pilot, chosen so that its keys land in slots of
// their own. A look-up is two reads and takes no branch. A slot keeps 32 bits of
// its key, so an absent key is taken for a present one once in 2³² times.
//
// A model can thus be used as soon as it is read, but all keys must be known at
// the start. For a table that grows, see extract.HashIndex.
package perfect

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/chaintag/chaintag/internal/container"
	"github.com/chaintag/chaintag/internal/vec"
)

// A Table maps 64-bit keys to values other than 0. It takes about 9 bytes a key.
type Table struct {
	pilots []byte // a uint16 for each bucket
	slots  []byte // a uint64 for each: the value, then the key's fingerprint
}

const (
	pilotSize = 2
	slotSize  = 8

	keysPerBucket = 3
	multiplier    = 0xd6e8feb86659fd93
)

// mix is a bijection that spreads a key's differences over all its bits.
func mix(key uint64) uint64 {
	key = (key ^ key>>32) * multiplier
	return key ^ key>>32
}

// reduce maps a hash to a number below n, by its high bits.
func reduce(hash uint64, n int) int {
	high, _ := bits.Mul64(hash, uint64(n))
	return int(high)
}

func slotOf(hash uint64, pilot uint16, slots int) int {
	return reduce((hash^uint64(pilot)*multiplier)*multiplier, slots)
}

// find returns the only slot that can have a hash.
func (t *Table) find(hash uint64) int {
	pilot := binary.LittleEndian.Uint16(t.pilots[pilotSize*reduce(hash, len(t.pilots)/pilotSize):])
	return slotOf(hash, pilot, len(t.slots)/slotSize)
}

// valueAt returns the value in a slot, or 0 if its fingerprint is not that of the hash.
func valueAt(slots []byte, slot int, hash uint64) uint32 {
	stored := binary.LittleEndian.Uint64(slots[slotSize*slot : slotSize*slot+slotSize])
	value := uint32(stored)
	if uint32(stored>>32) != uint32(hash) {
		value = 0
	}
	return value
}

// Get returns the value of a key, or 0.
func (t *Table) Get(key uint64) uint32 {
	hash := mix(key)
	return valueAt(t.slots, t.find(hash), hash)
}

// GetAll sets values[i] = Get(keys[i]), and overwrites the keys. It takes all
// through each step together, so that their reads of memory overlap.
func (t *Table) GetAll(values []uint32, keys []uint64) {
	values = values[:len(keys)] // holds buckets, then slots, and then the values
	pilots, slots := t.pilots, t.slots
	for i, key := range keys {
		hash := mix(key)
		keys[i], values[i] = hash, uint32(reduce(hash, len(pilots)/pilotSize))
	}
	vec.Prefetch(pilots, values, pilotSize)
	for i, hash := range keys {
		at := pilotSize * int(values[i])
		values[i] = uint32(slotOf(hash, binary.LittleEndian.Uint16(pilots[at:at+pilotSize]), len(slots)/slotSize))
	}
	vec.Prefetch(slots, values, slotSize)
	for i, hash := range keys {
		values[i] = valueAt(slots, int(values[i]), hash)
	}
}

// New returns the table that has values[i] for keys[i]. If the keys are distinct,
// it does not depend on their order.
func New(keys []uint64, values []uint32) *Table {
	for room := len(keys); ; room += room/4 + 1 {
		buckets, slots := room/keysPerBucket+1, room+room/16+1
		t := &Table{pilots: make([]byte, pilotSize*buckets), slots: make([]byte, slotSize*slots)}
		if t.fill(keys, values) {
			return t
		}
	}
}

// fill stores the keys. It reports false if no pilot suits one of the buckets.
func (t *Table) fill(keys []uint64, values []uint32) bool {
	buckets, slots := len(t.pilots)/pilotSize, len(t.slots)/slotSize
	hashes, starts := groupByBucket(keys, buckets)
	var bySize [][]int32
	for b := range buckets {
		size := int(starts[b+1] - starts[b])
		for len(bySize) <= size {
			bySize = append(bySize, nil)
		}
		bySize[size] = append(bySize[size], int32(b))
	}
	taken := make([]bool, slots)
	for size := len(bySize) - 1; size > 0; size-- { // the large ones while there is room
		for _, b := range bySize[size] {
			bucket := hashes[starts[b]:starts[b+1]]
			slices.Sort(bucket)
			pilot, ok := claim(taken, slices.Compact(bucket))
			if !ok {
				return false
			}
			binary.LittleEndian.PutUint16(t.pilots[pilotSize*int(b):], pilot)
		}
	}
	for i, key := range keys {
		hash := mix(key)
		binary.LittleEndian.PutUint64(t.slots[slotSize*t.find(hash):], hash<<32|uint64(values[i]))
	}
	return true
}

// groupByBucket returns the keys' hashes, with those of bucket b from starts[b] to starts[b+1].
func groupByBucket(keys []uint64, buckets int) (hashes []uint64, starts []int32) {
	hashes, starts = make([]uint64, len(keys)), make([]int32, buckets+1)
	for _, key := range keys {
		starts[reduce(mix(key), buckets)]++
	}
	for b := range buckets {
		starts[b+1] += starts[b]
	}
	for _, key := range keys {
		b := reduce(mix(key), buckets)
		starts[b]--
		hashes[starts[b]] = mix(key)
	}
	return hashes, starts
}

// claim takes the slots of the first pilot that sends a bucket's keys to free ones.
func claim(taken []bool, bucket []uint64) (pilot uint16, ok bool) {
	for ; pilot < math.MaxUint16; pilot++ {
		placed := 0
		for _, hash := range bucket {
			slot := slotOf(hash, pilot, len(taken))
			if taken[slot] {
				break
			}
			taken[slot] = true
			placed++
		}
		if placed == len(bucket) {
			return pilot, true
		}
		for _, hash := range bucket[:placed] {
			taken[slotOf(hash, pilot, len(taken))] = false
		}
	}
	return 0, false
}

// Encode writes the table.
func (t *Table) Encode(w *container.Writer) {
	w.Bytes(t.pilots)
	w.Bytes(t.slots)
}

// Decode returns the table that Encode wrote, in the reader's own memory.
// Whatever that holds, look-ups stay inside it.
func Decode(r *container.Reader) *Table {
	t := &Table{pilots: r.Bytes(), slots: r.Bytes()}
	if len(t.pilots) < pilotSize || len(t.slots) < slotSize {
		r.Failf("an index is empty")
	}
	return t
}
