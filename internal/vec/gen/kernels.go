package main

// Each kernel's portable twin in package vec is its specification.
var kernels = []kernel{
	{"mulAdd", "c a b", "rows width depth cStride aRowStep aColumnStep bStride", false, mulAddKernel},
	{"addRows", "dst src to from scale", "links width scaleStep", false, addRowsKernel},
	{"addRuns", "dst runs", "count", false, adding(add, addRunsKernel)},
	{"addShortRuns", "dst runs", "count", false, adding(addShorts, addRunsKernel)},
	{"addPostings", "scores postings list rows", "count at step size total", false, adding(add, addPostingsKernel)},
	{"addShortPostings", "scores postings list rows", "count at step size total", false, adding(addShorts, addPostingsKernel)},
	{"widen", "scores cells rows constants", "count low high", false, widenKernel},
	{"forward", "alpha psi m inverse one", "steps rows width", true, forwardKernel},
	{"backward", "beta u m inverse", "steps rows width", true, backwardKernel},
	{"prefetch", "table indexes", "count size", true, prefetchKernel},
	{"mulRows", "dst a b scale", "rows width", false, mulRowsKernel},
	{"dotRows", "dst a b", "rows width bSkip", true, dotRowsKernel},
	{"scale", "x factor", "width", false, scaleKernel},
	{"maxRows", "dst x", "rows width", true, maxRowsKernel},
	{"expRows", "dst src maxima constants", "rows width", false, expRowsKernel},
	{"sigmoid", "x constants", "width", false, sigmoidKernel},
	{"maxPlus", "scores pairs slack rivals path", "steps width", true, maxPlusKernel},
	{"backtrack", "path scores into ranks", "steps width back", true, backtrackKernel},
}

// adding returns a kernel with one kind of addition.
func adding(op operation, body func(*machine, operation)) func(*machine) {
	return func(m *machine) { body(m, op) }
}

// mulAddKernel is c += a·b. A block of c stays in registers while the sum runs.
func mulAddKernel(m *machine) {
	c, b, aStep := m.fetch("c"), m.fetch("b"), m.fetch("aColumnStep")
	sizes := []int{24, 16, 8}
	if m.lanes == 16 {
		sizes = []int{48, 32, 24, 16, 8}
	}
	m.tiles(sizes, []scalar{c, b}, func(tile []part) {
		cRow, aRow, rows := m.copyOf(c), m.fetch("a"), m.fetch("rows")
		for _, height := range []int{4, 2, 1} {
			m.consume(rows, height, func() {
				sums, as := make([][]vector, height), make([]scalar, height)
				walk := m.copyOf(cRow)
				for i := range height {
					sums[i], as[i] = m.readTile(walk, tile), m.copyOf(aRow)
					m.add(walk, m.arg("cStride"))
					m.add(aRow, m.arg("aRowStep"))
				}
				m.move(walk, b)
				m.times("depth", func() {
					bs, x := m.readTile(walk, tile), m.vector()
					m.add(walk, m.arg("bStride"))
					for i, a := range as {
						m.broadcast(x, a, 0)
						m.add(a, aStep)
						for j, sum := range sums[i] {
							m.apply(mulAdd, sum, x.as(sum), bs[j])
						}
					}
				})
				for i := range height {
					for j, p := range tile {
						m.store(cRow, p.offset, sums[i][j])
					}
					m.add(cRow, m.arg("cStride"))
				}
			})
		}
	})
}

// addRowsKernel is dst[to] += scale·src[from] for each link.
func addRowsKernel(m *machine) {
	dst, src, width, scaleStep := m.fetch("dst"), m.fetch("src"), m.fetch("width"), m.fetch("scaleStep")
	m.tiles([]int{128, 64, 48, 32, 24, 16, 8}, []scalar{dst, src}, func(tile []part) {
		to, from, scale := m.fetch("to"), m.fetch("from"), m.fetch("scale")
		row := func(matrix, index scalar) scalar {
			r := m.register()
			m.loadUint32(r, index, 0)
			m.add(index, constant(8))
			m.multiply(r, width)
			m.add(r, matrix)
			return r
		}
		m.times("links", func() {
			d, s, factor := row(dst, to), row(src, from), m.splat(scale, 0)
			m.add(scale, scaleStep)
			for _, p := range tile {
				m.scope(func() {
					sum := m.read(d, p)
					m.apply(mulAdd, sum, p.in(factor), m.read(s, p))
					m.store(d, p.offset, sum)
				})
			}
		})
	})
}

