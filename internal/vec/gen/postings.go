package main

// addPostingsKernel adds each listed posting to the scores, as vec.Postings
// describes. Places and sizes count floats, not bytes.
func addPostingsKernel(m *machine) {
	list, at, scores, size := m.fetch("list"), m.fetch("at"), m.fetch("scores"), m.fetch("size")
	m.times("count", func() {
		body, header, room := m.register(), m.register(), m.fetch("total")
		m.loadUint32(body, list, 0)
		m.add(list, constant(4))
		m.ifLess(body, room, func() {
			m.subtract(room, body) // counts the header too
			m.index(body, m.arg("postings"))
			m.loadUint32(header, body, 0)
			m.ifOdd(header, func() {
				m.halve(header)
				m.add(room, constant(-1))
				m.ifLess(header, room, func() { m.addDense(scores, size, at, body, header, list, room) })
			}, func() {
				m.ifLess(header, room, func() { m.addSparse(scores, size, at, body, header) })
			})
		})
		m.add(at, m.arg("step"))
	})
}

func (m *machine) addSparse(scores, size, at, body, words scalar) {
	m.consume(words, 2, func() {
		cell := m.register()
		m.loadUint32(cell, body, 4)
		m.add(cell, at)
		m.add(body, constant(8))
		m.ifLess(cell, size, func() {
			m.index(cell, scores)
			m.addLane(cell, body, m.vector(), m.vector())
		})
	})
}

// addDense asks meanwhile for the memory of a later posting, which is mostly as long.
func (m *machine) addDense(scores, size, at, body, length, list, spare scalar) {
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
	m.add(length, length) // twice, for the size of a float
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
				m.update(add, sum, m.read(body, p))
				m.store(to, p.offset, sum)
			})
		}
	})
}
