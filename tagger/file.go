package tagger

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"unsafe"

	"github.com/edsrzf/mmap-go"

	"github.com/chaintag/chaintag/internal/container"
	"github.com/chaintag/chaintag/internal/pages"
	"github.com/chaintag/chaintag/tagger/internal/pipeline"
)

// Load reads a model file of chaintag, CRFsuite, CRF++ or Wapiti, which may be
// gzipped. If layers are named, it reads only what they need.
func Load(path string, layers ...string) (*Tagger, error) {
	return Import(path, "", layers...)
}

// LoadFS is like [Load] for a file system, such as an embed.FS.
func LoadFS(fsys fs.FS, path string, layers ...string) (*Tagger, error) {
	if fsys == nil {
		return nil, errors.New("there is no file system to load from")
	}
	f, err := fsys.Open(path)
	if err != nil {
		return nil, err
	}
	return loadFile(f, path, "", layers)
}

func loadFile(f fs.File, path, encoding string, layers []string) (*Tagger, error) {
	defer f.Close()
	store, err := storeOf(f)
	if err != nil {
		return nil, err
	}
	t, err := open(store, encoding, layers)
	return t, inFile(path, err)
}

func inFile(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", path, err)
}

// storeOf reads a file's parts as they are wanted or, as it must from a pipe, all at once.
func storeOf(f fs.File) (container.Store, error) {
	info, err := f.Stat()
	if file, ok := f.(io.ReaderAt); ok && err == nil && info.Mode().IsRegular() {
		return container.Store{Size: info.Size(), Fetch: func(offset, size int64) ([]byte, error) {
			part := pages.Make[byte](int(size))
			_, err := io.ReadFull(io.NewSectionReader(file, offset, size), part)
			return part, err
		}}, nil
	}
	data, err := io.ReadAll(f)
	return pipeline.InPlace(data), err
}

// Parse is like [Load] for the bytes of a file. It does not keep them.
func Parse(data []byte, layers ...string) (*Tagger, error) {
	return open(container.Store{Size: int64(len(data)), Fetch: func(offset, size int64) ([]byte, error) {
		return slices.Clone(data[offset:][:size]), nil
	}}, "", layers)
}

// Map is like [Load], but maps the file into memory and uses it there, so that
// all the processes on a machine share one copy. It stays mapped until the
// process ends, and must not be written to meanwhile. Replacing it, as
// [Tagger.Save] does, is safe. Windows cannot replace a mapped file, so there Map is Load.
func Map(path string, layers ...string) (*Tagger, error) {
	if runtime.GOOS == "windows" {
		return Load(path, layers...)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := mmap.Map(f, mmap.RDONLY, 0)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be mapped: %w; if it is a model, use Load", path, err)
	}
	t, err := open(pipeline.InPlace(data), "", layers)
	if err != nil {
		_ = data.Unmap()
	}
	return t, inFile(path, err)
}

// Embedded is like [Parse] for a model that is part of the program, as package
// embed makes it. It uses the model in place, and trusts it as it does the code: it
// skips the checksums, so it takes about a millisecond whatever the size.
func Embedded(model string, layers ...string) (*Tagger, error) {
	store := pipeline.InPlace(unsafe.Slice(unsafe.StringData(model), len(model)))
	store.Trusted = true
	return open(store, "", layers)
}

func open(store container.Store, encoding string, layers []string) (*Tagger, error) {
	return wrapped(pipeline.Open(store, encoding, layers))
}

// Save writes the models to a file, which it replaces atomically.
func (t *Tagger) Save(path string) error { return container.Save(path, t) }

// MarshalBinary returns the bytes of a model file. It holds all that the
// models need, but not the tagger's [Options]. Equal models give equal bytes.
func (t *Tagger) MarshalBinary() ([]byte, error) { return t.pipeline.MarshalBinary() }
