package container

import (
	"encoding/binary"
	"fmt"
	"math"
	"runtime"
	"slices"
	"unsafe"
)

// A Reader reads what a [Writer] wrote, in the same order. After the first
// fault it returns zero values, so callers need only check [Reader.Close].
// It never allocates more than the bytes that are left could fill.
type Reader struct {
	Version uint32 // of the file being read

	format Format
	rest   []byte
	err    error
}

// Failf records that the payload makes no sense.
func (r *Reader) Failf(format string, args ...any) {
	if r.err == nil {
		r.err = r.format.damaged(fmt.Sprintf(format, args...))
		r.rest = nil
	}
}

// Err returns the first fault so far.
func (r *Reader) Err() error { return r.err }

// Close returns the first fault. It is a fault to leave bytes unread.
func (r *Reader) Close() error {
	if len(r.rest) > 0 {
		r.Failf("it has %d bytes too many", len(r.rest))
	}
	return r.err
}

// Int reads a number from 0 to math.MaxInt32.
func (r *Reader) Int() int {
	if len(r.rest) > 0 && r.rest[0] < 0x80 { // most numbers
		n := r.rest[0]
		r.rest = r.rest[1:]
		return int(n)
	}
	n, size := binary.Uvarint(r.rest)
	if size <= 0 || n > math.MaxInt32 {
		r.Failf("a number is out of range")
		return 0
	}
	r.rest = r.rest[size:]
	return int(n)
}

// Count reads the length of a list whose items take at least size bytes each.
func (r *Reader) Count(size int) int {
	n := r.Int()
	if int64(n)*int64(size) > int64(len(r.rest)) {
		r.Failf("a list runs past its end")
		return 0
	}
	return n
}

// list reads a list of items of one size, and returns their bytes.
func (r *Reader) list(size int) []byte {
	n := r.Count(size) * size
	b := r.rest[:n:n]
	r.rest = r.rest[n:]
	return b
}

// Bool reads a flag.
func (r *Reader) Bool() bool { return r.Int() != 0 }

// Float64 reads one finite number.
func (r *Reader) Float64() float64 {
	if len(r.rest) < 8 {
		r.Failf("a number is missing")
		return 0
	}
	x := math.Float64frombits(binary.LittleEndian.Uint64(r.rest))
	r.rest = r.rest[8:]
	if x-x != 0 { // NaN or infinite
		r.Failf("a number is not finite")
	}
	return x
}

// Bytes reads a byte string. The result is part of the file's data, not a copy.
func (r *Reader) Bytes() []byte { return r.list(1) }

// Text reads a string.
func (r *Reader) Text() string { return string(r.Bytes()) }

// TextInPlace is Text without a copy, for data that will never change.
func (r *Reader) TextInPlace() string {
	b := r.Bytes()
	return unsafe.String(unsafe.SliceData(b), len(b))
}

// Texts reads a list of strings.
func (r *Reader) Texts() []string {
	list := make([]string, r.Count(1))
	for i := range list {
		list[i] = r.Text()
	}
	return list
}

// Uint16s reads a list of numbers.
func (r *Reader) Uint16s() []uint16 { return readNumbers[uint16](r) }

// Float32s reads a list of finite numbers.
func (r *Reader) Float32s() []float32 {
	list := readNumbers[float32](r)
	if slices.ContainsFunc(list, func(x float32) bool { return x-x != 0 }) { // NaN or infinite
		r.Failf("a number is not finite")
	}
	return list
}

func readNumbers[T uint16 | uint32 | float32](r *Reader) []T {
	size := binary.Size(T(0))
	b := r.list(size)
	list := make([]T, len(b)/size)
	_, _ = binary.Decode(b, binary.LittleEndian, list) // the sizes agree
	return list
}

// Uint32sInPlace reads a list of numbers, for data that will never change. It
// copies them only on processors that cannot read them as they lie.
func (r *Reader) Uint32sInPlace() []uint32 {
	switch runtime.GOARCH {
	case "386", "amd64", "arm64", "wasm": // little-endian, and indifferent to alignment
		b := r.list(4)
		return unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/4)
	}
	return readNumbers[uint32](r)
}

// A Float32List is numbers that are still in the file, and not yet checked.
type Float32List []byte

// Float32List is [Reader.Float32s] for a caller that needs no copy.
func (r *Reader) Float32List() Float32List { return r.list(4) }

// Len returns how many numbers are left.
func (l *Float32List) Len() int { return len(*l) / 4 }

// Next takes the first number.
func (l *Float32List) Next() float32 {
	x := math.Float32frombits(binary.LittleEndian.Uint32(*l))
	*l = (*l)[4:]
	return x
}
