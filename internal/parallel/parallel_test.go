package parallel

import (
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestForVisitsEachIndexOnceWithExclusiveWorkers(t *testing.T) {
	for _, threads := range []int{0, 1, 3, 200} {
		visits := make([]int, 100)
		busy := make([]atomic.Bool, Threads(threads))
		For(threads, len(visits), func(worker, i int) {
			assert.False(t, busy[worker].Swap(true))
			visits[i]++
			busy[worker].Store(false)
		})
		assert.Equal(t, slices.Repeat([]int{1}, 100), visits)
	}
}