// The layout of a vec.run, and vec.lookAhead.
const (
	runFrom, runTo, runLength, runSize = 0, 8, 16, 24
	lookAhead                          = 4
)

// addRunsKernel is dst[to + i] += from[i] along each run. It asks meanwhile for a later run's memory.
func addRunsKernel(m *machine, op operation) {
	run := m.fetch("runs")
	field := func(offset int) scalar {
		r := m.register()
		m.load64(r, run, offset)
		return r
	}
	m.times("count", func() {
		from, to, left, later := field(runFrom), field(runTo), field(runLength), field(lookAhead*runSize+runFrom)
		m.add(to, m.arg("dst"))
		m.tilesOf(left, []int{64, 16, 8}, []scalar{from, to, later}, func(tile []part) {
			for _, p := range tile {
				if p.offset%cacheLine == 0 {
					m.prefetch(later, p.offset)
				}
				m.scope(func() {
					sum := m.read(to, p)
					m.update(op, sum, m.read(from, p))
					m.store(to, p.offset, sum)
				})
			}
		})
		m.add(run, constant(runSize))
	})
}

const cacheLine = 64

// prefetchKernel asks for the memory at table + size·index, for each index.
func prefetchKernel(m *machine) {
	table, index, size, at := m.fetch("table"), m.fetch("indexes"), m.fetch("size"), m.register()
	m.times("count", func() {
		m.loadUint32(at, index, 0)
		m.add(index, constant(4))
		m.multiply(at, size)
		m.add(at, table)
		m.prefetch(at, 0)
	})
}

// mulRowsKernel is dst[i] = a[i]∘b[i]·scale[i].
func mulRowsKernel(m *machine) {
	dst, a, b, scale := m.fetch("dst"), m.fetch("a"), m.fetch("b"), m.fetch("scale")
	m.times("rows", func() {
		factor := m.splat(scale, 0)
		m.add(scale, constant(4))
		m.parts([]scalar{dst, a, b}, func(p part) {
			v := m.read(a, p)
			m.update(mul, v, factor)
			m.update(mul, v, m.read(b, p))
			m.store(dst, p.offset, v)
		})
	})
}

// dotRowsKernel is dst[i] = a[i]·b[i], in four sums that do not wait for each
// other. After each row of b it skips bSkip bytes.
func dotRowsKernel(m *machine) {
	dst, a, b := m.fetch("dst"), m.fetch("a"), m.fetch("b")
	m.times("rows", func() {
		var sums [4]vector
		for i := range sums {
			sums[i] = m.vector()
			m.update(xor, sums[i], sums[i])
		}
		m.parts([]scalar{a, b}, func(p part) {
			m.apply(mulAdd, sums[p.offset/(4*p.lanes)%4], m.read(a, p), m.read(b, p))
		})
		m.update(add, sums[0], sums[1])
		m.update(add, sums[2], sums[3])
		m.update(add, sums[0], sums[2])
		m.across(add, sums[0])
		m.add(b, m.arg("bSkip"))
		m.storeLane(dst, sums[0])
		m.add(dst, constant(4))
	})
}

// scaleKernel is x *= factor.
func scaleKernel(m *machine) {
	x, factor := m.fetch("x"), m.splat(m.fetch("factor"), 0)
	m.parts([]scalar{x}, func(p part) {
		v := m.read(x, p)
		m.update(mul, v, factor)
		m.store(x, p.offset, v)
	})
}

// maxRowsKernel is dst[i] = max x[i].
func maxRowsKernel(m *machine) {
	dst, x := m.fetch("dst"), m.fetch("x")
	m.times("rows", func() {
		m.storeLane(dst, m.rowMaximum(x))
		m.add(dst, constant(4))
	})
}

// rowMaximum returns the maximum of a row in each lane, and moves past the row.
func (m *machine) rowMaximum(row scalar) vector {
	best := m.splat(row, 0)
	m.parts([]scalar{row}, func(p part) { m.update(maximum, best, m.read(row, p)) })
	m.across(maximum, best)
	return best
}
