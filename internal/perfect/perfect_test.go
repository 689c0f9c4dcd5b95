package perfect

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTableAgainstAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for _, n := range []int{0, 1, 2, 3, 7, 16, 17, 100, 30_000} {
		for _, step := range []uint64{1, 1 << 32, random.Uint64() | 1} {
			keys, values := make([]uint64, 2*n+1), make([]uint32, 2*n+1)
			for i := range keys {
				keys[i] = uint64(i) * step
			}
			for i := range n {
				values[i] = 1 + random.Uint32N(1000)
			}
			table := New(keys[:n], values[:n])
			one, all := make([]uint32, len(keys)), make([]uint32, len(keys))
			for i, key := range keys {
				one[i] = table.Get(key)
			}
			table.GetAll(all, slices.Clone(keys))
			require.Equal(t, values, one)
			require.Equal(t, values, all)
			require.LessOrEqual(t, len(table.pilots)+len(table.slots), 10*n+64)

			slices.Reverse(keys[:n])
			slices.Reverse(values[:n])
			require.Equal(t, table, New(keys[:n], values[:n]), "the order does not matter")
		}
	}
}
