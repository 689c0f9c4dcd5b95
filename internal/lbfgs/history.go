package lbfgs

import (
	"math"

	"github.com/chaintag/chaintag/internal/vec"
)

// history holds the last steps, newest first, and their inner products. With
// those the two-loop recursion runs on a few numbers, and the long vectors are
// read only twice an iteration (Chen, Wang and Zhou 2014). D is the diagonal
// and g the pseudo-gradient.
type history struct {
	steps []step // the first count are remembered; the last is also the spare
	count int
	gDg   float64 // g·D·g, as of the last restart from steepest descent
}

// A step is a change s in the weights and the change y in the gradient.
type step struct {
	s, y    []float32
	sg, yDg float64         // s·g and y·D·g
	sy, yDy [memory]float64 // [k] is this y with the s, or with D·y, of the step k before it
}

// spare returns the step whose memory the next one takes.
func (h *history) spare() *step { return &h.steps[memory-1] }

// forget starts again from steepest descent.
func (m *Minimiser) forget() {
	m.count = 0
	m.gDg = m.sum(func(c chunk, total *sums) {
		m.updatePseudoGradient(c)
		vec.Mul(c.a, c.of(m.Diagonal), c.of(m.pseudoGradient))
		total[0] = vec.Dot(c.a, c.of(m.pseudoGradient))
	})[0]
}

// remember adds the step just taken to the history.
func (m *Minimiser) remember() {
	newest := *m.spare()
	copy(m.steps[1:], m.steps)
	m.steps[0], m.count = newest, min(m.count+1, memory)
	totals := m.sum(func(c chunk, total *sums) {
		s, y, g := c.of(newest.s), c.of(newest.y), c.of(m.pseudoGradient)
		copy(s, c.of(m.Weights))
		vec.Axpy(s, -1, c.of(m.origin))
		vec.Scale(y, -1)
		vec.Axpy(y, 1, c.of(m.gradient))
		m.updatePseudoGradient(c)
		dg, dy := c.a, c.b
		vec.Mul(dg, c.of(m.Diagonal), g)
		vec.Mul(dy, c.of(m.Diagonal), y)
		for i := range m.count {
			oldS, oldY := c.of(m.steps[i].s), c.of(m.steps[i].y)
			total[4*i], total[4*i+1] = vec.Dot(oldS, g), vec.Dot(oldS, y)
			total[4*i+2], total[4*i+3] = vec.Dot(oldY, dg), vec.Dot(oldY, dy)
		}
	})
	for i := range m.count {
		m.steps[i].sg, m.steps[0].sy[i] = totals[4*i], totals[4*i+1]
		m.steps[i].yDg, m.steps[0].yDy[i] = totals[4*i+2], totals[4*i+3]
	}
	if !(m.steps[0].sy[0] > 0) { // the loss is not convex here
		m.forget()
	}
}

// twoLoop returns the direction −H·g as Σ onS[i]·sᵢ + D·(onG·g + Σ onY[i]·yᵢ).
func (h *history) twoLoop() (onS, onY [memory]float64, onG float64) {
	if h.count == 0 {
		return onS, onY, -1 / math.Sqrt(h.gDg)
	}
	steps := h.steps[:h.count]
	sy := func(older, newer int) float64 { return steps[newer].sy[older-newer] }
	yDy := func(i, j int) float64 { return steps[min(i, j)].yDy[max(i, j)-min(i, j)] }

	var alpha [memory]float64
	for i := range steps {
		sq := -steps[i].sg
		for j := range i {
			sq -= alpha[j] * sy(i, j)
		}
		alpha[i] = sq / sy(i, i)
	}
	gamma := sy(0, 0) / yDy(0, 0)
	for i := range steps {
		onY[i] = -gamma * alpha[i]
	}
	for i := len(steps) - 1; i >= 0; i-- {
		yr := -gamma * steps[i].yDg
		for j := range steps {
			yr += onY[j] * yDy(i, j)
			if j > i {
				yr += onS[j] * sy(j, i)
			}
		}
		onS[i] = alpha[i] - yr/sy(i, i)
	}
	return onS, onY, -gamma
}

// chooseDirection puts the direction and the gradient in the spare step, marks
// the origin, and returns the slope along the direction and its length.
func (m *Minimiser) chooseDirection() (slope, norm float64) {
	onS, onY, onG := m.twoLoop()
	spare := m.spare()
	totals := m.sum(func(c chunk, total *sums) {
		d, g, w := c.a, c.of(m.pseudoGradient), c.of(m.Weights)
		copy(d, g)
		vec.Scale(d, float32(onG))
		for i := range m.count {
			vec.Axpy(d, float32(onY[i]), c.of(m.steps[i].y))
		}
		vec.Mul(d, d, c.of(m.Diagonal))
		for i := range m.count {
			vec.Axpy(d, float32(onS[i]), c.of(m.steps[i].s))
		}
		if m.L1 > 0 {
			// A weight may leave zero only downhill. Holding the others to
			// that too, as the paper does, slows convergence.
			for i := range d {
				if w[i] == 0 && d[i]*g[i] >= 0 {
					d[i] = 0
				}
			}
		}
		total[0], total[1] = vec.Dot(d, g), vec.Dot(d, d)
		copy(c.of(spare.s), d)
		copy(c.of(spare.y), c.of(m.gradient))
		copy(c.of(m.origin), w)
	})
	return totals[0], math.Sqrt(totals[1])
}
