package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/atomicfile"
)

// stdinName is what messages call standard input.
const stdinName = "<stdin>"

// inputNames returns the names by which openInput knows files. No file, or "-", is standard input.
func inputNames(paths ...string) []string {
	names := slices.Clone(orStdin(paths))
	for i, name := range names {
		if name == "-" {
			names[i] = stdinName
		}
	}
	return names
}

func openInput(name string) (io.ReadCloser, error) {
	if name == stdinName {
		return io.NopCloser(os.Stdin), nil
	}
	return os.Open(name)
}

// withInput opens path, where "-" is standard input, and passes it to read
// with its name for messages.
func withInput(path string, read func(r io.Reader, name string) error) error {
	if path == "-" {
		return read(os.Stdin, stdinName)
	}
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	return read(f, path)
}

// orStdin returns paths, or standard input if there are none.
func orStdin(paths []string) []string {
	if len(paths) == 0 {
		return []string{"-"}
	}
	return paths
}

// checkOutput makes sure, before any long work, that path can be written and
// is none of the inputs.
func checkOutput(path string, inputs ...string) error {
	if out, err := os.Stat(path); err == nil && out.Mode().IsRegular() {
		for _, input := range inputs {
			in, err := os.Stat(input)
			if input == "-" {
				in, err = os.Stdin.Stat()
			}
			if err == nil && os.SameFile(in, out) {
				return fmt.Errorf("%s is also an input; write to another file", path)
			}
		}
	}
	watchInterrupts()
	return atomicfile.Check(path)
}

// writeOutput replaces a file by what write produces, once checkOutput has
// passed it. No path, or "-", is standard output.
func (a *app) writeOutput(path string, inputs []string, write func(io.Writer) error) error {
	if path == "" || path == "-" {
		return write(a.out)
	}
	if err := checkOutput(path, inputs...); err != nil {
		return err
	}
	return atomicfile.Write(path, write)
}

// checkModelOutput is checkOutput for a model. In "-o part*.conll", with the
// model's name forgotten, the output is a corpus.
func checkModelOutput(path string, inputs ...string) error {
	if err := checkOutput(path, inputs...); err != nil {
		return err
	}
	if looksLikeInput(path, inputs) {
		return usagef("%s holds text, not a model, so it is left as it is; put the model's name after -o, or remove that file first", path)
	}
	return nil
}

func looksLikeInput(path string, inputs []string) bool {
	const placeholderSize = 1 << 10
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 || atomicfile.IsDescriptor(path) {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	inCapitals := func(cell string) bool { return cell == strings.ToUpper(cell) }
	r := corpus.NewReader(f, path, corpus.Options{Model: &corpus.Model{HasLabel: inCapitals}})
	format, err := r.Format()
	if err != nil {
		return false
	}
	text, _ := r.Rest()
	head, _ := io.ReadAll(io.LimitReader(text, placeholderSize))
	if bytes.ContainsFunc(head, func(r rune) bool { return r < '\t' }) {
		return false
	}
	sameKind := func(input string) bool { return filepath.Ext(path) != "" && filepath.Ext(input) == filepath.Ext(path) }
	return format != corpus.Text || len(head) == placeholderSize || slices.ContainsFunc(inputs, sameKind)
}
