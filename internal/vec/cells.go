package vec

import (
	"math"
	"unsafe"
)

// An Arithmetic says what a cell, which has 32 bits, holds.
type Arithmetic uint8

// The kinds of arithmetic.
const (
	Floats Arithmetic = iota // one float32
	Shorts                   // two int16, which wrap around
)

// Cells returns the memory of some floats.
func Cells(floats []float32) []uint32 {
	return unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(floats))), len(floats))
}

// FloatsOf returns the memory of some cells of [Floats].
func FloatsOf(cells []uint32) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(cells))), len(cells))
}

func (a Arithmetic) add(x, y uint32) uint32 {
	if a == Floats {
		return math.Float32bits(math.Float32frombits(x) + math.Float32frombits(y))
	}
	const signs = 0x8000_8000 // added apart, so that nothing is carried from one half to the other
	return (x&^signs + y&^signs) ^ (x^y)&signs
}

// addLanes is to[i] += from[i], for as many whole eights as from has.
func (a Arithmetic) addLanes(to, from []uint32) {
	if a == Shorts {
		for i, x := range from[:len(from)/lanes*lanes] {
			to[i] = Shorts.add(to[i], x)
		}
		return
	}
	for i := 0; i+lanes <= len(from); i += lanes {
		y, x := (*[lanes]float32)(unsafe.Pointer((*[lanes]uint32)(to[i:]))), (*[lanes]float32)(unsafe.Pointer(&from[i]))
		y[0], y[1], y[2], y[3] = y[0]+x[0], y[1]+x[1], y[2]+x[2], y[3]+x[3]
		y[4], y[5], y[6], y[7] = y[4]+x[4], y[5]+x[5], y[6]+x[6], y[7]+x[7]
	}
}

// ShortStride returns how many cells of [Shorts] hold a row of so many scores. Score y
// is in cell y mod that: in the low half for the first ones, and then in the high half.
func ShortStride(scores int) int { return Pad((scores + 1) / 2) }

// Widen adds to each listed row of scores that of the cells, in multiples of a unit.
// The unit is a power of two, so the products are exact.
func Widen(scores Matrix, cells []uint32, rows []uint32, unit float32) {
	low := ShortStride(scores.Stride)
	if len(rows) == 0 {
		return
	}
	if active == portable {
		widenGo(scores, cells, rows, unit)
		return
	}
	last := int(rows[len(rows)-1]) // they are in order
	constants := [2]uint32{math.Float32bits(unit / (1 << 16)), 0xffff_0000}
	widenAsm(scores.base(last+1, scores.Stride), address(cells, (last+1)*low), address(rows, 0), unsafe.Pointer(&constants),
		len(rows), low*floatSize, (scores.Stride-low)*floatSize)
}

func widenGo(scores Matrix, cells []uint32, rows []uint32, unit float32) {
	low := ShortStride(scores.Stride)
	for _, t := range rows {
		row := scores.Row(int(t))
		for y, cell := range cells[int(t)*low:][:low] {
			row[y] += unit * float32(int16(cell))
			if low+y < len(row) {
				row[low+y] += unit * float32(int16(cell>>16))
			}
		}
	}
}
