//go:build !linux

package main

// freeMemory returns 0, for unknown: these systems page to disk when they run short.
func freeMemory() int64 { return 0 }
