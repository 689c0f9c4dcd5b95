//go:build !unix

package main

import (
	"errors"
	"runtime"
	"syscall"
)

func ignoreSIGPIPE() {}

func isClosedPipe(err error) bool {
	const brokenPipe, noData = syscall.Errno(109), syscall.Errno(232)
	return runtime.GOOS == "windows" && (errors.Is(err, brokenPipe) || errors.Is(err, noData))
}
