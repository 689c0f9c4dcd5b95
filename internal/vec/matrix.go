package vec

import (
	"unsafe"

	"github.com/chaintag/chaintag/internal/pages"
)

const (
	lanes     = 8 // rows are padded to a multiple of this
	floatSize = 4
)

// Pad rounds a row length up to what the kernels need.
func Pad(n int) int { return (n + lanes - 1) &^ (lanes - 1) }

// A Matrix is stored by rows. Stride is a multiple of 8, and kernels treat the
// padding at the end of a row like any other column.
type Matrix struct {
	Data         []float32
	Rows, Stride int
}

// NewMatrix returns a matrix of zeros with at least the given columns.
func NewMatrix(rows, columns int) Matrix {
	return Matrix{pages.Make[float32](rows * Pad(columns)), rows, Pad(columns)}
}

// Resize gives m a new shape, in its old memory if that is large enough.
// The contents are then arbitrary.
func (m *Matrix) Resize(rows, columns int) {
	m.Rows, m.Stride = rows, Pad(columns)
	m.Data = Resize(m.Data, m.Rows*m.Stride)
}

// Resize returns a slice of length n, in the memory of s if that is large
// enough. Its contents are arbitrary.
func Resize[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, max(n, cap(s)+cap(s)/2))
	}
	return s[:n]
}

// Row returns row i, padding included.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Stride] }

// Slice returns the rows in [from, to), sharing their memory.
func (m Matrix) Slice(from, to int) Matrix {
	return Matrix{m.Data[from*m.Stride : to*m.Stride], to - from, m.Stride}
}

// Transpose sets dst[j][i] = src[i][j] for i < src.Rows and j < dst.Rows.
func Transpose(dst, src Matrix) {
	const band = 8 // rows at a time, so that writes fill cache lines
	whole := src.Rows &^ (band - 1)
	for i := 0; i < whole; i += band {
		row := func(k int) []float32 { return src.Row(i + k)[:dst.Rows] }
		r0, r1, r2, r3, r4, r5, r6, r7 := row(0), row(1), row(2), row(3), row(4), row(5), row(6), row(7)
		for j := range r0 {
			d := (*[band]float32)(dst.Data[j*dst.Stride+i:])
			d[0], d[1], d[2], d[3], d[4], d[5], d[6], d[7] = r0[j], r1[j], r2[j], r3[j], r4[j], r5[j], r6[j], r7[j]
		}
	}
	for i := whole; i < src.Rows; i++ {
		for j, x := range src.Row(i)[:dst.Rows] {
			dst.Row(j)[i] = x
		}
	}
}

// width is the bytes in a row.
func (m Matrix) width() int { return m.Stride * floatSize }

// base returns the address of m for a kernel that takes it to be rows × stride.
// Assembly checks no bounds, so they are checked here.
func (m Matrix) base(rows, stride int) unsafe.Pointer {
	if m.Stride != stride || stride%lanes != 0 {
		panic("vec: strides differ or are not padded")
	}
	return address(m.Data, rows*stride)
}

// address returns the address of s, which must hold n elements.
func address[T any](s []T, n int) unsafe.Pointer {
	return unsafe.Pointer(unsafe.SliceData(s[:n:len(s)]))
}

// vectorPart returns how many of n elements the assembly takes. The portable
// twin takes the rest.
func vectorPart(n int) int {
	if active == portable {
		return 0
	}
	return n &^ (lanes - 1)
}
