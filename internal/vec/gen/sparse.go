package main

func init() {
	kernels = append(kernels, kernel{"mulAddSparse", "c b entries counts", "rows width cStride", false, mulAddSparseKernel})
}

// mulAddSparseKernel is c[i] += Σ value·b[offset] over the counts[i] entries of each row.
func mulAddSparseKernel(m *machine) {
	c, b := m.fetch("c"), m.fetch("b")
	m.tiles([]int{64, 32, 16, 8}, []scalar{c, b}, func(tile []part) {
		row, entry, counts := m.copyOf(c), m.fetch("entries"), m.fetch("counts")
		m.times("rows", func() {
			sums, left, source := m.readTile(row, tile), m.register(), m.register()
			m.loadUint32(left, counts, 0)
			m.add(counts, constant(4))
			m.consume(left, 1, func() {
				m.loadUint32(source, entry, 0)
				m.add(source, b)
				value := m.splat(entry, 4)
				m.add(entry, constant(8))
				for j, p := range tile {
					m.scope(func() { m.apply(mulAdd, sums[j], p.in(value), m.read(source, p)) })
				}
			})
			for j, p := range tile {
				m.store(row, p.offset, sums[j])
			}
			m.add(row, m.arg("cStride"))
		})
	})
}
