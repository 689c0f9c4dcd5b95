package features

import (
	"encoding/binary"
	"errors"
	"iter"
	"slices"
)

// A Dictionary numbers the names of attributes from 0. Any number of
// goroutines may read it while none adds to it.
type Dictionary struct {
	index
	count int
	// Each name is a byte that counts what it shares with the one before, then
	// the length of the rest as a uvarint, then the rest. Sorted names take
	// about six bytes each.
	names []byte
	last  []byte
}

const maxShared = 255

// NewDictionary returns a dictionary that starts with the given names.
func NewDictionary(names ...string) *Dictionary {
	d := new(Dictionary)
	d.reserve(len(names))
	var keys []uint64
	for names := range slices.Chunk(names, warmKeys) {
		keys = keys[:0]
		for _, name := range names {
			keys = append(keys, hashOf(name).hash)
		}
		d.warm(keys)
		for i, name := range names {
			if d.id(keys[i]) < 0 {
				d.insert(keys[i], []byte(name))
			}
		}
	}
	return d
}

// Len returns the number of names.
func (d *Dictionary) Len() int { return d.count }

// ID returns the number of a name, or −1.
func (d *Dictionary) ID(name string) int { return int(d.id(hashOf(name).hash)) }

// Add returns the number of a name, which it adds if it is new.
func (d *Dictionary) Add(name string) int {
	key := hashOf(name).hash
	if id := d.id(key); id >= 0 {
		return int(id)
	}
	return d.insert(key, []byte(name))
}

func (d *Dictionary) insert(key uint64, name []byte) int {
	shared := 0
	for shared < min(len(name), len(d.last), maxShared) && name[shared] == d.last[shared] {
		shared++
	}
	d.names = binary.AppendUvarint(append(d.names, byte(shared)), uint64(len(name)-shared))
	d.names, d.last = append(d.names, name[shared:]...), append(d.last[:0], name...)
	d.count++
	d.reserve(d.count)
	d.set(key, d.count-1)
	return d.count - 1
}

// nextName splits off the first name of a list, if it is whole.
func nextName(names []byte) (shared int, own, rest []byte, ok bool) {
	if len(names) == 0 {
		return 0, nil, nil, false
	}
	n, size := binary.Uvarint(names[1:])
	if size <= 0 || n > uint64(len(names)-1-size) {
		return 0, nil, nil, false
	}
	return int(names[0]), names[1+size:][:n], names[1+size+int(n):], true
}

// Names yields the names in order of number.
func (d *Dictionary) Names() iter.Seq[string] {
	return func(yield func(string) bool) {
		var name []byte
		for shared, own, rest, ok := nextName(d.names); ok; shared, own, rest, ok = nextName(rest) {
			if name = append(name[:shared], own...); !yield(string(name)) {
				return
			}
		}
	}
}

// MarshalBinary returns the names as [Dictionary.UnmarshalBinary] reads them.
func (d *Dictionary) MarshalBinary() ([]byte, error) { return slices.Clone(d.names), nil }

// UnmarshalBinary replaces the dictionary.
func (d *Dictionary) UnmarshalBinary(data []byte) error {
	// keys[i] is the hash of the first i bytes of the last name, so only the
	// bytes that a name does not share need hashing.
	keys, all := []uint64{0}, make([]uint64, 0, len(data)/5)
	for rest := data; len(rest) > 0; {
		shared, own, after, ok := nextName(rest)
		if !ok || shared >= len(keys) {
			return errors.New("the list of names is malformed")
		}
		keys, rest = keys[:shared+1], after
		for _, c := range own {
			keys = append(keys, extend(keys[len(keys)-1], c))
		}
		all = append(all, keys[len(keys)-1])
	}
	*d = Dictionary{count: len(all), names: slices.Clone(data)}
	d.reserve(d.count)
	for id, key := range all {
		if id%warmKeys == 0 {
			d.warm(all[id:min(id+warmKeys, len(all))])
		}
		d.set(key, id)
	}
	return nil
}
