package spool

import (
	"runtime"
	"slices"
	"sync"
	"unsafe"

	"github.com/chaintag/chaintag/internal/vec"
)

// A Record is lists of numbers, one after another, each after its size. Their
// elements must be made of 32-bit numbers.
type Record []uint32

// Append adds a list to a record.
func Append[T any](r Record, list []T) Record {
	words := recast[uint32](list)
	return append(append(r, uint32(len(words))), words...)
}

// Next takes the first list off a record, and returns it in place, or nil if it is empty.
func Next[T any](r *Record) []T {
	end := 1 + int((*r)[0])
	words := (*r)[1:end]
	*r = (*r)[end:]
	return recast[T](words)
}

// recast views the memory of s as elements of another type.
func recast[To, From any](s []From) []To {
	if len(s) == 0 {
		return nil
	}
	size := uintptr(len(s)) * unsafe.Sizeof(s[0])
	return unsafe.Slice((*To)(unsafe.Pointer(&s[0])), size/unsafe.Sizeof(*new(To)))
}

// A Store keeps records: in memory while they fit a budget, and the rest in a
// temporary file, which is removed when the store is garbage collected. Calls of
// Put may be concurrent, and so may calls of Get, but not one with the other.
type Store struct {
	mutex    sync.Mutex
	budget   int64 // bytes; 0 means no limit
	total    int64 // bytes put so far
	overflow *Spool
}

// A Place is where a store has a record. It owns one that is in memory, so that
// dropping the place frees it.
type Place struct {
	held   Record // if it is in memory
	offset int64  // in the file, in bytes
	size   int64  // in the file, in 32-bit numbers; 0 if it is in memory
}

// NewStore returns a store that has no limit yet.
func NewStore() *Store {
	s := &Store{overflow: new(Spool)}
	runtime.AddCleanup(s, (*Spool).Close, s.overflow)
	return s
}

// Limit sets the budget in bytes, where 0 means none.
func (s *Store) Limit(budget int64) { s.budget = budget }

// Put keeps a copy of a record.
func (s *Store) Put(r Record) (Place, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	data := recast[byte](r)
	s.total += int64(len(data))
	if s.budget == 0 || s.total <= s.budget {
		return Place{held: slices.Clone(r)}, nil
	}
	at := Place{offset: s.overflow.size(), size: int64(len(r))}
	_, err := s.overflow.Write(data)
	return at, err
}

// Get returns a record, which must not be changed. One from the file is read into buffer.
func (s *Store) Get(at Place, buffer *Record) (Record, error) {
	if at.size == 0 {
		return at.held, nil
	}
	*buffer = vec.Resize(*buffer, int(at.size))
	err := s.overflow.readAt(recast[byte](*buffer), at.offset)
	runtime.KeepAlive(s)
	return *buffer, err
}
