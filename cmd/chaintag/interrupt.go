package main

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/chaintag/chaintag/internal/atomicfile"
)

// stopWork, if set, is what the next interrupt does in place of ending the process.
var stopWork atomic.Pointer[context.CancelFunc]

// watchInterrupts sees to it that Ctrl-C and SIGTERM leave no half-written file behind.
var watchInterrupts = sync.OnceFunc(func() {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		for received := range signals {
			if stop := stopWork.Swap(nil); stop != nil {
				(*stop)()
				continue
			}
			atomicfile.Abandon()
			number, _ := received.(syscall.Signal)
			os.Exit(128 + int(number)) // as a shell reports it
		}
	}()
})

// untilInterrupt returns a context that the next interrupt ends, so that long
// work can keep what it has. A second interrupt ends the process.
func untilInterrupt(ctx context.Context) context.Context {
	ctx, stop := context.WithCancel(ctx)
	stopWork.Store(&stop)
	watchInterrupts()
	return ctx
}
