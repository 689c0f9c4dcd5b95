package vec

import "unsafe"

// Prefetch starts to bring table[i·step] into the processor's cache, for each
// index i. It changes no result, and an index may be out of range. Without it,
// a loop that does much for each element waits for few at a time.
func Prefetch[T any, I int32 | uint32](table []T, indexes []I, step int) {
	if active != portable {
		prefetchAsm(address(table, 0), address(indexes, 0), len(indexes), step*int(unsafe.Sizeof(*new(T))))
	}
}
