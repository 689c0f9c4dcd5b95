package main

// maxPlusKernel is scores[t][j] += max_i(scores[t−1][i] + pairs[i][j]) − max scores[t−1].
func maxPlusKernel(m *machine) {
	row, width := m.fetch("scores"), m.fetch("width")
	m.times("steps", func() {
		previous := m.copyOf(row)
		shift := m.rowMaximum(row)
		current, pairs := m.copyOf(row), m.fetch("pairs")
		m.tiles([]int{96, 80, 72, 64, 56, 48, 40, 32, 24, 16, 8}, []scalar{current, pairs}, func(tile []part) {
			from, into := m.copyOf(previous), m.copyOf(pairs)
			best, score := m.readTile(into, tile), m.splat(from, 0)
			for _, b := range best {
				m.update(add, b, score)
			}
			m.times("labels", func() {
				m.broadcast(score, from, 0)
				m.add(from, constant(4))
				for j, p := range tile {
					m.scope(func() {
						v := m.read(into, p)
						m.update(add, v, score)
						m.update(maximum, best[j], v)
					})
				}
				m.add(into, width)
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

// backtrackKernel is path[t] = the first argmax_i(scores[t][i] + into[path[t+1]][i]).
// The caller points path just past the element to write, and scores at its row.
//
// The first argmax is found without a branch: ranks holds falling numbers, and
// the highest rank among the lanes that equal the maximum tells the index.
func backtrackKernel(m *machine) {
	path, scores, label := m.fetch("path"), m.fetch("scores"), m.register()
	m.loadUint32(label, path, 0)
	m.times("steps", func() {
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
		m.add(path, constant(-8))
		m.store64(path, label)
		m.add(scores, m.arg("back"))
	})
}

// topRank is the bits of vec.ranks[0].
const topRank = 0x40000000
