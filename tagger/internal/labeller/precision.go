package labeller

import (
	"math"
	"slices"

	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/vec"
)

// maxFraction and minFraction bound how many of a weight's 16 bits come after the point.
// With fewer, rounding would change too many labels.
const maxFraction, minFraction = 12, 6

// A precision says how the weights for one token lie in cells.
type precision struct {
	arithmetic vec.Arithmetic
	unit       float32 // of Shorts
	stride     int     // in cells
}

// newPrecision takes the bits of the fraction, or 0 for float32.
func newPrecision(labels, fraction int) precision {
	if fraction == 0 {
		return precision{vec.Floats, 1, vec.Pad(labels)}
	}
	return precision{vec.Shorts, 1 / float32(int(1)<<fraction), vec.ShortStride(vec.Pad(labels))}
}

// weight returns what adds a value to a label's score, with the cells counted from first.
func (p precision) weight(first, label int, value float32) vec.Weight {
	if p.arithmetic == vec.Floats {
		return vec.Weight{Cell: first + label, Value: math.Float32bits(value)}
	}
	short := uint16(int16(math.Round(float64(value / p.unit))))
	return vec.Weight{Cell: first + label%p.stride, Value: uint32(short) << (16 * (label / p.stride))}
}

// halves returns how many labels share a cell. They are a stride apart.
func (p precision) halves() int {
	if p.arithmetic == vec.Shorts {
		return 2
	}
	return 1
}

// value returns the weight in one half of a cell.
func (p precision) value(bits uint32, half int) float32 {
	if p.arithmetic == vec.Floats {
		return math.Float32frombits(bits)
	}
	return p.unit * float32(int16(bits>>(16*half)))
}

// canNarrow reports whether all attributes have the value 1, and score single labels.
func (s Spec) canNarrow() bool {
	return s.Program != nil && !s.Given && !slices.ContainsFunc(s.Program.Rules, func(r *extract.Rule) bool { return r.Pair || r.Real })
}

// chooseFraction returns the most bits with which no sum of weights can overflow, or
// 0 if that is too few. A token has at most one attribute of each rule.
func (c *compiler) chooseFraction(spec Spec) int {
	above, below := make([]float32, spec.Labels), make([]float32, spec.Labels)
	most, least := slices.Clone(above), slices.Clone(above)
	for _, r := range spec.Program.Rules {
		clear(most)
		clear(least)
		for i := range c.namesFrom(r.Literals[0]) {
			for _, w := range c.weightsOf(c.ids[i]) {
				most[w.Label], least[w.Label] = max(most[w.Label], w.Value), min(least[w.Label], w.Value)
			}
		}
		for y := range above {
			above[y], below[y] = above[y]+most[y], below[y]-least[y]
		}
	}
	bound, rounding := max(slices.Max(above), slices.Max(below)), len(spec.Program.Rules)
	for fraction := maxFraction; fraction >= minFraction; fraction-- {
		if bound*float32(int(1)<<fraction) <= float32(math.MaxInt16-rounding) {
			return fraction
		}
	}
	return 0
}
