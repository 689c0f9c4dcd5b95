package crf

import "slices"

// A layout says which weights exist, and where each is in the vector that is
// trained: those of single labels by attribute, then those of label pairs by
// attribute, then the transitions.
type layout struct {
	*labelSet
	ends            [kinds][]uint32 // attribute a has the weights from ends[a] to ends[a+1]
	firstTransition int
	cells           []uint32 // by weight, ascending within an attribute
}

// weightRange returns the range of the weights that an attribute has.
func (l *layout) weightRange(k kind, attribute int32) (from, to uint32) {
	return l.ends[k][attribute], l.ends[k][attribute+1]
}

// newLayout returns the layout, and how often each weight's feature occurs.
// It frees the census's co-occurrences.
func newLayout(c *census) (l *layout, counts []float32) {
	l = &layout{labelSet: c.labelSet}
	for k := range kinds {
		l.ends[k] = append(make([]uint32, 0, len(c.sizes[k])+1), uint32(l.firstTransition))
		for _, size := range c.sizes[k] {
			l.firstTransition += int(size)
			l.ends[k] = append(l.ends[k], uint32(l.firstTransition))
		}
	}
	l.cells = make([]uint32, 0, l.firstTransition+c.labels*c.labels)
	counts = make([]float32, 0, cap(l.cells))
	var observed []cooccurrence
	// add appends the weights of one key: one for each of the dense cells or,
	// if there are none, for each cell that the key occurs with.
	add := func(from *cooccurrences, key int, dense []uint32) {
		observed = from.appendSorted(observed[:0], key)
		rest := observed
		for _, cell := range dense {
			var count float32
			if len(rest) > 0 && rest[0].cell == cell {
				count, rest = rest[0].count, rest[1:]
			}
			l.cells, counts = append(l.cells, cell), append(counts, count)
		}
		for _, entry := range rest {
			l.cells, counts = append(l.cells, entry.cell), append(counts, entry.count)
		}
	}
	for k := range kinds {
		all := c.allCells(k)
		for a, uses := range c.uses[k] {
			if c.isDense(uses) {
				add(&c.observed[k], a, all)
			} else {
				add(&c.observed[k], a, nil)
			}
		}
	}
	if !c.options.NoTransitions {
		for previous := range c.labels {
			if c.options.DenseCount > 0 {
				add(&c.transitions, previous, c.cellsAfter(previous))
			} else {
				add(&c.transitions, previous, nil)
			}
		}
	}
	c.observed = [kinds]cooccurrences{}
	return l, counts
}

// weightsFrom returns the weights of a model, which may be nil, in this layout.
func (l *layout) weightsFrom(m *Model) []float32 {
	weights := make([]float32, len(l.cells))
	if m == nil {
		return weights
	}
	for w := range m.Weights() {
		k, cell := l.cell(w)
		from, to := uint32(l.firstTransition), uint32(len(l.cells))
		if w.Attribute != None {
			from, to = l.weightRange(k, int32(w.Attribute))
		}
		if i, exists := slices.BinarySearch(l.cells[from:to], cell); exists {
			weights[int(from)+i] = w.Value
		}
	}
	return weights
}

// model returns the model that has the given weights.
func (l *layout) model(weights []float32) (*Model, error) {
	return newModel(l.labelSet, func(yield func(Weight) bool) {
		emit := func(k kind, attribute int, from, to uint32) bool {
			for i := from; i < to; i++ {
				if !yield(l.weight(k, attribute, int(l.cells[i]), weights[i])) {
					return false
				}
			}
			return true
		}
		if !emit(pairKind, None, uint32(l.firstTransition), uint32(len(l.cells))) {
			return
		}
		attributes := max(len(l.ends[nodeKind]), len(l.ends[pairKind])) - 1
		for a := range attributes {
			for k := range kinds {
				if a+1 < len(l.ends[k]) && !emit(k, a, l.ends[k][a], l.ends[k][a+1]) {
					return
				}
			}
		}
	})
}
