// Package textio opens text as people save it: gzipped or not, in any common
// encoding, with any line end. Every reader of text files is built on it.
//
// Nothing here waits for more than the first line, so a slow pipe can be
// answered line by line.
package textio

import (
	"bytes"
	"compress/gzip"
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

// sniffSize is the most that Decode looks at.
const sniffSize = 512

// marks lists the byte-order marks, longer ones before their prefixes.
var marks = []struct {
	bytes    string
	encoding encoding.Encoding
}{
	{bom, nil},
	{"\xff\xfe\x00\x00", utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)},
	{"\x00\x00\xfe\xff", utf32.UTF32(utf32.BigEndian, utf32.UseBOM)},
	{"\xff\xfe", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)},
	{"\xfe\xff", unicode.UTF16(unicode.BigEndian, unicode.UseBOM)},
}

// archives lists the magic numbers of files that are often taken for text.
var archives = []struct{ magic, advice string }{
	{"PK\x03\x04", "a zip archive or a spreadsheet; unpack it, or save it as CSV"},
	{"\xfd7zXZ\x00", "compressed with xz; unpack it, or use gzip"},
	{"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it, or use gzip"},
	{"BZh91AY&SY", "compressed with bzip2; unpack it, or use gzip"},
}

// Decode returns the text of r in UTF-8. It undoes gzip, and converts from
// the encoding that a byte-order mark shows, or else from the named one, or
// else from UTF-16 if the first bytes are clearly that. Any other input passes
// through unchanged, a UTF-8 byte-order mark and invalid bytes included, so
// that offsets into it are exact.
func Decode(r io.Reader, encoding string) (io.Reader, error) {
	named, err := lookup(encoding)
	if err != nil {
		return nil, err
	}
	head, r, err := sniff(r)
	if err == nil && strings.HasPrefix(head, "\x1f\x8b") {
		if r, err = gzip.NewReader(r); err != nil {
			return nil, damaged(err)
		}
		head, r, err = sniff(gunzipped{r})
	}
	if err != nil {
		return nil, err
	}
	for _, a := range archives {
		if strings.HasPrefix(head, a.magic) {
			return nil, errors.New("not text but " + a.advice)
		}
	}
	if e := choose(head, named); e != nil {
		r = e.NewDecoder().Reader(r)
	}
	return r, nil
}

// CheckEncoding reports whether Decode knows the named encoding.
func CheckEncoding(name string) error {
	_, err := lookup(name)
	return err
}

// lookup returns the named encoding, or nil for UTF-8.
func lookup(name string) (encoding.Encoding, error) {
	key := strings.ToLower(name)
	bare := strings.NewReplacer("-", "", "_", "", " ", "").Replace(key)
	switch bare {
	case "", "utf8", "utf8sig":
		return nil, nil
	case "utf16", "utf16le", "utf16be":
		key = "utf-" + bare[len("utf"):]
	case "macroman":
		key = "macintosh"
	case "cp932":
		key = "shift_jis"
	}
	for _, key := range []string{key, bare, strings.ReplaceAll(key, "_", "-")} {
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

// choose returns the encoding of a text that starts with head, or nil for UTF-8.
func choose(head string, named encoding.Encoding) encoding.Encoding {
	for _, m := range marks {
		if strings.HasPrefix(head, m.bytes) {
			return m.encoding
		}
	}
	if named != nil {
		return named
	}
	// In UTF-16 every ASCII character has a zero byte, always on the same side.
	var zeros [2]int
	for i := range len(head) {
		if head[i] == 0 {
			zeros[i%2]++
		}
	}
	for side, order := range []unicode.Endianness{unicode.BigEndian, unicode.LittleEndian} {
		if n := zeros[side]; n >= max(2, len(head)/8) && zeros[1-side] <= n/8 {
			return unicode.UTF16(order, unicode.IgnoreBOM)
		}
	}
	return nil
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
