package textio

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"
)

// IsGzip reports whether data starts as gzip does.
func IsGzip[T string | []byte](data T) bool {
	const magic = "\x1f\x8b"
	return strings.HasPrefix(string(data[:min(len(data), len(magic))]), magic)
}

// Gunzip returns the contents of r if it is gzipped, and else all of r as it is.
func Gunzip(r io.Reader) (io.Reader, error) {
	head, r, err := sniff(r)
	if err != nil || !IsGzip(head) {
		return r, err
	}
	unzipped, err := gzip.NewReader(r)
	if err != nil {
		return nil, damaged(err)
	}
	return gunzipped{unzipped}, nil
}

// gunzipped explains the errors of a gzip reader.
type gunzipped struct{ r io.Reader }

func (g gunzipped) Read(p []byte) (int, error) {
	n, err := g.r.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(err)
	}
	return n, err
}

func damaged(err error) error {
	return fmt.Errorf("gzip data is damaged or cut short (%w); fetch the file again", err)
}
