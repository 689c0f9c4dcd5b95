package crf

import (
	"fmt"
	"math"
	"slices"

	"github.com/chaintag/chaintag/internal/lbfgs"
)

// A MemoryError says that training would need more than [Options.MemoryLimit],
// even with the sequences in a temporary file.
type MemoryError struct {
	Need, Limit int64   // bytes
	Costs       []int64 // the bytes that each attribute accounts for
}

func (e *MemoryError) Error() string {
	return fmt.Sprintf("training needs about %d MB of memory, and has %d MB", e.Need>>20+1, e.Limit>>20)
}

const floatBytes = 4

// spareMemory estimates what training allocates apart from the blocks, before it
// allocates any of it. It returns the bytes of blocks that may stay in memory,
// or 0 for all.
func (c *census) spareMemory(f *objective, plans []blockPlan) (int64, error) {
	const (
		linkBytes, sequenceBytes = 8, 128
		maxIndex                 = math.MaxUint32 // of a weight, or a cell of a block
	)
	vectors := int64(lbfgs.Vectors) // as long as the weights
	if c.options.Algorithm != LBFGS {
		vectors = 6
	}
	if c.options.Anchor != nil {
		vectors += 4
	}
	perWeight := floatBytes * (vectors + 3) // also its cell, and the model
	var weights, width, rows int64          // the last two of the scores of the largest block
	e := &MemoryError{Limit: c.options.MemoryLimit, Costs: make([]int64, c.attributes)}
	e.Need = sequenceBytes * int64(c.Len())
	charge := func(attribute int, cost int64) {
		e.Need += cost
		e.Costs[attribute] += cost
	}
	for _, p := range f.projections {
		k := p.kind
		width += int64(c.width(k))
		rowBytes := 2 * floatBytes * int64(c.width(k)) // with its gradient
		for a, size := range c.sizes[k] {
			weights += int64(size)
			charge(a, perWeight*int64(size))
			if p.attributeRows[a] != None {
				charge(a, rowBytes)
			}
		}
		for b, row := range p.bundleRows {
			if row == None {
				continue
			}
			e.Need += rowBytes
			for _, a := range c.bundles.at(b) {
				if p.attributeRows[a.ID] != None {
					charge(int(a.ID), linkBytes)
				} else {
					charge(int(a.ID), linkBytes*int64(c.sizes[k][a.ID]))
				}
			}
		}
	}
	for _, block := range plans {
		items := 0
		for _, s := range slices.Concat(block...) {
			items += s.length
		}
		rows = max(rows, int64(items))
	}
	matrices := min(f.roundSize(), len(plans)) + 4*min(f.threads, len(plans))
	e.Need += floatBytes * int64(matrices) * (rows*width + int64(c.width(pairKind)))
	if weights+int64(c.width(pairKind)) > maxIndex || rows*width > maxIndex {
		return 0, fmt.Errorf("training needs %d weights and %d scores at once, and can address %d of each; use fewer features or shorter sequences",
			weights, rows*width, int64(maxIndex))
	}
	switch {
	case e.Limit == 0:
		return 0, nil
	case e.Need > e.Limit:
		return 0, e
	}
	// The other half is for the caller, the dataset and the garbage collector.
	return 1 + (e.Limit-e.Need)/2, nil
}
