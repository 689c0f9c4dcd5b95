package extract

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"iter"
	"slices"

	"github.com/chaintag/chaintag/internal/polyhash"
)

// A Dictionary numbers the names of attributes from 0. The zero value is empty.
// Any number of goroutines may read it while none adds to it.
type Dictionary struct {
	ids   map[uint64]int32 // by the hash of the name
	names Names
	last  []byte
}

// Len returns the number of names.
func (d *Dictionary) Len() int { return len(d.ids) }

// ID returns the number of a name, or −1.
func (d *Dictionary) ID(name string) int {
	if id, ok := d.ids[polyhash.Sum(name)]; ok {
		return int(id)
	}
	return -1
}

// Add returns the number of a name, which it adds if it is new.
func (d *Dictionary) Add(name string) int { return int(AddName(d, []byte(name))) }

// AddName is [Dictionary.Add] for a name in a buffer.
func AddName(d *Dictionary, name []byte) int32 {
	key := polyhash.Sum(name)
	id, ok := d.ids[key]
	if ok {
		return id
	}
	if d.ids == nil {
		d.ids = map[uint64]int32{}
	}
	id = int32(len(d.ids))
	d.ids[key] = id
	d.names = appendName(d.names, d.last, name)
	d.last = append(d.last[:0], name...)
	return id
}

// Names yields the names in order of number.
func (d *Dictionary) Names() iter.Seq[string] { return d.names.All() }

// SortedNames returns the names that keep accepts, in sorted order, and the
// number that each has in d.
func SortedNames(d *Dictionary, keep func(id int) bool) (names []string, ids []int32) {
	text, list, id := make([]byte, 0, 2*len(d.names)), make([]sortKey, 0, d.Len()), 0
	d.names.each(func(name []byte) bool {
		if keep(id) {
			list = append(list, sortKey{from: len(text), size: int32(len(name)), id: int32(id)})
			text = append(text, name...)
		}
		id++
		return true
	})
	sortNames(list, text, 0)
	all := string(text)
	names, ids = make([]string, len(list)), make([]int32, len(list))
	for i, k := range list {
		names[i], ids[i] = all[k.from:][:k.size], k.id
	}
	return names, ids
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
	var read Dictionary
	count := 0
	whole := Names(data).each(func(name []byte) bool {
		AddName(&read, name)
		count++
		return true
	})
	if !whole {
		return errors.New("the list of names is malformed")
	} else if count != read.Len() {
		return errors.New("the list of names has one twice")
	}
	*d = read
	return nil
}
