package align

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSourcesAreTheBytesThatShowARange(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		var runs Runs
		var shownBy [][]int // by byte of the text, the bytes of the source
		source := 0
		for len(shownBy) < 12 {
			textSize, sourceSize := random.IntN(3), 1+random.IntN(3)
			runs.Add(textSize, sourceSize)
			for i := range textSize {
				bytes := []int{source, source + 1, source + 2}[:sourceSize]
				if textSize == sourceSize {
					bytes = bytes[i : i+1]
				}
				shownBy = append(shownBy, bytes)
			}
			source += sourceSize
			require.Equal(t, len(shownBy), runs.TextEnd(source))
		}
		start := random.IntN(len(shownBy))
		end := start + 1 + random.IntN(len(shownBy)-start)
		want, got := map[int]bool{}, map[int]bool{}
		for _, bytes := range shownBy[start:end] {
			for _, b := range bytes {
				want[b] = true
			}
		}
		for from, to := range runs.Sources(start, end) {
			for b := from; b < to; b++ {
				got[b] = true
			}
		}
		require.Equal(t, want, got, "seed %d", seed)
	}
}
