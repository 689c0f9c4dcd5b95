package crf

import "github.com/chaintag/chaintag/internal/vec"

// A hybridVector has a number for each weight. Those of frequent attributes live
// in weight rows, and the rest in the order of the layout, so that an online
// update need not scatter or gather anything.
type hybridVector struct {
	flat []float32 // stale for the frequent attributes, until flatten
	rows [kinds]vec.Matrix
}

// newHybrid returns x as a hybrid vector, which takes it over.
func (f *objective) newHybrid(x []float32) hybridVector {
	v := hybridVector{flat: x}
	for _, p := range f.projections {
		v.rows[p.kind] = vec.NewMatrix(p.rows.Rows, p.rows.Stride)
		p.scatter(v.rows[p.kind], x, 1)
	}
	return v
}

// parts returns the slices that hold the vector.
func (v *hybridVector) parts() [kinds + 1][]float32 {
	return [...][]float32{v.flat, v.rows[nodeKind].Data, v.rows[pairKind].Data}
}

// The indexes of the parts. The rows of kind k are part firstRowPart + k.
const (
	flatPart = iota
	firstRowPart
)

// A segment is some neighbouring weights in one of the parts.
type segment struct{ part, from, to int }

func (v *hybridVector) at(seg segment) []float32 {
	if seg.part == flatPart {
		return v.flat[seg.from:seg.to]
	}
	return v.rows[seg.part-firstRowPart].Data[seg.from:seg.to]
}

// flatten returns all of a hybrid vector in the order of the layout.
func (f *objective) flatten(v *hybridVector) []float32 {
	for _, p := range f.projections {
		p.gather(v.flat, v.rows[p.kind], 1)
	}
	return v.flat
}
