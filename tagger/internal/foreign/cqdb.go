package foreign

import (
	"errors"
	"math/bits"
	"slices"
)

// CQDB is CRFsuite's list of names: a header, the offsets of 256 hash tables, a
// record for each name, the tables, and the offset of each record. Offsets count
// from the start of the chunk.
const (
	byteOrderMark = 0x62445371
	hashTables    = 256
	firstRecord   = chunkHeader + 16 + 8*hashTables
)

// parseCQDB reads the n names in a chunk. Their records are in order, so it
// needs none of the indexes.
func parseCQDB(data []byte, at, n int) (names []string, err error) {
	c := openChunk(data, at, "CQDB")
	c.take(firstRecord-chunkHeader, 1)
	for len(names) < n && c.err == nil {
		id := c.uint32()
		key := c.take(c.uint32(), 1)
		if id != len(names) || len(key) == 0 || key[len(key)-1] != 0 {
			c.fail(errors.New("a list of names is malformed"))
			break
		}
		names = append(names, string(key[:len(key)-1]))
	}
	return names, c.err
}

// marshalCQDB returns the body of the chunk.
func marshalCQDB(names []string) []byte {
	type slot struct {
		hash   uint32
		record int
	}
	var tables [hashTables][]slot
	var body, tableOffsets, recordOffsets []byte
	for id, name := range names {
		key := append([]byte(name), 0)
		s := slot{hashLittle(key), firstRecord + len(body)}
		tables[s.hash%hashTables] = append(tables[s.hash%hashTables], s)
		body = append(appendInts(body, id, len(key)), key...)
		recordOffsets = appendInts(recordOffsets, s.record)
	}
	nextOffset := func(entries int) int {
		if entries == 0 {
			return 0
		}
		return firstRecord + len(body)
	}
	for _, table := range tables {
		slots := make([]slot, 2*len(table))
		for _, s := range table {
			i := int(s.hash/hashTables) % len(slots)
			for slots[i].record != 0 {
				i = (i + 1) % len(slots)
			}
			slots[i] = s
		}
		tableOffsets = appendInts(tableOffsets, nextOffset(len(slots)), len(slots))
		for _, s := range slots {
			body = appendInts(le.AppendUint32(body, s.hash), s.record)
		}
	}
	header := appendInts(nil, 0, byteOrderMark, len(names), nextOffset(len(names)))
	return slices.Concat(header, tableOffsets, body, recordOffsets)
}

// hashLittle is Bob Jenkins's lookup3 hash with seed 0, for a key that is not empty.
func hashLittle(key []byte) uint32 {
	seed := 0xDEADBEEF + uint32(len(key))
	v := [3]uint32{seed, seed, seed}
	for {
		var block [12]byte
		key = key[copy(block[:], key):]
		for i := range v {
			v[i] += le.Uint32(block[4*i:])
		}
		if len(key) == 0 {
			break
		}
		for n, rotation := range [...]int{4, 6, 8, 16, 19, 4} {
			x, y, z := n%3, (n+1)%3, (n+2)%3
			v[x] = (v[x] - v[z]) ^ bits.RotateLeft32(v[z], rotation)
			v[z] += v[y]
		}
	}
	for n, rotation := range [...]int{14, 11, 25, 16, 4, 14, 24} {
		x, y := (n+2)%3, (n+1)%3
		v[x] = (v[x] ^ v[y]) - bits.RotateLeft32(v[y], rotation)
	}
	return v[2]
}
