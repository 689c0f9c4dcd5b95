package vec

import (
	"slices"
	"unsafe"
)

// Runs gathers stretches of cells that are to be added to one slice, so that
// one call of a kernel adds them all. The zero value is ready for Reset.
type Runs struct {
	arithmetic Arithmetic
	dst        []uint32
	list       []run
}

// A run counts in bytes.
type run struct {
	from       *uint32
	to, length int
}

// lookAhead is how many runs or postings early a kernel asks for their memory.
const lookAhead = 4

// Reset starts on a slice whose length is a multiple of 8.
func (r *Runs) Reset(a Arithmetic, dst []uint32) { r.arithmetic, r.dst, r.list = a, dst, r.list[:0] }

// Add plans dst[at+i] += src[i], as far as that is within dst. Both at and the
// length of src are multiples of 8.
func (r *Runs) Add(at int, src []uint32) {
	first, end := max(-at, 0), min(len(src), len(r.dst)-at)
	if first < end {
		r.list = append(r.list, run{&src[first], (at + first) * floatSize, (end - first) * floatSize})
	}
}

// Flush does the additions, in order.
func (r *Runs) Flush() {
	r.list = slices.Grow(r.list, lookAhead)
	switch {
	case active == portable:
		addRunsGo(r.arithmetic, r.dst, r.list)
	case r.arithmetic == Shorts:
		addShortRunsAsm(address(r.dst, 0), address(r.list, 0), len(r.list))
	default:
		addRunsAsm(address(r.dst, 0), address(r.list, 0), len(r.list))
	}
	clear(r.list) // A pointer left behind would keep its source alive.
	r.list = r.list[:0]
}

func addRunsGo(a Arithmetic, dst []uint32, runs []run) {
	for _, r := range runs {
		a.addLanes(dst[r.to/floatSize:], unsafe.Slice(r.from, r.length/floatSize))
	}
}
