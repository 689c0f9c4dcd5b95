package container

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"slices"
)

// An archive is a file of parts that can be read and checked one by one, so
// that those that are not wanted are never touched:
//
//	header    as of any file
//	count     uint32
//	contents  for each part, its size as a uint64 and its CRC-32C
//	checksum  uint32, CRC-32C of all that comes before
//	parts     each a payload
const (
	countSize = 4
	entrySize = 8 + checksumSize
)

// An ArchiveWriter builds an archive in memory.
type ArchiveWriter struct {
	format Format
	parts  [][]byte
}

// NewArchive starts an archive of this kind.
func (f Format) NewArchive() *ArchiveWriter { return &ArchiveWriter{format: f} }

// Add returns the number of the part that encode writes. Equal parts are stored once.
func (a *ArchiveWriter) Add(encode func(*Writer)) int {
	var w Writer
	encode(&w)
	if i := slices.IndexFunc(a.parts, func(part []byte) bool { return bytes.Equal(part, w.data) }); i >= 0 {
		return i
	}
	a.parts = append(a.parts, w.data)
	return len(a.parts) - 1
}

// Finish adds a last part, which says what the others are, and returns the whole file.
func (a *ArchiveWriter) Finish(index func(*Writer)) []byte {
	var last Writer
	index(&last)
	parts := append(a.parts, last.data)
	head := a.format.NewWriter()
	head.data = binary.LittleEndian.AppendUint32(head.data, uint32(len(parts)))
	for _, part := range parts {
		head.data = binary.LittleEndian.AppendUint64(head.data, uint64(len(part)))
		head.data = binary.LittleEndian.AppendUint32(head.data, crc32.Checksum(part, castagnoli))
	}
	return slices.Concat(append([][]byte{head.Finish()}, parts...)...)
}

// A Store holds the bytes of a file.
type Store struct {
	Size int64
	// Fetch returns a range of the bytes. They must never change afterwards.
	Fetch func(offset, size int64) ([]byte, error)
	// Trusted skips the parts' checksums, as for a file that is embedded in the program.
	Trusted bool
}

// An Archive reads the parts of a file.
type Archive struct {
	format  Format
	version uint32
	store   Store
	parts   []part
}

type part struct {
	offset, size int64
	checksum     uint32
}

// VersionOf returns the version of a file of this kind, or 0 for any other file.
func (f Format) VersionOf(store Store) (uint32, error) {
	header, err := store.Fetch(0, min(store.Size, int64(headerSize)))
	if err != nil || len(header) < headerSize || !f.Matches(header) {
		return 0, err
	}
	return versionIn(header), nil
}

// OpenArchive checks a file's list of contents.
func (f Format) OpenArchive(store Store) (*Archive, error) {
	head, err := store.Fetch(0, min(store.Size, int64(headerSize+countSize)))
	if err != nil {
		return nil, err
	}
	if err := f.checkHeader(head); err != nil {
		return nil, err
	}
	count := int64(binary.LittleEndian.Uint32(head[headerSize:]))
	offset := int64(len(head)) + count*entrySize + checksumSize
	if offset > store.Size {
		return nil, f.damaged("it is cut short")
	}
	head, err = store.Fetch(0, offset)
	if err != nil {
		return nil, err
	}
	r, err := f.NewReader(head)
	if err != nil {
		return nil, err
	}
	a := &Archive{format: f, version: r.Version, store: store}
	for entry := range slices.Chunk(r.rest[countSize:], entrySize) {
		size := binary.LittleEndian.Uint64(entry)
		if size > uint64(store.Size-offset) {
			return nil, f.damaged("it is cut short")
		}
		a.parts = append(a.parts, part{offset, int64(size), binary.LittleEndian.Uint32(entry[8:])})
		offset += int64(size)
	}
	if offset < store.Size {
		return nil, f.damaged("it has bytes after its end")
	}
	return a, nil
}

// Index returns a reader of the last part.
func (a *Archive) Index() *Reader { return a.Part(len(a.parts) - 1) }

// Part returns a reader of one part. If that is missing or damaged, the reader has failed.
func (a *Archive) Part(i int) *Reader {
	r := &Reader{Version: a.version, format: a.format}
	if i < 0 || i >= len(a.parts) {
		r.Failf("a part is missing")
		return r
	}
	r.rest, r.err = a.store.Fetch(a.parts[i].offset, a.parts[i].size)
	if r.err != nil {
		r.rest = nil
	} else if !a.store.Trusted && crc32.Checksum(r.rest, castagnoli) != a.parts[i].checksum {
		r.Failf(wrongChecksum)
	}
	return r
}
