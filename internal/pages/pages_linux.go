package pages

import "syscall"

// advise only gives a hint, so its failure changes nothing.
func advise(b []byte) { _ = syscall.Madvise(b, syscall.MADV_HUGEPAGE) }
