// Package container is the envelope of every file that chaintag stores:
//
//	"chaintag"  8 bytes
//	kind        4 bytes, such as "TAGR"
//	version     uint32, of that kind's layout
//	payload     what the kind's owner wrote
//	checksum    uint32, CRC-32C of all that comes before
//
// Fixed-size numbers are little-endian; counts and lengths are uvarints.
// A large file may be an [Archive], whose parts have a checksum each.
package container

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
)

const (
	magic        = "chaintag"
	kindSize     = 4
	headerSize   = len(magic) + kindSize + 4
	checksumSize = 4
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// A Format is one kind of file.
type Format struct {
	Kind    string // four bytes
	Name    string // for messages, such as "word table"
	Version uint32 // the newest, which is the one written
}

// Matches reports whether data begins like a file of this kind.
func (f Format) Matches(data []byte) bool {
	return bytes.HasPrefix(data, []byte(magic+f.Kind))
}

// A Writer builds a file in memory.
type Writer struct{ data []byte }

// NewWriter starts a file of this kind.
func (f Format) NewWriter() *Writer {
	return &Writer{binary.LittleEndian.AppendUint32([]byte(magic+f.Kind), f.Version)}
}

// Finish appends the checksum and returns the whole file.
func (w *Writer) Finish() []byte {
	return binary.LittleEndian.AppendUint32(w.data, crc32.Checksum(w.data, castagnoli))
}

// Int writes a number from 0 to math.MaxInt32.
func (w *Writer) Int(n int) { w.data = binary.AppendUvarint(w.data, uint64(n)) }

// Bool writes a flag.
func (w *Writer) Bool(b bool) {
	if b {
		w.Int(1)
	} else {
		w.Int(0)
	}
}

// Float64 writes one number.
func (w *Writer) Float64(x float64) {
	w.data = binary.LittleEndian.AppendUint64(w.data, math.Float64bits(x))
}

// Bytes writes b with its length.
func (w *Writer) Bytes(b []byte) {
	w.Int(len(b))
	w.data = append(w.data, b...)
}

// Text writes s with its length.
func (w *Writer) Text(s string) {
	w.Int(len(s))
	w.data = append(w.data, s...)
}

// Texts writes a list of strings.
func (w *Writer) Texts(list []string) {
	w.Int(len(list))
	for _, s := range list {
		w.Text(s)
	}
}

// Uint16s writes a list of numbers.
func (w *Writer) Uint16s(list []uint16) { writeNumbers(w, list) }

// Uint32s writes a list of numbers.
func (w *Writer) Uint32s(list []uint32) { writeNumbers(w, list) }

// Float32s writes a list of numbers.
func (w *Writer) Float32s(list []float32) { writeNumbers(w, list) }

func writeNumbers[T uint16 | uint32 | float32](w *Writer, list []T) {
	w.Int(len(list))
	w.data, _ = binary.Append(w.data, binary.LittleEndian, list) // which takes any of these types
}

// NewReader checks the envelope of data and returns a reader of its payload.
func (f Format) NewReader(data []byte) (*Reader, error) {
	if err := f.checkHeader(data); err != nil {
		return nil, err
	}
	end := len(data) - checksumSize
	if crc32.Checksum(data[:end], castagnoli) != binary.LittleEndian.Uint32(data[end:]) {
		return nil, f.damaged(wrongChecksum)
	}
	return &Reader{Version: versionIn(data), format: f, rest: data[headerSize:end]}, nil
}

const wrongChecksum = "its checksum is wrong, so it was cut short or changed"

func (f Format) checkHeader(data []byte) error {
	switch {
	case !bytes.HasPrefix(data, []byte(magic)):
		return fmt.Errorf("not a chaintag %s", f.Name)
	case len(data) < headerSize+checksumSize:
		return f.damaged("it is cut short")
	case !f.Matches(data):
		return fmt.Errorf("a chaintag file of kind %q, not a %s", data[len(magic):][:kindSize], f.Name)
	case versionIn(data) > f.Version:
		return fmt.Errorf("the %s has format version %d, and this chaintag reads up to %d; upgrade chaintag",
			f.Name, versionIn(data), f.Version)
	}
	return nil
}

func versionIn(header []byte) uint32 { return binary.LittleEndian.Uint32(header[len(magic)+kindSize:]) }

func (f Format) damaged(why string) error {
	return fmt.Errorf("the %s is damaged: %s; copy or make it again", f.Name, why)
}
