package vec

import (
	"math"
	"unsafe"
)

// ExpFloor is the least exponent that the kernels take: anything lower counts
// as this. Results therefore stay clear of the slow subnormal numbers.
const ExpFloor = -50

const (
	rounder = 3 << 22     // adding it rounds a float32 to an integer
	ln2High = 0.693359375 // has so few bits that n·ln2High is exact
	ln2Low  = math.Ln2 - ln2High
)

var expConstants = [...]float32{
	ExpFloor, math.Log2E, rounder, -ln2High, -ln2Low,
	1. / 720, 1. / 120, 1. / 24, 1. / 6, 1. / 2, 1,
}

// expGo returns eˣ = 2ⁿ·eʳ, where n = round(x/ln 2), r = x − n·ln 2, and eʳ is
// seven terms of its series. The relative error is below 3e-7.
func expGo(x float32) float32 {
	if x < ExpFloor {
		x = ExpFloor
	}
	shifted := x*math.Log2E + rounder
	n := shifted - rounder
	r := x - n*ln2High - n*ln2Low
	p := 1 + r*(1+r*(1./2+r*(1./6+r*(1./24+r*(1./120+r*(1./720))))))
	return math.Float32frombits(math.Float32bits(p) + math.Float32bits(shifted)<<23)
}

// ExpRows sets maxima[i] = max_j src[i][j] and dst[i][j] = exp(src[i][j] − maxima[i]).
func ExpRows(dst, src Matrix, maxima []float32) {
	rows, stride := src.Rows, src.Stride
	if active != portable {
		x, shifts := src.base(rows, stride), address(maxima, rows)
		maxRowsAsm(shifts, x, rows, src.width())
		expRowsAsm(dst.base(rows, stride), x, shifts, unsafe.Pointer(&expConstants), rows, src.width())
		return
	}
	for i := range rows {
		maxima[i] = maxGo(src.Row(i))
		out := dst.Row(i)
		for j, x := range src.Row(i) {
			out[j] = expGo(x - maxima[i])
		}
	}
}

// maxGo is quicker than slices.Max, which must look out for NaN.
func maxGo(x []float32) float32 {
	best := x[0]
	for _, v := range x {
		if v > best {
			best = v
		}
	}
	return best
}

// Sigmoid sets x[i] = 1/(1 + exp(−x[i])).
func Sigmoid(x []float32) {
	n := vectorPart(len(x))
	if n > 0 {
		sigmoidAsm(address(x, n), unsafe.Pointer(&expConstants), n*floatSize)
	}
	for i := n; i < len(x); i++ {
		x[i] = 1 / (1 + expGo(-max(x[i], ExpFloor)))
	}
}
