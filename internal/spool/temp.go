package spool

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"runtime"
)

// TempFile returns a file that is gone once it is closed, or the process is killed.
func TempFile() (*os.File, error) {
	name, flags := filepath.Join(os.TempDir(), "chaintag-"+rand.Text()), os.O_RDWR|os.O_CREATE|os.O_EXCL
	if runtime.GOOS == "windows" { // which cannot remove a file that is open
		const deleteOnClose = 0x04000000 // FILE_FLAG_DELETE_ON_CLOSE
		flags |= deleteOnClose
	} else {
		defer func() { _ = os.Remove(name) }()
	}
	return os.OpenFile(name, flags, 0o600)
}
