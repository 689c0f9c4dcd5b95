//go:build !unix

package main

import "os"

// peakMemory is 0 where the system does not report it.
func peakMemory(*os.ProcessState) float64 { return 0 }
