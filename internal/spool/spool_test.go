package spool

import (
	"bytes"
	"io"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSpoolGivesBackItsBytesAndLeavesNoFile(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	for _, writes := range []int{0, 1, 9} {
		var s Spool
		var want []byte
		for i := range writes {
			chunk := bytes.Repeat([]byte{byte(i)}, maxMemory/4+1)
			want = append(want, chunk...)
			_, err := s.Write(chunk)
			require.NoError(t, err)
			require.Less(t, len(s.tail), maxMemory)
		}
		for range 2 {
			got, err := io.ReadAll(s.Reader())
			require.NoError(t, err)
			require.True(t, bytes.Equal(want, got))
		}
		s.Close()
	}
	left, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Empty(t, left)
}
