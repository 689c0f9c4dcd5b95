package crf

import (
	"math"

	"github.com/chaintag/chaintag/internal/vec"
)

// A scaledPass is forward-backward in float32, on all sequences of a packing
// at once. With ψ = exp(node scores) and M = exp(pair scores), each shifted so
// that its maximum is 1:
//
//	α_t   = (α_t−1·M)∘ψ_t / z_t, where z_t makes it sum to 1
//	u_t   = β_t∘ψ_t / z_t
//	β_t−1 = M·u_t
//
// Then log Z = Σ (log z_t + shifts), p(y_t) = α_t∘β_t, and
// p(y_t−1 = i, y_t = j) = α_t−1(i)·M(i,j)·u_t(j).
type scaledPass struct {
	*chains
	alpha, beta, u  vec.Matrix // u holds ψ at first
	pairExp         vec.Matrix // M for each context, if the chains have pair scores
	pairShifts      []float32  // by context
	pairSums        vec.Matrix // Σ α⊗u for each context, or for the one M; zero between passes
	shifts, inverse []float32  // by row; inverse is 1/z
	spare           []float32
}

// maxErrorGrowth bounds ‖β_t‖/z_t, the factor by which an error in ψ or M can
// grow in Z. Raising an entry to exp(vec.ExpFloor) ≈ 2e-22 is such an error.
const maxErrorGrowth = 1e13

// run does both passes, and reports whether float32 was enough for these scores.
func (p *scaledPass) run(c *chains) bool {
	p.chains = c
	rows := c.rows()
	for _, m := range []*vec.Matrix{&p.alpha, &p.beta, &p.u} {
		m.Resize(rows, c.labels)
	}
	p.shifts, p.inverse, p.spare = vec.Resize(p.shifts, rows), vec.Resize(p.inverse, rows), vec.Resize(p.spare, rows)
	p.exponentiate()
	p.forward()
	p.backward()
	vec.DotRows(p.spare, p.beta, p.beta)
	for row, norm2 := range p.spare {
		if inverse := p.inverse[row]; !(norm2*inverse*inverse <= maxErrorGrowth*maxErrorGrowth) {
			return false
		}
	}
	return true
}

func (p *scaledPass) exponentiate() {
	vec.ExpRows(p.u, p.nodes, p.shifts)
	if p.pairs.Rows == 0 {
		return
	}
	p.pairExp.Resize(p.pairs.Rows, p.pairs.Stride)
	p.pairShifts = vec.Resize(p.pairShifts, p.pairs.Rows)
	for context := range p.pairs.Rows {
		vec.ExpRows(p.pairExp.Slice(context, context+1), p.pairs.Slice(context, context+1), p.pairShifts[context:])
		vec.Mul(p.pairExp.Row(context), p.pairExp.Row(context), p.mask)
	}
	for row := p.count(0); row < p.rows(); row++ {
		p.shifts[row] += p.pairShifts[p.context(row)] - p.shift[0]
	}
}

// matrix returns M for the move into the given row.
func (p *scaledPass) matrix(row int) vec.Matrix {
	if p.pairs.Rows == 0 {
		return p.exp
	}
	return p.square(p.pairExp.Row(p.context(row)))
}

// isPlainChain reports whether there is one sequence and one M, as in tagging.
// One call of a kernel then takes all the steps but the first.
func (p *scaledPass) isPlainChain() bool { return p.count(0) == 1 && p.pairs.Rows == 0 }

func (p *scaledPass) forward() {
	clear(p.alpha.Data)
	for t := range p.steps() {
		if t == 1 && p.isPlainChain() {
			vec.Forward(p.alpha, p.u, p.exp, p.inverse)
			return
		}
		n := p.count(t)
		alpha, psi, inverse := p.at(p.alpha, t, n), p.at(p.u, t, n), p.inverse[p.row(0, t):][:n]
		switch {
		case t == 0:
			fill(alpha.Data, 1)
		case p.pairs.Rows == 0:
			vec.MulAdd(alpha, p.at(p.alpha, t-1, n), p.exp)
		default:
			before := p.at(p.alpha, t-1, n)
			for s := range n {
				vec.AddVecMul(alpha.Row(s), before.Row(s), p.matrix(p.row(s, t)))
			}
		}
		vec.DotRows(inverse, alpha, psi)
		for s, z := range inverse {
			inverse[s] = 1 / z
		}
		vec.MulRows(alpha, alpha, psi, inverse)
	}
}

