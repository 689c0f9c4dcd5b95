package main

// forwardKernel is, for t = 1, 2, …, alpha[t] = (alpha[t−1]·m)∘psi[t]·inverse[t],
// where inverse[t] makes the row sum to 1. It starts with pointers to row 0.
func forwardKernel(m *machine) {
	alpha, psi, inverse := m.fetch("alpha"), m.fetch("psi"), m.fetch("inverse")
	one := m.splat(m.fetch("one"), 0)
	m.times("steps", func() {
		previous, sum := m.copyOf(alpha), m.vector()
		m.add(alpha, m.arg("width"))
		m.add(psi, m.arg("width"))
		m.add(inverse, constant(4))
		m.update(xor, sum, sum)
		m.scope(func() {
			to, factors := m.copyOf(alpha), m.copyOf(psi)
			m.rowTimesMatrix(previous, []scalar{to, factors}, func(product vector, p part) {
				m.update(mul, product, m.read(factors, p))
				m.update(add, sum, product)
				m.store(to, p.offset, product)
			})
		})
		m.across(add, sum)
		m.apply(div, sum, one, sum)
		m.storeLane(inverse, sum)
		to := m.copyOf(alpha)
		m.parts([]scalar{to}, func(p part) {
			v := m.read(to, p)
			m.update(mul, v, sum)
			m.store(to, p.offset, v)
		})
	})
}

// backwardKernel is, from the last t but one down to 0, beta[t] = u[t+1]·m and then
// u[t] = u[t]∘beta[t]·inverse[t]. It starts with pointers to the last row.
func backwardKernel(m *machine) {
	beta, u, inverse := m.fetch("beta"), m.fetch("u"), m.fetch("inverse")
	m.times("steps", func() {
		next := m.copyOf(u)
		m.subtract(beta, m.arg("width"))
		m.subtract(u, m.arg("width"))
		m.add(inverse, constant(-4))
		scale, to, factors := m.splat(inverse, 0), m.copyOf(beta), m.copyOf(u)
		m.rowTimesMatrix(next, []scalar{to, factors}, func(product vector, p part) {
			m.store(to, p.offset, product)
			factor := m.read(factors, p)
			m.update(mul, factor, scale)
			m.update(mul, factor, product)
			m.store(factors, p.offset, factor)
		})
	})
}

// rowTimesMatrix hands each part of row·m to use, and moves the pointers along.
// It takes two rows of m at a time, in sums that do not wait for each other.
func (m *machine) rowTimesMatrix(row scalar, pointers []scalar, use func(product vector, p part)) {
	matrix := m.fetch("m")
	m.tiles([]int{16, 8}, append(pointers, matrix), func(tile []part) {
		var sums [2][]vector
		for i := range sums {
			for range tile {
				v := m.vector()
				m.update(xor, v, v)
				sums[i] = append(sums[i], v)
			}
		}
		x, weights, left := m.copyOf(row), m.copyOf(matrix), m.fetch("rows")
		for _, n := range []int{2, 1} {
			m.consume(left, n, func() {
				for i := range n {
					factor := m.splat(x, 4*i)
					for j, p := range tile {
						m.scope(func() { m.apply(mulAdd, sums[i][j], factor, m.read(weights, p)) })
					}
					m.add(weights, m.arg("width"))
				}
				m.add(x, constant(4*n))
			})
		}
		for j, p := range tile {
			m.update(add, sums[0][j], sums[1][j])
			m.scope(func() { use(sums[0][j], p) })
		}
	})
}
