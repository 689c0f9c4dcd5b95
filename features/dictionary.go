package features

import (
	"bytes"
	"cmp"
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
	for _, name := range names {
		d.Add(name)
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
	d.appendName(name)
	d.count++
	d.reserve(d.count)
	d.add(key, d.count-1)
	return d.count - 1
}

func (d *Dictionary) appendName(name []byte) {
	shared := 0
	for shared < min(len(name), len(d.last), maxShared) && name[shared] == d.last[shared] {
		shared++
	}
	d.names = binary.AppendUvarint(append(d.names, byte(shared)), uint64(len(name)-shared))
	d.names, d.last = append(d.names, name[shared:]...), append(d.last[:0], name...)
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

// Sorted returns a dictionary of the names that keep accepts, in sorted order,
// and the number that each had in d.
func (d *Dictionary) Sorted(keep func(id int) bool) (sorted *Dictionary, ids []int32) {
	text, name := make([]byte, 0, 2*len(d.names)), []byte(nil)
	list, id := make([]sortKey, 0, d.count), 0
	for shared, own, rest, ok := nextName(d.names); ok; shared, own, rest, ok = nextName(rest) {
		if name = append(name[:shared], own...); keep(id) {
			list = append(list, sortKey{from: len(text), size: int32(len(name)), id: int32(id)})
			text = append(text, name...)
		}
		id++
	}
	sortNames(list, text, 0)
	var draft Dictionary
	ids = make([]int32, len(list))
	for i, k := range list {
		draft.appendName(text[k.from:][:k.size])
		ids[i] = k.id
	}
	sorted = new(Dictionary)
	_ = sorted.UnmarshalBinary(draft.names) // the fastest way to index them
	return sorted, ids
}

// A sortKey is a name in a text, and the eight of its bytes that are being compared.
type sortKey struct {
	bytes    uint64
	from     int
	size, id int32
}

// sortNames sorts names that agree before the given depth, eight bytes at a
// time. Names share long beginnings, which would slow whole comparisons.
func sortNames(list []sortKey, text []byte, depth int) {
	name := func(k sortKey) []byte { return text[k.from:][:k.size] }
	if len(list) < 16 || depth > maxShared {
		slices.SortFunc(list, func(a, b sortKey) int { return bytes.Compare(name(a), name(b)) })
		return
	}
	for i, k := range list {
		var next [8]byte
		copy(next[:], name(k)[min(depth, int(k.size)):])
		list[i].bytes = binary.BigEndian.Uint64(next[:])
	}
	slices.SortFunc(list, func(a, b sortKey) int { return cmp.Compare(a.bytes, b.bytes) })
	for len(list) > 0 {
		n := 1
		for n < len(list) && list[n].bytes == list[0].bytes {
			n++
		}
		sortNames(list[:n], text, depth+8)
		list = list[n:]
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
		if d.id(key) >= 0 {
			return errors.New("the list of names has one twice")
		}
		d.add(key, id)
	}
	return nil
}
