// Package textio opens text as people save it: gzipped or not, in any common
// encoding, with any line end. Every reader of text files is built on it.
//
// Nothing here waits for more than the first line, so a slow pipe can be
// processed line by line.
package textio

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// sniffSize is the most that is read to find a mark or a magic number.
const sniffSize = 512

// Decode returns the text of r in UTF-8: it is [Gunzip] and then [Transcode].
// Invalid bytes are left for [Validate] or [Lines] to refuse.
func Decode(r io.Reader, encoding string) (io.Reader, error) {
	r, err := Gunzip(r)
	if err != nil {
		return nil, err
	}
	r, _, err = Transcode(r, encoding)
	return r, err
}

// Transcode converts r to UTF-8 from the encoding that its byte-order mark shows,
// or else from the named one. It also returns that encoding, whose encoder writes
// a text back with the mark that it had. That is nil for UTF-8, which passes
// through with any mark, so that offsets into it are exact.
func Transcode(r io.Reader, name string) (io.Reader, encoding.Encoding, error) {
	e, err := Encoding(name)
	if err != nil {
		return nil, nil, err
	}
	head, r, err := sniff(r)
	if err = cmp.Or(err, refuseBinary(head)); err != nil {
		return nil, nil, err
	}
	for _, m := range byteOrderMarks {
		if strings.HasPrefix(head, m.bytes) {
			e = m.encoding
			break
		}
	}
	if e != nil {
		r = e.NewDecoder().Reader(r)
	}
	return r, e, nil
}

// byteOrderMarks lists longer marks before their prefixes.
var byteOrderMarks = []struct {
	bytes    string
	encoding encoding.Encoding
}{
	{bom, nil},
	{"\xff\xfe\x00\x00", utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)},
	{"\x00\x00\xfe\xff", utf32.UTF32(utf32.BigEndian, utf32.UseBOM)},
	{"\xff\xfe", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)},
	{"\xfe\xff", unicode.UTF16(unicode.BigEndian, unicode.UseBOM)},
}

// pythonNames are what Python calls some encodings, without hyphens.
var pythonNames = map[string]string{
	"utf8sig": "utf-8", "utf16": "utf-16", "utf16le": "utf-16le", "utf16be": "utf-16be", "macroman": "macintosh", "cp932": "shift_jis",
}

// Encoding returns the named encoding, or nil for UTF-8.
func Encoding(name string) (encoding.Encoding, error) {
	if name == "" {
		return nil, nil
	}
	bare := strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(name))
	for _, key := range []string{cmp.Or(pythonNames[bare], name), bare, strings.ReplaceAll(name, "_", "-")} {
		e, err := htmlindex.Get(key)
		if err != nil || e == encoding.Replacement {
			e, _ = ianaindex.IANA.Encoding(key)
		}
		if e == unicode.UTF8 {
			return nil, nil
		}
		if e != nil {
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

// binaries lists the magic numbers of files that are often taken for text.
var binaries = []struct {
	offset        int
	magic, advice string
}{
	{0, "PK\x03\x04", "a zip archive or a spreadsheet (xlsx, ods); unpack it, or save it as CSV"},
	{0, "\xd0\xcf\x11\xe0", "an xls or doc file; save it as CSV or as text"},
	{0, "\xfd7zXZ\x00", "compressed with xz; unpack it, or use gzip"},
	{0, "\x28\xb5\x2f\xfd", "compressed with zstd; unpack it, or use gzip"},
	{4, "1AY&SY", "compressed with bzip2; unpack it, or use gzip"}, // after "BZh" and the level
	{0, "7z\xbc\xaf", "a 7z archive; unpack it"},
	{257, "ustar\x00", "a tar archive; unpack it"},
	{257, "ustar  \x00", "a tar archive; unpack it"},
	{0, "PAR1\x15", "Parquet; export JSON lines, as Dataset.to_json does"},
	{0, "ARROW1\x00", "Arrow; export JSON lines, as Dataset.to_json does"},
}

// refuseBinary names the kind of a file that starts with head, if it is no text.
func refuseBinary(head string) error {
	for _, b := range binaries {
		if strings.HasPrefix(head[min(b.offset, len(head)):], b.magic) {
			return errors.New("not text but " + b.advice)
		}
	}
	return nil
}
