package labeller

import (
	"unsafe"

	"github.com/chaintag/chaintag/internal/polyhash"
)

// An entry is all that a model needs of one word. It is the start of a record
// without pointers, which an entryLayout describes and which never changes once
// it is in a cache.
type entry struct {
	row int64 // how many bytes further on its row of scores is; 0 if it has no weights
}

// An entryLayout says what follows an entry: a digest for each node that is
// hashed in context, a number for each that is looked up by that, a note for each
// marker, and if it has candidates what [Model.settledBy] gives. The entries of a batch share a block, with their rows after them all.
type entryLayout struct {
	digestCount, numberCount, rowLength int
}

const (
	entrySize  = int(unsafe.Sizeof(entry{}))
	digestSize = int(unsafe.Sizeof(polyhash.Digest{}))
	cacheLine  = 64
)

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

func (l entryLayout) recordSize() int {
	return roundUp(entrySize+digestSize*l.digestCount+4*l.numberCount+1, cacheLine)
}

// blockSize returns the bytes that n entries take, with their rows.
func (l entryLayout) blockSize(n int) int {
	return roundUp(n*(l.recordSize()+4*l.rowLength)+1, cacheLine)
}

// entry returns entry i of a block.
func (l entryLayout) entry(block []uint64, i int) *entry {
	return (*entry)(unsafe.Pointer(&block[i*l.recordSize()/8]))
}

// rows returns those of a block of n entries.
func (l entryLayout) rows(block []uint64, n int) []uint32 {
	return partOf[uint32](l.entry(block, 0), n*l.recordSize(), n*l.rowLength)
}

// rowOffset returns entry.row for entry i of n.
func (l entryLayout) rowOffset(i, n int) int64 { return int64((n-i)*l.recordSize() + 4*i*l.rowLength) }

func partOf[T any](e *entry, offset, length int) []T {
	return unsafe.Slice((*T)(unsafe.Add(unsafe.Pointer(e), offset)), length)
}

func (l entryLayout) digests(e *entry) []polyhash.Digest {
	return partOf[polyhash.Digest](e, entrySize, l.digestCount)
}

func (l entryLayout) numbers(e *entry) []uint32 {
	return partOf[uint32](e, entrySize+digestSize*l.digestCount, l.numberCount)
}

// firstScore returns the first of an entry's scores, or nil if it has no weights.
func (e *entry) firstScore() *uint32 {
	if e.row == 0 {
		return nil
	}
	return (*uint32)(unsafe.Add(unsafe.Pointer(e), e.row))
}
