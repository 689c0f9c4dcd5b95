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

// spell converts n to its digits and a space, but fails on 5000.
func spell() func([]byte, int) ([]byte, error) {
	return func(dst []byte, n int) ([]byte, error) {
		if n == 5000 {
			return nil, strconv.ErrRange
		}
		return fmt.Append(dst, n, " "), nil
	}
}

func TestOrderedWritesAllBeforeAnError(t *testing.T) {
	for _, c := range []struct {
		count int
		err   error
	}{{3000, io.ErrUnexpectedEOF}, {9000, strconv.ErrRange}} {
		var want, got []byte
		for n := range min(c.count, 5000) {
			want = fmt.Append(want, n, " ")
		}
		err := Ordered(4, 7, func(yield func(int, error) bool) {
			for n := range c.count {
				if !yield(n, nil) {
					return
				}
			}
			yield(0, io.ErrUnexpectedEOF)
		}, spell, func(b []byte) error {
			got = append(got, b...)
			return nil
		})
		assert.ErrorIs(t, err, c.err)
		assert.Equal(t, string(want), string(got))
	}
}

// The stream gives an item only once the last has been answered.
func TestOrderedDoesNotWaitForAFullBatch(t *testing.T) {
	answers := make(chan string)
	err := Ordered(2, 100, func(yield func(int, error) bool) {
		for n := 0; n < 3 && yield(n, nil); n++ {
			assert.Equal(t, fmt.Sprint(n, " "), <-answers)
		}
	}, spell, func(b []byte) error {
		answers <- string(b)
		return nil
	})
	assert.NoError(t, err)
}
