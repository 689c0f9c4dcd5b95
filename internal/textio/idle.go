package textio

import (
	"io"
	"io/fs"
)

// MayIdle reports whether r may have to wait for whoever writes to it, as a
// pipe or a terminal does. A regular file and a reader of memory never do.
func MayIdle(r io.Reader) bool {
	switch r := r.(type) {
	case interface{ Stat() (fs.FileInfo, error) }:
		info, err := r.Stat()
		return err != nil || !info.Mode().IsRegular()
	case interface{ Len() int }:
		return false
	}
	return true
}
