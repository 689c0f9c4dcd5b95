// Package parallel spreads work over cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Threads resolves a Threads option, in which zero means all cores.
func Threads(n int) int {
	if n <= 0 {
		return runtime.GOMAXPROCS(0)
	}
	return n
}

// For calls do for each i in [0, n) and waits for all the calls. Calls that
// run at the same time get different workers in [0, Threads(threads)), so
// scratch memory can be indexed by worker.
func For(threads, n int, do func(worker, i int)) {
	var next atomic.Int64
	work := func(worker int) {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			do(worker, i)
		}
	}
	var others sync.WaitGroup
	var working atomic.Int32
	for worker := 1; worker < min(Threads(threads), n); worker++ {
		others.Add(1)
		working.Add(1)
		start(func() {
			work(worker)
			others.Done()
			working.Add(-1)
		})
	}
	work(0)
	spinUntil(func() bool { return working.Load() == 0 })
	others.Wait()
}

// Cores returns how many goroutines can compute at the same time.
func Cores() int { return min(runtime.GOMAXPROCS(0), runtime.NumCPU()) }
