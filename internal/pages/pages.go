// Package pages allocates large tables that are read at random.
package pages

import "unsafe"

const hugePage = 2 << 20

// Make is make([]T, n), but asks the system for huge pages if the slice is
// large. That saves page faults, and most misses in the processor's cache of
// addresses, which are dear in a virtual machine.
func Make[T any](n int) []T {
	s := make([]T, n)
	if size := n * int(unsafe.Sizeof(*new(T))); size >= hugePage {
		bytes := unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), size)
		advise(bytes) // a large object starts on a page
	}
	return s
}