func (p *scaledPass) backward() {
	clear(p.beta.Data)
	for t := p.steps() - 1; t >= 0; t-- {
		n := p.count(t)
		beta, u := p.at(p.beta, t, n), p.at(p.u, t, n)
		fill(beta.Slice(p.count(t+1), n).Data, 1) // the sequences that end here
		vec.MulRows(u, u, beta, p.inverse[p.row(0, t):])
		switch {
		case t == 0:
		case p.isPlainChain():
			vec.Backward(p.beta, p.u, p.expInto, p.inverse)
			return
		case p.pairs.Rows == 0:
			vec.MulAdd(p.at(p.beta, t-1, n), u, p.expInto)
		default:
			for s := range n {
				vec.MulVec(p.beta.Row(p.row(s, t-1)), p.matrix(p.row(s, t)), u.Row(s))
			}
		}
	}
}

// logZ returns the log partition function of sequence s.
func (p *scaledPass) logZ(s int) float64 {
	sum, product, t := 0.0, 1.0, 0
	for ; p.count(t) > s; t++ {
		row := p.row(s, t)
		sum += float64(p.shifts[row])
		// A logarithm is slow, so take one only when the product nears its range.
		product *= float64(p.inverse[row])
		if product > 1e200 || product < 1e-200 {
			sum, product = sum-math.Log(product), 1
		}
	}
	return sum - math.Log(product) + float64(max(t-1, 0))*float64(p.shift[0])
}

// marginal and pairMarginal are for a packing of one sequence.
func (p *scaledPass) marginal(t, y int) float64 {
	return float64(p.alpha.Row(t)[y]) * float64(p.beta.Row(t)[y])
}

func (p *scaledPass) pairMarginal(t, previous, y int) float64 {
	return float64(p.alpha.Row(t - 1)[previous]) * float64(p.matrix(t).Row(previous)[y]) * float64(p.u.Row(t)[y])
}

// addMarginals adds weights[s] times the marginals of each sequence s to r.
// It uses up the pass.
func (p *scaledPass) addMarginals(r *residuals, weights []float32) {
	scale := p.spare
	for t := range p.steps() {
		copy(scale[p.row(0, t):], weights[:p.count(t)])
	}
	vec.MulRows(p.beta, p.alpha, p.beta, scale)
	vec.Axpy(r.nodes.Data, 1, p.beta.Data)
	for row, weight := range scale {
		if weight != 1 {
			vec.Scale(p.u.Row(row), weight)
		}
	}
	// Each M multiplies Σ α⊗u only once.
	sums := &p.pairSums
	sums.Resize(max(p.pairs.Rows, 1), len(p.exp.Data))
	for t := 1; t < p.steps(); t++ {
		n := p.count(t)
		alpha, u := p.at(p.alpha, t-1, n), p.at(p.u, t, n)
		if p.pairs.Rows == 0 {
			vec.MulAddT(p.square(sums.Data), alpha, u)
			continue
		}
		for s := range n {
			vec.AddOuter(p.square(sums.Row(p.context(p.row(s, t)))), alpha.Row(s), u.Row(s))
		}
	}
	// Each row goes through all the rest while it is in the nearest cache.
	for context := range sums.Rows {
		sum := sums.Row(context)
		if p.pairs.Rows == 0 {
			vec.Mul(sum, sum, p.exp.Data)
		} else {
			vec.Mul(sum, sum, p.pairExp.Row(context))
			vec.Axpy(r.pairs.Row(context), 1, sum)
		}
		vec.Axpy(r.transitions.Data, 1, sum)
		clear(sum)
	}
}
