package parallel

import (
	"fmt"
	"io"
	"slices"
	"strconv"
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

// spell writes each number and a space, but fails on 5000.
func spell(write func([]byte)) func() Worker[int] {
	return func() Worker[int] {
		return func(batch []int, awaitTurn func() error) (fault error) {
			var out []byte
			for _, n := range batch {
				if n == 5000 {
					fault = strconv.ErrRange
					break
				}
				out = fmt.Append(out, n, " ")
			}
			if err := awaitTurn(); err != nil {
				return err
			}
			write(out)
			return fault
		}
	}
}

func identity(n int) int { return n }

func TestOrderedWritesAllBeforeAnError(t *testing.T) {
	for _, c := range []struct {
		count int
		err   error
	}{{3000, io.ErrUnexpectedEOF}, {9000, strconv.ErrRange}} {
		var want, got []byte
		for n := range min(c.count, 5000) {
			want = fmt.Append(want, n, " ")
		}
		err := Ordered(4, func(yield func(int, error) bool) {
			for n := range c.count {
				if !yield(n, nil) {
					return
				}
			}
			yield(0, io.ErrUnexpectedEOF)
		}, identity, spell(func(b []byte) { got = append(got, b...) }))
		assert.ErrorIs(t, err, c.err)
		assert.Equal(t, string(want), string(got))
	}
}

// The stream gives an item only once the last has been answered.
func TestOrderedDoesNotWaitForAFullBatch(t *testing.T) {
	answers := make(chan string)
	err := Ordered(2, func(yield func(int, error) bool) {
		for n := 0; n < 3 && yield(n, nil); n++ {
			assert.Equal(t, fmt.Sprint(n, " "), <-answers)
		}
	}, identity, spell(func(b []byte) { answers <- string(b) }))
	assert.NoError(t, err)
}

func TestOrderedReadsLittleAheadOfLargeItems(t *testing.T) {
	const threads = 3
	var written atomic.Int64
	err := Ordered(threads, func(yield func(int, error) bool) {
		for n := 0; n < 200 && yield(1<<20, nil); n++ {
			assert.LessOrEqual(t, n-int(written.Load()), threads)
		}
	}, identity, spell(func([]byte) { written.Add(1) }))
	assert.NoError(t, err)
	assert.EqualValues(t, 200, written.Load())
}
