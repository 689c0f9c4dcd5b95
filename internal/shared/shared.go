// Package shared finds test data that may not be kept in the repository.
package shared

import (
	"os"
	"path/filepath"
	"testing"
)

// Path returns the named file in the folder that CHAINTAG_SHARED points to.
// It skips the test if that variable is unset.
func Path(t testing.TB, name string) string {
	t.Helper()
	root := os.Getenv("CHAINTAG_SHARED")
	if root == "" {
		t.Skipf("needs %s: set CHAINTAG_SHARED to the folder that holds it", name)
	}
	return filepath.Join(root, filepath.FromSlash(name))
}
