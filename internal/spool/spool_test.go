package spool

import (
	"bytes"
	"io"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSpoolGivesBackItsBytesAndLeavesNoFile(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	t.Setenv("TMP", dir)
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

func TestStoreGivesBackRecordsFromMemoryAndFile(t *testing.T) {
	s := NewStore()
	s.Limit(maxMemory / 2)
	record := func(i int) Record {
		return Append(Append(nil, []float32{float32(i)}), slices.Repeat([]int32{int32(i)}, i))
	}
	var places []Place
	for i := range 2000 {
		place, err := s.Put(record(i))
		require.NoError(t, err)
		places = append(places, place)
	}
	require.NotNil(t, s.overflow.file)
	var buffer Record
	for i, place := range slices.Backward(places) {
		got, err := s.Get(place, &buffer)
		require.NoError(t, err)
		require.True(t, slices.Equal(record(i), got))
		require.Equal(t, []float32{float32(i)}, Next[float32](&got))
		require.Len(t, Next[int32](&got), i)
		require.Empty(t, got)
	}
}
