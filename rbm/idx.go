package rbm

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
)

// idxTypes gives the size and the meaning of the numbers of each type code.
var idxTypes = map[byte]struct {
	size   int
	decode func([]byte) float32
}{
	0x08: {1, func(b []byte) float32 { return float32(b[0]) }},
	0x09: {1, func(b []byte) float32 { return float32(int8(b[0])) }},
	0x0b: {2, func(b []byte) float32 { return float32(int16(binary.BigEndian.Uint16(b))) }},
	0x0c: {4, func(b []byte) float32 { return float32(int32(binary.BigEndian.Uint32(b))) }},
	0x0d: {4, func(b []byte) float32 { return math.Float32frombits(binary.BigEndian.Uint32(b)) }},
	0x0e: {8, func(b []byte) float32 { return float32(math.Float64frombits(binary.BigEndian.Uint64(b))) }},
}

func isIDX(head []byte) bool {
	return len(head) == 4 && head[0] == 0 && head[1] == 0 && idxTypes[head[2]].size > 0
}

// readIDX reads two zero bytes, a type code, the number of dimensions, each
// dimension, and then the numbers, all big-endian.
func readIDX(r io.Reader) (*Matrix, error) {
	var magic [4]byte
	if _, err := io.ReadFull(r, magic[:]); err != nil {
		return nil, err
	}
	if magic[3] < 2 || magic[3] > 4 {
		return nil, fmt.Errorf("this IDX file has %d dimensions, want 2 to 4; if it holds labels, give the file of images", magic[3])
	}
	dimensions, total := make([]uint32, magic[3]), 1
	if err := binary.Read(r, binary.BigEndian, dimensions); err != nil {
		return nil, cutShort(err)
	}
	for _, n := range dimensions {
		total *= int(n)
		if total == 0 {
			return nil, errNoData
		} else if total > maxFloats {
			return nil, errTooManyValues
		}
	}
	m := &Matrix{Columns: total / int(dimensions[0])}
	if len(dimensions) > 2 {
		m.Image = Image{int(dimensions[1]), int(dimensions[2]), m.Columns / int(dimensions[1]*dimensions[2])}
	}
	// The bytes are read first, so that the header is not trusted for an allocation.
	number := idxTypes[magic[2]]
	data, err := io.ReadAll(io.LimitReader(r, int64(total*number.size)+1))
	if err != nil || len(data) < total*number.size {
		return nil, cutShort(cmp.Or(err, io.EOF))
	}
	if len(data) > total*number.size {
		return nil, fmt.Errorf("this IDX file goes on after its %d rows; do not join such files", dimensions[0])
	}
	m.Values = make([]float32, total)
	for i := range m.Values {
		m.Values[i] = number.decode(data[i*number.size:])
	}
	return m, nil
}

func cutShort(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("this IDX file is cut short; fetch it again")
	}
	return err
}
