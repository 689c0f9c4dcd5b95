package input

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/chaintag/chaintag/corpus"
)

// Folder lists the texts, pages and mail below a folder, by their extensions and in the
// order of their paths, and counts the other files. If a format is named, every file is taken
// to have it. Hidden files and folders are left out.
func Folder(root string, format corpus.Format) (paths []string, others int, err error) {
	err = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		isHidden := path != "." && strings.HasPrefix(filepath.Base(path), ".")
		switch extension := extensionOf(path); {
		case isHidden && entry.IsDir():
			return fs.SkipDir
		case err != nil:
			return &corpus.ParseError{File: root, Err: err}
		case isHidden || entry.IsDir():
		case format != corpus.Auto || extensions[extension] != corpus.Auto || extension == ".txt":
			paths = append(paths, filepath.Join(root, path))
		default:
			others++
		}
		return nil
	})
	return paths, others, err
}

func extensionOf(name string) string {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))
}
