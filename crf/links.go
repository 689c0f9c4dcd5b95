package crf

import (
	"cmp"
	"slices"

	"github.com/chaintag/chaintag/internal/vec"
)

// links is the part of a projection that makes one matrix of scores: a sparse
// matrix, as flat lists of its entries that run without a branch.
type links struct {
	rows  linkList // from weight rows to rows of scores
	cells linkList // from single weights to single cells
}

// A linkList is ordered by source. The weights are thus read in order, while
// the scores, which are read at random, are few enough to stay in the cache.
type linkList struct {
	links  []vec.Link
	values []float32 // nil if all are 1
}

// within returns the links from some sources, and their values.
func (l *linkList) within(sources interval) ([]vec.Link, []float32) {
	bySource := func(link vec.Link, source uint32) int { return cmp.Compare(link.From, source) }
	from, _ := slices.BinarySearchFunc(l.links, sources.from, bySource)
	to, _ := slices.BinarySearchFunc(l.links, sources.to, bySource)
	if l.values == nil {
		return l.links[from:to], nil
	}
	return l.links[from:to], l.values[from:to]
}

// eachSource calls do once for each source of a list.
func (l *linkList) eachSource(do func(source int)) {
	for i, link := range l.links {
		if i == 0 || link.From != l.links[i-1].From {
			do(int(link.From))
		}
	}
}

// addScores adds X·w to the scores.
func (l *links) addScores(scores, rows vec.Matrix, weights []float32) {
	vec.AddRows(scores, rows, l.rows.links, l.rows.values)
	vec.AddCells(scores.Data, weights, l.cells.links, l.cells.values)
}

// addGradient adds Xᵀ·residuals to one shard of the gradients.
func (l *links) addGradient(s shard, rowGradients vec.Matrix, gradient []float32, residuals vec.Matrix) {
	list, values := l.rows.within(s.rows)
	vec.AddRowsBack(rowGradients, residuals, list, values)
	list, values = l.cells.within(s.cells)
	vec.AddCellsBack(gradient, residuals.Data, list, values)
}
