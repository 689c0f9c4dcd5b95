package extract

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
)

// SortedNames returns the names that keep accepts, in sorted order, and the
// number of each.
func (d *Dictionary) SortedNames(keep func(id int) bool) (names []string, ids []int32) {
	text := make([]byte, 0, 2*len(d.names))
	list := make([]sortKey, 0, d.Len())
	id := 0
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
// time. Names share long prefixes, which would slow whole comparisons.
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
