package undirected

import (
	"cmp"
	"context"
	"fmt"

	"github.com/chaintag/chaintag/undirected/internal/factor"
	"github.com/chaintag/chaintag/undirected/internal/junction"
)

// plan lays out a junction tree within the memory limit. If there is none, the
// error tells the user to try the alternative.
func plan(ctx context.Context, g *factor.Graph, limit int64, alternative string) (*junction.Tree, error) {
	tree, err := junction.Plan(ctx, g)
	if err != nil {
		return nil, err
	}
	limit = cmp.Or(limit, DefaultMemoryLimit)
	if tree == nil {
		return nil, &MemoryError{Limit: limit, alternative: alternative}
	}
	if tree.Bytes() > limit {
		return nil, &MemoryError{Need: tree.Bytes(), Limit: limit, alternative: alternative}
	}
	return tree, nil
}

// A MemoryError reports, before any table is allocated, that a junction tree
// would pass the memory limit.
type MemoryError struct {
	Need        int64 // bytes; 0 if the search gave up, as it does at petabytes
	Limit       int64
	alternative string
}

func (e *MemoryError) Error() string {
	if e.Need == 0 {
		return "exact inference needs more memory than any machine has; use " + e.alternative
	}
	return fmt.Sprintf("exact inference needs %s of memory, over the limit of %s; raise the limit, or use %s",
		formatBytes(e.Need), formatBytes(e.Limit), e.alternative)
}

func formatBytes(n int64) string {
	size, units := float64(n), []string{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"}
	for size >= 1024 {
		size /= 1024
		units = units[1:]
	}
	return fmt.Sprintf("%.4g %s", size, units[0])
}
