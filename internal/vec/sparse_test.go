package vec

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSparseProductsMatchDenseOnes(t *testing.T) {
	for _, l := range available() {
		for seed := range uint64(40) {
			// The blocks hold the inputs, the results and the guards around them.
			run := func(plain, transposed func(c, a, b Matrix)) (blocks [][]float32) {
				f := &fixture{Rand: rand.New(rand.NewPCG(seed, 0))}
				rows, stride, depth := f.IntN(12), Pad(1+f.IntN(190)), f.IntN(200)
				thin := func(a Matrix) Matrix {
					for i := range a.Data {
						a.Data[i] *= float32(f.IntN(3) / 2)
					}
					return a
				}
				at(l, func() {
					plain(f.matrix(rows, stride), thin(f.matrix(rows, Pad(depth))), f.matrix(depth, stride))
					transposed(f.matrix(rows, stride), thin(f.matrix(depth, Pad(rows))), f.matrix(depth, stride))
				})
				return f.blocks
			}
			require.Equal(t, run(MulAdd, MulAddT), run(MulAddSparse, MulAddSparseT), "%v, seed %d", l, seed)
		}
	}
}
