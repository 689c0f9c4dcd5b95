// Package atomicfile replaces files so that a crash or a full disk leaves
// either the old contents or the new, never a mixture.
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

// A draft is a file beside its target that takes the target's name once it is
// complete. Devices and pipes cannot be replaced, so they have no target.
type draft struct {
	file   *os.File
	target string
}

func isStream(info fs.FileInfo) bool { return !info.Mode().IsRegular() && !info.IsDir() }

func open(path string) (draft, error) {
	mode := fs.FileMode(0o666)
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist) && path != "":
	case err != nil:
		return draft{}, err
	case info.IsDir():
		return draft{}, errors.New("it is a folder; name a file")
	case isStream(info):
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		return draft{file: file}, err
	default:
		mode = info.Mode().Perm()
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return draft{}, err
		}
	}
	name := filepath.Join(filepath.Dir(path), ".chaintag-"+rand.Text()[:12])
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	return draft{file, path}, err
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
		_ = os.Remove(d.file.Name())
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
