package extract

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestHashIndexAgreesWithAMap(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var index HashIndex
	want := map[uint64]int32{}
	for i := range int32(20_000) {
		key := rng.Uint64N(100)<<32 | rng.Uint64N(100) // so that keys repeat, and share halves
		number, ok := index.Get(key)
		wanted, known := want[key]
		require.Equal(t, known, ok)
		if known {
			require.Equal(t, wanted, number)
			continue
		}
		want[key] = i - 1
		index.Add(key, i-1)
	}
}
