package main

import (
	"fmt"
	"io"
	"os"

	"github.com/chaintag/chaintag/internal/atomicfile"
)

// withInput opens path, where "-" is standard input, and passes it to read
// with its name for messages.
func withInput(path string, read func(r io.Reader, name string) error) error {
	if path == "-" {
		return read(os.Stdin, "<stdin>")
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
	return atomicfile.Check(path)
}
