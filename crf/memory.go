package crf

import (
	"fmt"
	"math"
	"slices"

	"github.com/chaintag/chaintag/internal/lbfgs"
)

// A MemoryError says that training would need more than [Options.MemoryLimit].
type MemoryError struct {
	Need, Limit int64   // bytes
	Costs       []int64 // the bytes that each attribute accounts for
}

func (e *MemoryError) Error() string {
	return fmt.Sprintf("training needs about %d MB of memory, and has %d MB", e.Need>>20+1, e.Limit>>20)
}

// checkMemory estimates what training allocates, before it allocates any of it.
func (c *census) checkMemory(f *objective, groups [][][]*sequence) error {
	const (
		floatBytes, linkBytes = 4, 8
		maxIndex              = math.MaxUint32 // of a weight, or a cell of a block
	)
	vectors := int64(lbfgs.Vectors)
	if c.options.Algorithm != LBFGS {
		vectors = 4
	}
	perWeight := floatBytes * (vectors + 3) // also its cell, and the model
	var weights, width, rows int64
	e := &MemoryError{Limit: c.options.MemoryLimit, Costs: make([]int64, c.attributes)}
	for _, p := range f.projections {
		k := p.kind
		width += int64(c.width(k))
		e.Need += 2 * floatBytes * int64(p.rows.Rows) * int64(c.width(k))
		linked := append([]uint32(nil), c.uses[k]...) // a bundle with a row links its attributes only once
		for b, row := range p.bundleRows {
			if row != None {
				e.Need += linkBytes * int64(c.bundleUses[k][b])
				for _, a := range c.bundles.at(b) {
					linked[a.ID] -= c.bundleUses[k][b] - 1
				}
			}
		}
		for a, size := range c.sizes[k] {
			links := int64(size)
			if p.attributeRows[a] != None {
				links = 1
			}
			cost := perWeight*int64(size) + linkBytes*links*int64(linked[a])
			weights, e.Need, e.Costs[a] = weights+int64(size), e.Need+cost, e.Costs[a]+cost
		}
	}
	for _, block := range groups {
		items := 0
		for _, s := range slices.Concat(block...) {
			items += s.length
		}
		rows = max(rows, int64(items))
	}
	matrices := min(roundSize(f.threads), len(groups)) + 4*min(f.threads, len(groups))
	e.Need += floatBytes * int64(matrices) * (rows*width + int64(c.width(pairKind)))
	if weights+int64(c.width(pairKind)) > maxIndex || rows*width > maxIndex {
		return fmt.Errorf("training needs %d weights and %d scores at once, and can address %d of each; use fewer features or shorter sequences",
			weights, rows*width, int64(maxIndex))
	}
	if e.Limit > 0 && e.Need > e.Limit {
		return e
	}
	return nil
}
