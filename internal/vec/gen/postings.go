package main

// addPostingsKernel adds each listed posting to the scores, as vec.Postings
// describes. Places and sizes count cells, not bytes.
func addPostingsKernel(m *machine, op operation) {
	list, rows, scores, size := m.fetch("list"), m.fetch("rows"), m.fetch("scores"), m.fetch("size")
	m.times("count", func() {
		at, body, header, room := m.register(), m.register(), m.register(), m.fetch("total")
		m.loadUint32(at, rows, 0)
		m.add(rows, constant(4))
		m.multiply(at, m.arg("step"))
		m.add(at, m.arg("at"))
		m.loadUint32(body, list, 0)
		m.add(list, constant(4))
		m.ifLess(body, room, func() {
			m.subtract(room, body) // counts the header too
			m.index(body, m.arg("postings"))
			m.loadUint32(header, body, 0)
			m.ifOdd(header, func() {
				m.halve(header)
				m.add(room, constant(-1))
				m.ifLess(header, room, func() { m.addDense(op, scores, size, at, body, header, list, room) })
			}, func() {
				m.ifLess(header, room, func() { m.addSparse(op, scores, size, at, body, header) })
			})
		})
	})
}

func (m *machine) addSparse(op operation, scores, size, at, body, words scalar) {
	m.consume(words, 2, func() {
		cell := m.register()
		m.loadUint32(cell, body, 4)
		m.add(cell, at)
		m.add(body, constant(8))
		m.ifLess(cell, size, func() {
			m.index(cell, scores)
			m.addLane(op, cell, body, m.vector(), m.vector())
		})
	})
}

// addDense asks meanwhile for the memory of a later posting, which is mostly as long.
func (m *machine) addDense(op operation, scores, size, at, body, length, list, spare scalar) {
	to := m.register()
	m.loadUint32(to, body, 4)
	m.add(to, at)
	m.add(body, constant(8))
	m.ifNegative(to, func() { // it starts before the scores
		m.add(length, to)
		m.multiply(to, m.set(spare, constant(-4)))
		m.add(body, to)
		m.move(to, constant(0))
	})
	m.subtract(m.set(spare, size), to)
	m.subtract(spare, length)
	m.ifNegative(spare, func() { m.add(length, spare) }) // it ends after them
	m.index(to, scores)
	m.add(length, length) // twice, for the size of a cell
	m.add(length, length)
	later := spare
	m.loadUint32(later, list, 4*(lookAhead-1))
	m.index(later, m.arg("postings"))
	m.tilesOf(length, []int{64, 16, 8}, []scalar{body, to, later}, func(tile []part) {
		for _, p := range tile {
			if p.offset%cacheLine == 0 {
				m.prefetch(later, p.offset+cacheLine)
			}
			m.scope(func() {
				sum := m.read(to, p)
				m.update(op, sum, m.read(body, p))
				m.store(to, p.offset, sum)
			})
		}
	})
}

// widenKernel adds to each listed row of scores a factor times its cells' low
// halves, which take "low" bytes of a row, and then their high ones. A half is
// read at the top of an int32, so the factor is over 2¹⁶.
func widenKernel(m *machine) {
	rows, constants := m.fetch("rows"), m.fetch("constants")
	factor, topHalf := m.splat(constants, 0), m.splat(constants, 4)
	m.times("count", func() {
		row, scores := m.register(), m.fetch("low")
		m.loadUint32(row, rows, 0)
		m.add(rows, constant(4))
		m.add(scores, m.arg("high"))
		m.multiply(scores, row)
		m.add(scores, m.arg("scores"))
		m.multiply(row, m.arg("low"))
		m.add(row, m.arg("cells"))
		for _, half := range []string{"low", "high"} {
			m.scope(func() {
				cells := m.copyOf(row)
				m.tilesOf(m.fetch(half), []int{32, 8}, []scalar{scores, cells}, func(tile []part) {
					for _, p := range tile {
						m.scope(func() {
							x, sum := m.read(cells, p), m.read(scores, p)
							if half == "low" {
								m.shiftLeft(x, x, 16)
							} else {
								m.update(and, x, topHalf)
							}
							m.toFloat(x, x)
							m.apply(mulAdd, sum, x, p.in(factor))
							m.store(scores, p.offset, sum)
						})
					}
				})
			})
		}
	})
}
