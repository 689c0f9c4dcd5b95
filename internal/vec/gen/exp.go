package main

// exponential loads vec.expConstants, and returns a function that replaces a
// vector x by eˣ = 2ⁿ·eʳ, where n = round(x/ln 2) and r = x − n·ln 2.
func (m *machine) exponential() (exp func(x vector), floor, one vector) {
	var c [11]vector
	table := m.fetch("constants")
	for i := range c {
		c[i] = m.splat(table, 4*i)
	}
	floor, log2e, rounder, minusLn2, taylor, one := c[0], c[1], c[2], c[3:5], c[5:10], c[10]
	return func(x vector) {
		m.update(maximum, x, floor)
		n, p := m.vector().as(x), m.vector().as(x)
		m.apply(mul, n, x, log2e.as(x))
		m.update(add, n, rounder) // now its low bits hold n as an integer
		m.apply(sub, p, n, rounder.as(x))
		for _, piece := range minusLn2 {
			m.apply(mulAdd, x, p, piece.as(x))
		}
		m.apply(mul, p, x, taylor[0].as(x))
		m.update(add, p, taylor[1])
		for _, coefficient := range []vector{taylor[2], taylor[3], taylor[4], one, one} {
			m.horner(p, x, coefficient.as(x))
		}
		m.shiftLeft(n, n, 23)
		m.apply(addInt, x, p, n)
	}, floor, one
}

// expRowsKernel is dst[i] = exp(src[i] − maxima[i]).
func expRowsKernel(m *machine) {
	exp, _, _ := m.exponential()
	dst, src, maxima := m.fetch("dst"), m.fetch("src"), m.fetch("maxima")
	m.times("rows", func() {
		shift := m.splat(maxima, 0)
		m.add(maxima, constant(4))
		m.parts([]scalar{dst, src}, func(p part) {
			v := m.read(src, p)
			m.update(sub, v, shift)
			exp(v)
			m.store(dst, p.offset, v)
		})
	})
}

// sigmoidKernel is x = 1/(1 + e⁻ˣ).
func sigmoidKernel(m *machine) {
	exp, floor, one := m.exponential()
	x, zero := m.fetch("x"), m.vector()
	m.update(xor, zero, zero)
	m.parts([]scalar{x}, func(p part) {
		v := m.read(x, p)
		m.update(maximum, v, floor)
		m.apply(sub, v, p.in(zero), v)
		exp(v)
		m.update(add, v, one)
		m.apply(div, v, p.in(one), v)
		m.store(x, p.offset, v)
	})
}
