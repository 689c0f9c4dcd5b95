package crf

import (
	"github.com/chaintag/chaintag/internal/spool"
	"github.com/chaintag/chaintag/internal/vec"
)

// Predict returns the best labels for each sequence of d, whatever labels it
// came with. A sequence for which the constraint allows no path gets none, as
// does one that cannot be read back from a temporary file.
func (m *Model) Predict(d *Dataset) [][]int {
	l := m.NewLattice()
	sums := make([][]float32, d.bundles.len())
	sumOf := func(b Bundle) []float32 {
		if sums[b] == nil {
			sums[b] = make([]float32, m.stride)
			for _, a := range d.bundles.at(int(b)) {
				m.tables[nodeKind].addTo(sums[b], int(a.ID), a.Value)
			}
		}
		return sums[b]
	}
	paths := make([][]int, len(d.sequences))
	var buffer spool.Record
	for i, s := range d.sequences {
		it, err := d.read(s, &buffer)
		if err != nil {
			continue
		}
		l.Reset(s.length)
		for t := range s.length {
			favour(l.chains.nodes.Row(t), it.candidates.at(t))
			for _, b := range it.bundlesAt(nodeKind, t) {
				vec.Axpy(l.chains.nodes.Row(t), 1, sumOf(b))
			}
			for a := range it.attributesAt(nodeKind, t) {
				l.Add(t, int(a.ID), a.Value)
			}
			for a := range it.attributesAt(pairKind, t) {
				l.AddPair(t, int(a.ID), a.Value)
			}
		}
		paths[i], _ = l.Best(nil)
	}
	return paths
}
