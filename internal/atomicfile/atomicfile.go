// Package atomicfile replaces files so that a crash or a full disk leaves
// either the old contents or the new, never a mixture.
//
// The libraries for this do not build on Windows, or ignore the umask, and
// none can remove its temporary files when the process is interrupted.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/chaintag/chaintag/internal/textio"
)

// WriteFile replaces the file at path with data.
func WriteFile(path string, data []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Write replaces the file at path with what write produces, which is
// buffered. If write fails, its error is returned and the old file stays.
func Write(path string, write func(io.Writer) error) error {
	d, err := open(path)
	if err != nil {
		return cannotWrite(path, err)
	}
	defer d.discard()
	buffered := bufio.NewWriter(d.file)
	if info, err := d.file.Stat(); err == nil && info.Mode()&fs.ModeCharDevice != 0 { // such as /dev/tty
		buffered = bufio.NewWriter(textio.Terminal(d.file))
	}
	writeErr := write(buffered)
	if err := buffered.Flush(); err != nil {
		return cannotWrite(path, err)
	}
	if writeErr != nil {
		return writeErr
	}
	return cannotWrite(path, d.commit())
}

// Check reports whether Write could create path, without changing it.
func Check(path string) error {
	if info, err := os.Stat(path); err == nil && isStream(info) {
		return nil // opening and closing a named pipe would end its reader
	}
	d, err := open(path)
	if err == nil {
		d.discard()
	}
	return cannotWrite(path, err)
}

// A draft is a temporary file beside its target that takes the target's name once it is
// complete. Devices and pipes cannot be replaced, so they have no target.
type draft struct {
	file   *os.File
	target string
}

func isStream(info fs.FileInfo) bool { return !info.Mode().IsRegular() && !info.IsDir() }

// IsDescriptor reports whether a path names a file that the shell has opened, as in ">> log".
func IsDescriptor(path string) bool {
	return path == "/dev/stdout" || path == "/dev/stderr" || strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/fd/")
}

func open(path string) (draft, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && path != "":
		return newDraft(followLinks(path), 0o666)
	case err != nil:
		return draft{}, err
	case info.IsDir():
		return draft{}, errors.New("it is a folder; name a file")
	case isStream(info) || IsDescriptor(path):
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		return draft{file: file}, err
	case !isWritable(path, info):
		return draft{}, errors.New("it is read-only; make it writable, or name another file")
	}
	d, err := newDraft(followLinks(path), info.Mode().Perm())
	if err == nil {
		_ = d.file.Chmod(info.Mode().Perm()) // whatever the umask, where the file system has modes
	}
	return d, err
}

// isWritable reports whether the file may be written, which a rename over it would
// not check. A read-only mode is respected even for root.
func isWritable(path string, info fs.FileInfo) bool {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err == nil {
		_ = file.Close()
	}
	return !errors.Is(err, fs.ErrPermission) && info.Mode()&0o222 != 0
}

// followLinks returns the file that a path leads to, which need not exist yet.
func followLinks(path string) string {
	const maxLinks = 255
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && !filepath.IsAbs(target) {
			target = filepath.Join(dir, target)
		}
		path = target
	}
	return path
}

// drafts holds those that exist, for Abandon.
var drafts = struct {
	sync.Mutex
	files map[*os.File]bool
}{files: map[*os.File]bool{}}

func newDraft(target string, mode fs.FileMode) (draft, error) {
	drafts.Lock()
	defer drafts.Unlock()
	name := filepath.Join(filepath.Dir(target), ".chaintag-"+rand.Text()[:12])
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err == nil {
		drafts.files[file] = true
	}
	return draft{file, target}, err
}

// Abandon removes all drafts, and lets no more be made. It is for a process that is about to die.
func Abandon() {
	drafts.Lock() // never unlocked
	for file := range drafts.files {
		_ = file.Close() // or Windows would not remove it
		_ = os.Remove(file.Name())
	}
}

func (d draft) commit() error {
	if d.target == "" {
		return d.file.Close()
	}
	if err := d.file.Sync(); err != nil {
		return err
	}
	if err := d.file.Close(); err != nil {
		return err
	}
	return os.Rename(d.file.Name(), d.target)
}

// discard removes the draft. After commit it finds nothing to do.
func (d draft) discard() {
	_ = d.file.Close()
	if d.target != "" {
		drafts.Lock()
		defer drafts.Unlock()
		_ = os.Remove(d.file.Name())
		delete(drafts.files, d.file)
	}
}

// cannotWrite names the user's path in err, and not the draft's.
func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
