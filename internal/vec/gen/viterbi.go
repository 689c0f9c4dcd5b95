package main

import "slices"

// undecided is vec.undecided.
const undecided = 4096

// maxPlusKernel is scores[t][j] += max_i(scores[t−1][i] + pairs[i][j]) − max scores[t−1],
// over the rivals i. path[t−1] becomes the only rival, or undecided.
func maxPlusKernel(m *machine) {
	row, path := m.fetch("scores"), m.fetch("path")
	m.times("steps", func() {
		previous := m.copyOf(row)
		shift := m.rowMaximum(row)
		count := m.listRivals(previous, shift)
		m.scope(func() {
			only := m.register()
			m.loadUint32(only, m.fetch("rivals"), 0)
			m.ifAtLeast(count, 2, func() { m.move(only, constant(undecided)) })
			m.store64(path, only)
			m.add(path, constant(8))
		})
		current, pairs := m.copyOf(row), m.fetch("pairs")
		m.tiles([]int{96, 80, 72, 64, 56, 48, 40, 32, 24, 16, 8}, []scalar{current, pairs}, func(tile []part) {
			best, score := m.readTile(pairs, tile), m.splat(previous, 0) // label 0 is as good a start as any
			for _, b := range best {
				m.update(add, b, score)
			}
			rival, at := m.fetch("rivals"), m.register()
			m.consume(m.copyOf(count), 1, func() {
				m.loadUint32(at, rival, 0)
				m.add(at, at) // twice, for the size of a float
				m.add(at, at)
				m.add(at, previous)
				m.broadcast(score, at, 0)
				m.loadUint32(at, rival, 0)
				m.multiply(at, m.arg("width"))
				m.add(at, pairs)
				m.add(rival, constant(8))
				for j, p := range tile {
					m.scope(func() {
						v := m.read(at, p)
						m.update(add, v, score)
						m.update(maximum, best[j], v)
					})
				}
			})
			for j, p := range tile {
				m.update(sub, best[j], shift)
				m.load(score, current, p.offset)
				m.update(add, best[j], score)
				m.store(current, p.offset, best[j])
			}
		})
	})
}

// listRivals lists each i for which row[i] + slack[i] ≥ leader, and returns how many.
func (m *machine) listRivals(row scalar, leader vector) (count scalar) {
	count = m.copyOf(constant(0))
	m.scope(func() {
		scores, slack, list, first := m.copyOf(row), m.fetch("slack"), m.fetch("rivals"), m.copyOf(constant(0))
		m.scope(func() { m.store64(list, m.copyOf(constant(undecided))) }) // in case there is none
		m.tiles([]int{64, 56, 48, 40, 32, 24, 16, 8}, []scalar{scores, slack}, func(tile []part) {
			bits := m.copyOf(constant(-1))
			for _, p := range slices.Backward(tile) {
				m.scope(func() {
					lead, allowance := m.read(scores, p), m.read(slack, p)
					m.update(add, lead, allowance)
					m.update(sub, lead, leader)
					m.update(or, lead, allowance) // so that the padding stays out even after a NaN
					m.pushSigns(bits, m.register(), lead)
				})
			}
			m.invert(bits)
			m.eachBit(bits, func(label scalar) {
				m.add(label, first)
				m.store64(list, label)
				m.add(list, constant(8))
				m.add(count, constant(1))
			})
			m.add(first, constant(len(tile)*m.lanes))
		})
	})
	return count
}

// backtrackKernel is path[t] = the first argmax_i(scores[t][i] + into[path[t+1]][i]),
// where it is undecided. The caller points path just past the element to write, and scores at its row.
func backtrackKernel(m *machine) {
	path, scores, label := m.fetch("path"), m.fetch("scores"), m.register()
	m.loadUint32(label, path, 0)
	m.times("steps", func() {
		m.add(path, constant(-8))
		known := m.register()
		m.loadUint32(known, path, 0)
		m.ifAtLeast(known, undecided, func() {
			m.bestBefore(label, scores)
			m.store64(path, label)
			m.move(known, label)
		})
		m.move(label, known)
		m.add(scores, m.arg("back"))
	})
}

// bestBefore replaces a label by the best one before it. It takes no branch:
// ranks holds falling numbers, and the highest rank among the lanes that equal
// the maximum tells the first index.
func (m *machine) bestBefore(label, scores scalar) {
	m.multiply(label, m.arg("width"))
	m.add(label, m.arg("into"))
	each := func(body func(total vector, ranks scalar, p part)) {
		m.scope(func() {
			a, b, ranks := m.copyOf(scores), m.copyOf(label), m.fetch("ranks")
			m.parts([]scalar{a, b, ranks}, func(p part) {
				total := m.read(a, p)
				m.update(add, total, m.read(b, p))
				body(total, ranks, p)
			})
		})
	}
	best, rank := m.splat(scores, 0), m.vector()
	m.update(add, best, m.splat(label, 0))
	each(func(total vector, _ scalar, _ part) { m.update(maximum, best, total) })
	m.across(maximum, best)
	m.update(xor, rank, rank)
	each(func(total vector, ranks scalar, p part) {
		m.update(equal, total, best)
		m.update(and, total, m.read(ranks, p))
		m.update(maximum, rank, total)
	})
	m.across(maximum, rank)
	// The index is ranks[0] − rank on the bits. If nothing was equal, which
	// takes a NaN, the rank is 0: flooring it keeps the index inside the row.
	last := m.fetch("ranks")
	m.add(last, m.arg("width"))
	m.add(last, constant(-4))
	m.update(maximum, rank, m.splat(last, 0))
	m.laneBits(label, rank)
	m.multiply(label, m.copyOf(constant(-1)))
	m.add(label, constant(topRank))
}

// topRank is the bits of vec.ranks[0].
const topRank = 0x40000000
