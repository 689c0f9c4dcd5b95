// Package lbfgs minimises a smooth loss plus L1 and L2 penalties over millions
// of float32 weights. It is L-BFGS (Nocedal and Wright, Numerical Optimization,
// section 7.2), or OWL-QN (Andrew and Gao 2007) when there is an L1 penalty.
//
// All work on long vectors is done in fixed chunks whose sums are added in
// order, so the result does not depend on the number of threads.
package lbfgs

import (
	"math"

	"github.com/chaintag/chaintag/internal/parallel"
	"github.com/chaintag/chaintag/internal/vec"
)

// A Problem is Loss(w) + L1·Σ|w| + L2·Σw².
type Problem struct {
	// Loss returns the loss at w, and adds its gradient to a vector of zeros.
	Loss   func(w, gradient []float32) float64
	L1, L2 float64
	// Diagonal is a positive guess at the inverse Hessian, up to a factor.
	// The minimiser refines it in place.
	Diagonal []float32
	Threads  int
}

const (
	memory    = 6    // steps remembered
	chunkSize = 2048 // weights handled at once; a few such vectors fit the first-level cache
	maxTrials = 25   // of one line search
	armijo    = 1e-4 // share of the predicted decrease that a step must deliver
	// maxGrowth bounds a step by the one before. The first estimates of curvature
	// can be far too low, and a loss is often slow to evaluate at wild weights.
	maxGrowth = 30
)

// Vectors is how many vectors as long as the weights a minimiser needs, at most.
const Vectors = 2*memory + 5

// A Minimiser improves its weights one step at a time.
type Minimiser struct {
	Problem
	Weights []float32
	Value   float64

	origin         []float32 // the weights where the line search began
	gradient       []float32 // of the loss and the L2 penalty
	pseudoGradient []float32 // without L1, the gradient itself
	history
	taken      int     // steps
	lastLength float64 // of the last step
	chunkSums  []sums
	scratch    [][2][chunkSize]float32 // by worker
}

// New returns a minimiser that starts at weights, and takes them over.
func New(p Problem, weights []float32) *Minimiser {
	n := len(weights)
	m := &Minimiser{
		Problem:   p,
		Weights:   weights,
		origin:    make([]float32, n),
		gradient:  make([]float32, n),
		chunkSums: make([]sums, (n+chunkSize-1)/chunkSize),
		scratch:   make([][2][chunkSize]float32, parallel.Threads(p.Threads)),
	}
	m.pseudoGradient = m.gradient
	if p.L1 > 0 {
		m.pseudoGradient = make([]float32, n)
	}
	for range memory {
		m.steps = append(m.steps, step{s: make([]float32, n), y: make([]float32, n)})
	}
	m.Value = m.evaluate()
	m.forget()
	return m
}

// Step moves to better weights. It returns false, and stays, if it finds none.
func (m *Minimiser) Step() bool {
	for !m.search() {
		hadHistory := m.count > 0
		m.forget()
		if !hadHistory { // even steepest descent has failed
			return false
		}
	}
	m.remember()
	m.taken++
	if m.taken%memory == 0 && m.taken > memory && m.count == memory {
		m.adaptDiagonal()
	}
	return true
}

// search backtracks along the quasi-Newton direction until the objective has
// fallen enough. The direction and the old gradient wait in the spare step.
func (m *Minimiser) search() bool {
	slope, norm := m.chooseDirection()
	if !(slope < 0) {
		return false
	}
	spare, length := m.spare(), 1.0
	if m.count > 0 {
		length = min(1, maxGrowth*m.lastLength/norm)
	}
	for range maxTrials {
		predicted := m.move(spare.s, length)
		value := m.evaluate()
		if value < m.Value && value <= m.Value+armijo*predicted {
			m.Value, m.lastLength = value, length*norm
			return true
		}
		// Go to the minimum of the parabola through what is known, within reason.
		shrink := -length * slope / (2 * (value - m.Value - length*slope))
		if !(shrink > 0.1) {
			shrink = 0.1
		}
		length *= min(shrink, 0.5)
	}
	copy(m.Weights, m.origin)
	copy(m.gradient, spare.y)
	return false
}

// move sets the weights to origin + length·direction, and returns the change
// in the objective that the pseudo-gradient predicts. With L1, no weight may cross zero.
func (m *Minimiser) move(direction []float32, length float64) (predicted float64) {
	oldGradient := m.spare().y
	return m.sum(func(c chunk, total *sums) {
		w, origin, d := c.of(m.Weights), c.of(m.origin), c.of(direction)
		clear(c.of(m.gradient))
		copy(w, origin)
		vec.Axpy(w, float32(length), d)
		if m.L1 == 0 {
			total[0] = float32(length) * vec.Dot(c.of(oldGradient), d)
			return
		}
		for i, g := range c.of(m.pseudoGradient) {
			if w[i]*origin[i] < 0 {
				w[i] = 0
			}
			total[0] += g * (w[i] - origin[i])
		}
	})[0]
}

// evaluate returns the objective at the weights. The gradient must be zero.
func (m *Minimiser) evaluate() float64 {
	loss := m.Loss(m.Weights, m.gradient)
	norms := m.sum(func(c chunk, total *sums) {
		w := c.of(m.Weights)
		vec.Axpy(c.of(m.gradient), float32(2*m.L2), w)
		total[0] = vec.Dot(w, w)
		if m.L1 > 0 {
			var sum float64
			for _, x := range w {
				sum += math.Abs(float64(x))
			}
			total[1] = float32(sum)
		}
	})
	return loss + m.L2*norms[0] + m.L1*norms[1]
}

// updatePseudoGradient sets the pseudo-gradient: the steepest slope of the objective,
// which is zero where the L1 penalty holds a weight at zero.
func (m *Minimiser) updatePseudoGradient(c chunk) {
	if m.L1 == 0 {
		return
	}
	w, pseudo, l1 := c.of(m.Weights), c.of(m.pseudoGradient), float32(m.L1)
	for i, g := range c.of(m.gradient) {
		switch {
		case w[i] > 0, w[i] == 0 && g < -l1:
			pseudo[i] = g + l1
		case w[i] < 0, g > l1:
			pseudo[i] = g - l1
		default:
			pseudo[i] = 0
		}
	}
}

// A chunk is a range of the weights, with two scratch vectors of its length.
type chunk struct {
	from, to int
	a, b     []float32
}

func (c chunk) of(x []float32) []float32 { return x[c.from:c.to] }

// maxSums allows for the four inner products that remember takes with each step.
const maxSums = 4 * memory

type sums [maxSums]float32

// sum calls do for each chunk, and adds up what the calls put in total.
func (m *Minimiser) sum(do func(c chunk, total *sums)) (totals [maxSums]float64) {
	parallel.For(m.Threads, len(m.chunkSums), func(worker, i int) {
		from, to := i*chunkSize, min((i+1)*chunkSize, len(m.Weights))
		scratch := &m.scratch[worker]
		var total sums
		do(chunk{from, to, scratch[0][:to-from], scratch[1][:to-from]}, &total)
		m.chunkSums[i] = total
	})
	for i := range m.chunkSums {
		for k, x := range &m.chunkSums[i] {
			totals[k] += float64(x)
		}
	}
	return totals
}
