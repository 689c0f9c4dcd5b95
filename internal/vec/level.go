// Package vec holds the float32 kernels behind training and tagging.
//
// Each has a portable twin in Go, which is its specification, and assembly for
// AVX2, AVX-512 and NEON, written by the program in gen. The best level that
// the processor has is used, unless CHAINTAG_KERNELS names another that it has.
//
// Kernels are single-threaded and deterministic. Levels may round products and
// exponentials differently, but agree exactly on sums of rows and on maxima,
// which is all that finding a best path needs.
package vec

//go:generate go run -C gen .

import (
	"os"
	"slices"
)

type level uint8

const (
	portable level = iota
	avx2
	avx512
	neon
)

func (l level) String() string { return [...]string{"portable", "avx2", "avx512", "neon"}[l] }

var active = choose(os.Getenv("CHAINTAG_KERNELS"))

func choose(name string) level {
	levels := available()
	if i := slices.IndexFunc(levels, func(l level) bool { return l.String() == name }); i >= 0 {
		return levels[i]
	}
	return levels[len(levels)-1]
}

// Level names the kernels in use.
func Level() string { return active.String() }
