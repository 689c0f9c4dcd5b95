package corpus

import (
	"io"
	"iter"
	"os"
)

// ReadFile returns all the sentences in a file, or in a folder of brat's files.
func ReadFile(path string, opts Options) ([]*Sentence, error) { return collect(Sentences(opts, path)) }

// Sentences yields those of some files or folders, and ends after any error.
// Each range over it reads them anew, and holds only a few sentences at a time.
func Sentences(opts Options, paths ...string) iter.Seq2[*Sentence, error] {
	if opts.Open == nil {
		opts.Open = func(path string) (io.ReadCloser, error) { return os.Open(path) }
	}
	return func(yield func(*Sentence, error) bool) {
		files, err := Files(paths, opts.Format)
		if err != nil {
			yield(nil, err)
			return
		}
		for _, file := range files {
			if !yieldFile(file, opts, yield) {
				return
			}
		}
	}
}

func yieldFile(file File, opts Options, yield func(*Sentence, error) bool) (more bool) {
	f, err := os.Open(file.Path)
	if err != nil {
		yield(nil, err)
		return false
	}
	defer f.Close()
	opts.Format = file.Format
	for s, err := range NewReader(f, file.Path, opts).All() {
		if !yield(s, err) || err != nil {
			return false
		}
	}
	return true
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
