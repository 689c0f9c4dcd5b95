package crf

import "slices"

// A layout says which weights exist, and where each is in the vector that is
// trained: those of single labels by attribute, then those of label pairs by
// attribute, then the transitions.
type layout struct {
	*grammar
	ends            [kinds][]uint32 // attribute a has the weights from ends[a] to ends[a+1]
	firstTransition int
	cells           []uint32 // by weight, ascending within an attribute
}

func (l *layout) span(k kind, attribute int32) (from, to uint32) {
	return l.ends[k][attribute], l.ends[k][attribute+1]
}

// width returns the length of a row of scores.
func (g *grammar) width(k kind) int {
	if k == pairKind {
		return g.labels * g.stride
	}
	return g.stride
}

// allCells lists the cells of an attribute that has every weight.
func (g *grammar) allCells(k kind) (cells []uint32) {
	for y := range g.labels {
		if k == nodeKind {
			cells = append(cells, uint32(y))
		} else {
			cells = append(cells, g.cellsAfter(y)...)
		}
	}
	return cells
}

// cellsAfter lists those of the pairs that may start with a label.
func (g *grammar) cellsAfter(previous int) (cells []uint32) {
	for cell := previous * g.stride; cell < (previous+1)*g.stride; cell++ {
		if g.mask[cell] == 1 {
			cells = append(cells, uint32(cell))
		}
	}
	return cells
}

// cell returns where a weight adds to a row of scores.
func (g *grammar) cell(w Weight) (kind, uint32) {
	if w.Previous == None {
		return nodeKind, uint32(w.Label)
	}
	return pairKind, uint32(w.Previous*g.stride + w.Label)
}

// arrange returns the layout, and how often each weight's feature was seen.
// It uses up the sightings.
func (c *census) arrange() (l *layout, counts []float32) {
	l = &layout{grammar: c.grammar}
	for k := range kinds {
		l.ends[k] = append(make([]uint32, 0, len(c.sizes[k])+1), uint32(l.firstTransition))
		for _, size := range c.sizes[k] {
			l.firstTransition += int(size)
			l.ends[k] = append(l.ends[k], uint32(l.firstTransition))
		}
	}
	l.cells = make([]uint32, 0, l.firstTransition+c.labels*c.labels)
	counts = make([]float32, 0, cap(l.cells))
	var seen []sighting
	// add appends the weights of one source: those seen, or else all that are given.
	add := func(from *sightings, source int, all []uint32) {
		seen = from.appendSorted(seen[:0], source)
		rest := seen
		for _, cell := range all {
			l.cells, counts = append(l.cells, cell), append(counts, 0)
			if len(rest) > 0 && rest[0].cell == cell {
				counts[len(counts)-1], rest = rest[0].count, rest[1:]
			}
		}
		for _, s := range rest {
			l.cells, counts = append(l.cells, s.cell), append(counts, s.count)
		}
	}
	for k := range kinds {
		all := c.allCells(k)
		for a, uses := range c.uses[k] {
			if c.isDense(uses) {
				add(&c.seen[k], a, all)
			} else {
				add(&c.seen[k], a, nil)
			}
		}
	}
	switch {
	case c.options.NoTransitions:
	case c.options.DenseCount > 0:
		for previous := range c.labels {
			add(&c.transitions, previous, c.cellsAfter(previous))
		}
	default:
		for previous := range c.labels {
			add(&c.transitions, previous, nil)
		}
	}
	c.seen = [kinds]sightings{}
	return l, counts
}

// set stores value at a weight's place in x, if the weight exists.
func (l *layout) set(x []float32, k kind, attribute int, cell uint32, value float32) {
	from, to := uint32(l.firstTransition), uint32(len(l.cells))
	if attribute != None {
		from, to = l.span(k, int32(attribute))
	}
	if i, ok := slices.BinarySearch(l.cells[from:to], cell); ok {
		x[int(from)+i] = value
	}
}

// weightsFrom returns the weights of a model, which may be nil, in this layout.
func (l *layout) weightsFrom(m *Model) []float32 {
	weights := make([]float32, len(l.cells))
	if m != nil {
		for w := range m.Weights() {
			k, cell := l.cell(w)
			l.set(weights, k, w.Attribute, cell, w.Value)
		}
	}
	return weights
}

// model returns the model that has the given weights.
func (l *layout) model(weights []float32) (*Model, error) {
	return newModel(l.grammar, func(yield func(Weight) bool) {
		emit := func(k kind, attribute int, from, to uint32) bool {
			for i := from; i < to; i++ {
				w := Weight{attribute, None, int(l.cells[i]), weights[i]}
				if k == pairKind {
					w.Previous, w.Label = w.Label/l.stride, w.Label%l.stride
				}
				if !yield(w) {
					return false
				}
			}
			return true
		}
		more := emit(pairKind, None, uint32(l.firstTransition), uint32(len(l.cells)))
		for a := range max(len(l.ends[nodeKind]), len(l.ends[pairKind])) - 1 {
			for k := range kinds {
				if more && a+1 < len(l.ends[k]) {
					more = emit(k, a, l.ends[k][a], l.ends[k][a+1])
				}
			}
		}
	})
}
