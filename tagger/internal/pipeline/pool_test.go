package pipeline

import (
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/internal/parallel"
)

func TestWaitersAreServedInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := New(nil)
		for range parallel.Cores() - 1 {
			p.Acquire()
		}
		held := p.Acquire()
		var arrived, served []int
		for i := range 1000 {
			arrived = append(arrived, i)
			go func() {
				s := p.Acquire()
				served = append(served, i)
				s.Release()
			}()
			synctest.Wait()
		}
		held.Release()
		p.Acquire() // a newcomer, who must come last
		require.Equal(t, arrived, served)
	})
}
