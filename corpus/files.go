package corpus

import (
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ReadFile returns all the sentences in a file, or in a folder of brat's files.
func ReadFile(path string, opts Options) ([]*Sentence, error) { return collect(Sentences(opts, path)) }

// Sentences yields the sentences of some files or folders, and ends after any error.
// Each range over it reads them anew, and holds only a few sentences at a time.
func Sentences(opts Options, paths ...string) iter.Seq2[*Sentence, error] {
	return func(yield func(*Sentence, error) bool) {
		for r, err := range Readers(opts, paths...) {
			if err != nil {
				yield(nil, err)
				return
			}
			for s, err := range r.All() {
				if !yield(s, err) || err != nil {
					return
				}
			}
		}
	}
}

// Readers yields a reader of each of the [Files] in turn, and closes the file
// after it. It ends after any error.
func Readers(opts Options, paths ...string) iter.Seq2[*Reader, error] {
	if opts.Open == nil {
		opts.Open = func(path string) (io.ReadCloser, error) { return os.Open(path) }
	}
	return func(yield func(*Reader, error) bool) {
		files, err := Files(paths, opts.Format)
		if err != nil {
			yield(nil, err)
		}
		for _, file := range files {
			f, err := opts.Open(file.Path)
			if err != nil {
				yield(nil, err)
				return
			}
			r := NewReader(f, file.Path, opts)
			r.opts.Format = file.Format
			more := yield(r, nil)
			_ = f.Close() // it was only read
			if !more {
				return
			}
		}
	}
}

func collect(sentences iter.Seq2[*Sentence, error]) (all []*Sentence, err error) {
	for s, err := range sentences {
		if err != nil {
			return nil, err
		}
		all = append(all, s)
	}
	return all, nil
}

// A File is a path to read, and the format to read it in.
type File struct {
	Path   string
	Format Format
}

// Files returns what to read for paths that a user has named, in a format or
// Auto. A folder stands for the brat documents in it and below it, and a brat
// document counts once even if both of its files are named.
func Files(paths []string, format Format) ([]File, error) {
	var files []File
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.IsDir() { // opening it will tell what is wrong
			files = append(files, File{path, format})
			continue
		}
		found, err := bratFolder(path)
		if err != nil {
			return nil, err
		}
		if format != Auto && format != Brat || !slices.ContainsFunc(found, isAnnFile) {
			return nil, &ParseError{File: path, Err: errors.New("is a directory, and only those with brat's .ann files are read whole; name the files in it")}
		}
		files = append(files, found...)
	}
	return dropBratCompanions(files), nil
}

// dropBratCompanions drops brat's .conf files, and each text whose .ann file is listed.
func dropBratCompanions(files []File) []File {
	isListedAnn := map[string]bool{}
	for _, file := range files {
		isListedAnn[file.Path] = isAnnFile(file)
	}
	return slices.DeleteFunc(files, func(file File) bool {
		stem, isText := strings.CutSuffix(file.Path, ".txt")
		return isText && isListedAnn[stem+".ann"] || file.Format == Brat && filepath.Ext(file.Path) == ".conf"
	})
}

func isAnnFile(file File) bool {
	return filepath.Ext(file.Path) == ".ann" && (file.Format == Auto || file.Format == Brat)
}

// bratFolder lists the .ann and .txt files below root, apart from hidden ones.
func bratFolder(root string) (files []File, err error) {
	err = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		_, isBrat := bratStem(path)
		switch {
		case err != nil:
			return &ParseError{File: root, Err: err}
		case path != "." && strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case isBrat && !entry.IsDir():
			files = append(files, File{filepath.Join(root, path), Brat})
		}
		return nil
	})
	return files, err
}
