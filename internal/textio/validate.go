package textio

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/chaintag/chaintag/internal/advice"
)

// encodingFault says why text, decoded from the named encoding, must have been in another.
func encodingFault(text []byte, encoding string) error {
	switch {
	case bytes.IndexByte(text, 0) >= 0:
		return advice.Errorf("zero byte in text; if the file is UTF-16, set %v to utf-16le or utf-16be", advice.Encoding)
	case !utf8.Valid(text):
		return advice.Errorf("invalid UTF-8; name the file's encoding, as in %v latin1", advice.Encoding)
	case encoding != "" && !strings.HasPrefix(strings.ToLower(encoding), "utf") && bytes.ContainsRune(text, utf8.RuneError):
		return advice.Errorf("bytes that are not valid %s; give another %v", encoding, advice.Encoding)
	}
	return nil
}

// Validate passes on a text that was decoded from the named encoding, and stops
// at a line with bytes that were not valid in it. Each of its errors, but
// [io.EOF], is an [*Error] with the name of the file.
func Validate(r io.Reader, name, encoding string) io.Reader {
	return &validator{r: r, name: name, encoding: encoding}
}

type validator struct {
	r              io.Reader
	name, encoding string
	runes          runeBuffer
	lfs, crs       int // so far; lines end in either or both
	err            error
}

func (v *validator) Read(p []byte) (int, error) {
	if v.err != nil {
		return 0, v.err
	}
	n, err := v.r.Read(p)
	checkedLate := len(v.runes.unfinished) // the start of a character that has been passed on
	text := v.runes.next(p[:n])
	if errors.Is(err, io.EOF) {
		text = append(text[:len(text):len(text)], v.runes.unfinished...)
	} else if err != nil {
		err = &Error{File: v.name, Err: err}
	}
	good, fault := v.goodLines(text)
	v.lfs += bytes.Count(good, []byte("\n"))
	v.crs += bytes.Count(good, []byte("\r"))
	v.err = err
	if fault != nil {
		v.err = &Error{v.name, 1 + max(v.lfs, v.crs), fault}
		n = max(0, len(good)-checkedLate)
	}
	return n, v.err
}

// goodLines returns text up to its first line with a fault.
func (v *validator) goodLines(text []byte) (good []byte, fault error) {
	if encodingFault(text, v.encoding) == nil {
		return text, nil
	}
	for start := 0; ; {
		end := len(text)
		if n := bytes.IndexAny(text[start:], "\r\n"); n >= 0 {
			end = start + n + 1
		}
		if fault := encodingFault(text[start:end], v.encoding); fault != nil {
			return text[:start], fault
		}
		start = end
	}
}

// runeBuffer passes on a stream in parts that never end inside a character.
type runeBuffer struct{ unfinished []byte }

// next returns the bytes held back from the last call followed by p, and holds
// back any unfinished character at their end.
func (w *runeBuffer) next(p []byte) []byte {
	if len(w.unfinished) > 0 {
		p = append(w.unfinished, p...)
	}
	end := len(p)
	for i := len(p) - 1; i >= 0 && i > len(p)-utf8.UTFMax; i-- {
		if !utf8.FullRune(p[i:]) {
			end = i
		}
	}
	w.unfinished = append([]byte(nil), p[end:]...)
	return p[:end]
}
