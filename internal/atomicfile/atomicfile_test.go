package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
)

func contents(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func TestOldFileStaysWholeUntilTheNewIsComplete(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "model")
	require.NoError(t, WriteFile(path, []byte("old")))

	failure := errors.New("gave up")
	err := Write(path, func(w io.Writer) error {
		_, err := w.Write(make([]byte, 1<<16))
		require.NoError(t, err)
		require.Equal(t, "old", contents(t, path), "what a kill would leave")
		return failure
	})
	require.ErrorIs(t, err, failure)
	require.Equal(t, "old", contents(t, path))

	require.NoError(t, Check(path))
	require.NoError(t, WriteFile(path, []byte("new")))
	require.Equal(t, "new", contents(t, path))
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Len(t, entries, 1, "no draft is left behind")
}

func TestAbandonRemovesADraftThatIsOpen(t *testing.T) {
	dir := t.TempDir()
	err := Write(filepath.Join(dir, "model"), func(io.Writer) error {
		Abandon()
		defer drafts.Unlock()
		entries, err := os.ReadDir(dir)
		require.Empty(t, entries)
		return err
	})
	require.ErrorIs(t, err, os.ErrClosed)
}

func TestWriteFollowsLinks(t *testing.T) {
	dir := t.TempDir()
	path, link := filepath.Join(dir, "model"), filepath.Join(dir, "latest")
	require.NoError(t, WriteFile(path, []byte("old")))
	if os.Symlink(path, link) != nil {
		t.Skip("cannot make symbolic links here")
	}
	require.NoError(t, WriteFile(link, []byte("new")))
	require.Equal(t, "new", contents(t, path))
}

func TestCheckFindsUnwritablePaths(t *testing.T) {
	dir := t.TempDir()
	require.ErrorContains(t, Check(dir), "it is a folder")
	missing := filepath.Join(dir, "no", "model")
	require.ErrorContains(t, Check(missing), "cannot write "+missing)
}

func TestTargetsKeepWhatTheyAre(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("modes and links differ")
	}
	dir := t.TempDir()
	path, link := filepath.Join(dir, "file"), filepath.Join(dir, "link")
	require.NoError(t, os.Symlink("file", link))
	require.NoError(t, WriteFile(link, []byte("first")), "a link may lead to no file yet")
	require.NoError(t, os.Chmod(path, 0o666))
	require.NoError(t, WriteFile(link, []byte("second")))
	info, err := os.Stat(path)
	require.NoError(t, err)
	require.EqualValues(t, 0o666, info.Mode())

	require.NoError(t, os.Chmod(path, 0o444))
	require.ErrorContains(t, WriteFile(link, []byte("third")), "read-only")
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, "second", string(data))
}
