package lbfgs

import (
	"math"

	"github.com/chaintag/chaintag/internal/vec"
)

// adaptDiagonal moves the diagonal towards what the remembered steps show:
// along one weight, the inverse curvature is about r = √(Σs²/Σy²). It sets
//
//	D ← D^0.7 · r^0.16, which tends to about √r
//
// The exponent stays short of 1, as steep weights are also those that overlap most.
func (m *Minimiser) adaptDiagonal() {
	flattest := float32(1 / max(2*m.L2, 1e-3)) // the greatest r, as the penalty alone curves so much
	m.sum(func(c chunk, _ *sums) {
		ss, yy := c.a, c.b
		clear(ss)
		clear(yy)
		for i := range m.count {
			s, y, scale := c.of(m.steps[i].s), c.of(m.steps[i].y), float32(1/m.steps[i].sy[0])
			for k := range ss {
				ss[k] += scale * s[k] * s[k]
				yy[k] += scale * y[k] * y[k]
			}
		}
		d := c.of(m.Diagonal)
		for k, old := range d {
			if r2 := min(ss[k]/yy[k], flattest*flattest); r2 > 1e-20 {
				d[k] = roughExp((70*roughLog(old) + 8*roughLog(r2)) / 100)
			}
		}
	})
	m.refreshProducts()
}

// The bits of a float32 are a fair logarithm, and a very cheap one.
const bitsOfOne = 127 << 23

func roughLog(x float32) int64 { return int64(math.Float32bits(x)) - bitsOfOne }
func roughExp(x int64) float32 { return math.Float32frombits(uint32(x + bitsOfOne)) }

// refreshProducts recomputes the inner products that involve the diagonal.
func (m *Minimiser) refreshProducts() {
	for i := range m.count {
		totals := m.sum(func(c chunk, total *sums) {
			vec.Mul(c.a, c.of(m.Diagonal), c.of(m.steps[i].y))
			total[memory] = vec.Dot(c.a, c.of(m.pseudoGradient))
			for j := i; j < m.count; j++ {
				total[j-i] = vec.Dot(c.a, c.of(m.steps[j].y))
			}
		})
		m.steps[i].yDy, m.steps[i].yDg = [memory]float64(totals[:memory]), totals[memory]
	}
}
