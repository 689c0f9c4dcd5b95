//go:build unix

package main

import (
	"errors"
	"os/signal"
	"syscall"
)

// ignoreSIGPIPE makes a closed pipe an ordinary error, so that "chaintag tag |
// head" succeeds and training outlives whatever was reading its progress.
func ignoreSIGPIPE() { signal.Ignore(syscall.SIGPIPE) }

func isClosedPipe(err error) bool { return errors.Is(err, syscall.EPIPE) }
