package extract

import (
	"errors"
	"iter"
	"slices"

	"github.com/chaintag/chaintag/internal/polyhash"
)

// A Dictionary numbers the names of attributes from 0. The zero value is empty.
// Any number of goroutines may read it while none adds to it.
type Dictionary struct {
	ids   HashIndex // by the hash of the name
	names Names
	last  []byte // the latest name, whose prefix the next may share
	count int
}

// Len returns the number of names.
func (d *Dictionary) Len() int { return d.count }

// ID returns the number of a name, or −1.
func (d *Dictionary) ID(name string) int {
	if id, ok := d.ids.Get(polyhash.Sum(name)); ok {
		return int(id)
	}
	return -1
}

// Add returns the number of a name, which it adds if it is new.
func (d *Dictionary) Add(name string) int { return int(d.AddBytes([]byte(name))) }

// AddBytes is [Dictionary.Add] for a name in a buffer.
func (d *Dictionary) AddBytes(name []byte) int32 { return d.add(name, polyhash.Sum(name)) }

// A NameBatch is names that wait to be added together, so that their reads of memory overlap.
type NameBatch struct {
	text []byte
	ends []int
	keys []uint64
}

// Append copies a name in.
func (b *NameBatch) Append(name []byte) {
	b.text = append(b.text, name...)
	b.ends, b.keys = append(b.ends, len(b.text)), append(b.keys, polyhash.Sum(name))
}

// AddAll appends the numbers of a batch's names to ids, and empties the batch.
func (d *Dictionary) AddAll(ids []int32, b *NameBatch) []int32 {
	d.ids.Prefetch(b.keys)
	start := 0
	for i, end := range b.ends {
		ids = append(ids, d.add(b.text[start:end], b.keys[i]))
		start = end
	}
	b.text, b.ends, b.keys = b.text[:0], b.ends[:0], b.keys[:0]
	return ids
}

func (d *Dictionary) add(name []byte, key uint64) int32 {
	id, ok := d.ids.Get(key)
	if ok {
		return id
	}
	id = int32(d.Len())
	d.ids.Add(key, id)
	d.count++
	d.names = appendName(d.names, d.last, name)
	d.last = append(d.last[:0], name...)
	return id
}

// Close frees what only finding and adding names needs.
func (d *Dictionary) Close() { d.ids, d.names = HashIndex{}, slices.Clone(d.names) }

// Names yields the names in order of number.
func (d *Dictionary) Names() iter.Seq[string] { return d.names.All() }

// UnmarshalBinary replaces the dictionary by the [Names] in data.
func (d *Dictionary) UnmarshalBinary(data []byte) error {
	var read Dictionary
	count := 0
	whole := Names(data).each(func(name []byte) bool {
		read.AddBytes(name)
		count++
		return true
	})
	if !whole {
		return errors.New("the list of names is malformed")
	}
	if count != read.Len() {
		return errors.New("the list of names has one twice")
	}
	*d = read
	return nil
}
