//go:build !purego

package vec

import "golang.org/x/sys/cpu"

// available lists the levels that this processor has, the best last.
func available() []level {
	switch x := &cpu.X86; {
	case !x.HasAVX2 || !x.HasFMA:
		return []level{portable}
	case !x.HasAVX512F || !x.HasAVX512DQ || !x.HasAVX512BW:
		return []level{portable, avx2}
	}
	return []level{portable, avx2, avx512}
}
