package vec

import "unsafe"

// A Link is one entry of a sparse linear map: element or row From of the
// source adds to element or row To of the destination.
type Link struct{ To, From uint32 }

// AddRows is dst[l.To] += scale[k]·src[l.From] for each l = links[k], in order.
// A nil scale means ones. The caller vouches that the links are in range.
func AddRows(dst, src Matrix, links []Link, scale []float32) { addRows(dst, src, links, scale, 0) }

// AddRowsBack is the transposed map: dst[l.From] += scale[k]·src[l.To].
func AddRowsBack(dst, src Matrix, links []Link, scale []float32) { addRows(dst, src, links, scale, 1) }

var unit = []float32{1}

// addRows takes field number to of each link as its destination.
func addRows(dst, src Matrix, links []Link, scale []float32, to int) {
	if len(links) == 0 {
		return
	}
	step := 1
	if scale == nil {
		scale, step = unit, 0
	}
	if active != portable {
		fields := address(links, len(links))
		addRowsAsm(dst.base(dst.Rows, dst.Stride), src.base(src.Rows, dst.Stride),
			unsafe.Add(fields, 4*to), unsafe.Add(fields, 4*(1-to)), address(scale, (len(links)-1)*step+1),
			len(links), dst.width(), step*floatSize)
		return
	}
	for k, l := range links {
		fields := [2]uint32{l.To, l.From}
		axpyGo(dst.Row(int(fields[to])), scale[k*step], src.Row(int(fields[1-to])))
	}
}

// AddCells is [AddRows] for single elements.
func AddCells(dst, src []float32, links []Link, scale []float32) {
	if scale == nil {
		for _, l := range links {
			dst[l.To] += src[l.From]
		}
		return
	}
	for k, l := range links {
		dst[l.To] += scale[k] * src[l.From]
	}
}

// AddCellsBack is [AddRowsBack] for single elements.
func AddCellsBack(dst, src []float32, links []Link, scale []float32) {
	if scale == nil {
		for _, l := range links {
			dst[l.From] += src[l.To]
		}
		return
	}
	for k, l := range links {
		dst[l.From] += scale[k] * src[l.To]
	}
}

// Axpy sets y[i] += a·x[i].
func Axpy(y []float32, a float32, x []float32) {
	n, row := vectorPart(len(y)), uint32(0)
	if n > 0 {
		first := unsafe.Pointer(&row)
		addRowsAsm(address(y, n), address(x, n), first, first, unsafe.Pointer(&a), 1, n*floatSize, 0)
	}
	axpyGo(y[n:], a, x[n:])
}

func axpyGo(y []float32, a float32, x []float32) {
	x = x[:len(y)]
	for i := range y {
		y[i] += a * x[i]
	}
}
