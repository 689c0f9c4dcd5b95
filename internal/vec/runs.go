package vec

import (
	"slices"
	"unsafe"
)

// Runs gathers stretches of numbers that are to be added to one slice, so that
// one call of a kernel adds them all. The zero value is ready for Reset.
type Runs struct {
	dst  []float32
	list []run
}

// A run counts in bytes.
type run struct {
	from       *float32
	to, length int
}

// lookAhead is how many runs or postings early a kernel asks for their memory.
const lookAhead = 4

// Reset starts on a slice whose length is a multiple of 8.
func (r *Runs) Reset(dst []float32) { r.dst, r.list = dst, r.list[:0] }

// Add plans dst[at+i] += src[i], as far as that is within dst. Both at and the
// length of src are multiples of 8.
func (r *Runs) Add(at int, src []float32) {
	first, end := max(-at, 0), min(len(src), len(r.dst)-at)
	if first < end {
		r.list = append(r.list, run{&src[first], (at + first) * floatSize, (end - first) * floatSize})
	}
}

// Flush does the additions, in order.
func (r *Runs) Flush() {
	if active == portable {
		addRunsGo(r.dst, r.list)
	} else {
		r.list = slices.Grow(r.list, lookAhead)
		addRunsAsm(address(r.dst, 0), address(r.list, 0), len(r.list))
	}
	clear(r.list) // A pointer left behind would keep its source alive.
	r.list = r.list[:0]
}

func addRunsGo(dst []float32, runs []run) {
	for _, r := range runs {
		addLanes(dst[r.to/floatSize:], unsafe.Slice(r.from, r.length/floatSize))
	}
}

// addLanes is to[i] += from[i], for as many whole eights as from has.
func addLanes(to, from []float32) {
	for i := 0; i+lanes <= len(from); i += lanes {
		y, x := (*[lanes]float32)(to[i:]), (*[lanes]float32)(from[i:])
		y[0], y[1], y[2], y[3] = y[0]+x[0], y[1]+x[1], y[2]+x[2], y[3]+x[3]
		y[4], y[5], y[6], y[7] = y[4]+x[4], y[5]+x[5], y[6]+x[6], y[7]+x[7]
	}
}
