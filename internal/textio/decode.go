// Package textio opens text as people save it: gzipped or not, in any common
// encoding, with any line end. Every reader of text files is built on it.
//
// Nothing here waits for more than the first line, so a slow pipe can be
// processed line by line.
package textio

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
)

// sniffSize is the most that Decode looks at.
const sniffSize = 512

// Decode returns the text of r in UTF-8. It undoes gzip, and converts from
// the encoding that a byte-order mark shows, or else from the named one, or
// else from UTF-16 if the first bytes are clearly that. Any other input passes
// through unchanged, a UTF-8 byte-order mark and invalid bytes included, so
// that offsets into it are exact.
func Decode(r io.Reader, encoding string) (io.Reader, error) {
	named, err := Encoding(encoding)
	if err != nil {
		return nil, err
	}
	r, err = Gunzip(r)
	if err != nil {
		return nil, err
	}
	head, r, err := sniff(r)
	if err != nil {
		return nil, err
	}
	if err := refuseBinary(head); err != nil {
		return nil, err
	}
	if e := detectEncoding(head, named); e != nil {
		r = e.NewDecoder().Reader(r)
	}
	return r, nil
}

// Encoding returns the named encoding, or nil for UTF-8.
func Encoding(name string) (encoding.Encoding, error) {
	keys := encodingAliases(name)
	if keys == nil {
		return nil, nil
	}
	for _, key := range keys {
		if e, err := htmlindex.Get(key); err == nil && e != encoding.Replacement {
			return e, nil
		}
		if e, _ := ianaindex.IANA.Encoding(key); e != nil {
			return e, nil
		}
	}
	return nil, fmt.Errorf("unknown encoding %q; use a name such as latin1, windows-1251, shift_jis or utf-16le", name)
}

// sniff returns at least the first line of r, up to sniffSize bytes, and a
// reader of all of r.
func sniff(r io.Reader) (string, io.Reader, error) {
	head := make([]byte, 0, sniffSize)
	for len(head) < sniffSize && !bytes.ContainsAny(head, "\r\n") {
		n, err := r.Read(head[len(head):sniffSize])
		head = head[:len(head)+n]
		if errors.Is(err, io.EOF) { // A terminal must not be asked again.
			return string(head), bytes.NewReader(head), nil
		}
		if err != nil {
			return "", nil, err
		}
	}
	return string(head), io.MultiReader(bytes.NewReader(head), r), nil
}
