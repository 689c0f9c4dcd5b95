package parallel

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Waking a sleeping core takes 0.1 to 0.5 ms in a virtual machine, which is as
// long as many of training's steps. So a helper that has finished stays awake a
// little for the next job, and so does a caller that waits for its helpers.
const linger = 500 * time.Microsecond

// A helper is a goroutine that takes jobs.
type helper struct{ job atomic.Pointer[func()] }

var idle struct {
	sync.Mutex
	helpers []*helper
}

// start runs a job on another goroutine.
func start(job func()) {
	idle.Lock()
	defer idle.Unlock()
	if n := len(idle.helpers); n > 0 {
		idle.helpers[n-1].job.Store(&job)
		idle.helpers = idle.helpers[:n-1]
		return
	}
	h := new(helper)
	h.job.Store(&job)
	go h.run()
}

func (h *helper) run() {
	for job := h.job.Swap(nil); job != nil; job = h.await() {
		(*job)()
	}
}

// await returns the next job, or nil if none comes soon.
func (h *helper) await() *func() {
	idle.Lock()
	hasCore := len(idle.helpers)+1 < Cores()
	if hasCore {
		idle.helpers = append(idle.helpers, h)
	}
	idle.Unlock()
	if hasCore && !spinUntil(func() bool { return h.job.Load() != nil }) {
		idle.Lock()
		defer idle.Unlock()
		idle.helpers = slices.DeleteFunc(idle.helpers, func(other *helper) bool { return other == h })
	}
	return h.job.Swap(nil)
}

// spinUntil reports whether a condition came to hold soon. Other goroutines may run meanwhile.
func spinUntil(holds func() bool) bool {
	for since := time.Now(); !holds(); runtime.Gosched() {
		if time.Since(since) > linger {
			return false
		}
	}
	return true
}
