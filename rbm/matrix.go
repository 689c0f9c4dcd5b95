package rbm

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/chaintag/chaintag/internal/textio"
)

// A Matrix is [Data] held in memory.
type Matrix struct {
	Values  []float32 // by rows
	Columns int
	Image   Image // what a row shows, if that is known
	// Names may head the columns. A model keeps those that it was trained on, and refuses them in another order.
	Names []string
}

// Len returns the number of rows.
func (m *Matrix) Len() int { return len(m.Values) / max(1, m.Columns) }

// Width returns the number of columns.
func (m *Matrix) Width() int { return m.Columns }

// Row copies row i to dst.
func (m *Matrix) Row(i int, dst []float32) { copy(dst, m.row(i)) }

func (m *Matrix) row(i int) []float32 { return m.Values[i*m.Columns:][:m.Columns] }

// ReadOptions adjust how [ReadMatrix] reads CSV.
type ReadOptions struct {
	Encoding string // empty means UTF-8 or UTF-16
	// Header says that the first row holds names even if they look like numbers.
	Header bool
	// SkipColumns leaves out so many columns on the left, such as labels.
	SkipColumns int
}

// ReadMatrix reads up to 2²⁹ numbers from an IDX file, such as MNIST's, or from
// CSV; either may be gzipped. CSV may have a header row and "# " comments, and be
// separated by commas, semicolons, tabs or spaces. The name is for messages.
func ReadMatrix(r io.Reader, name string, opts ReadOptions) (*Matrix, error) {
	r, err := textio.Gunzip(r)
	if err != nil {
		return nil, &textio.Error{File: name, Err: err}
	}
	in := bufio.NewReader(r)
	if head, _ := in.Peek(4); !isIDX(head) {
		return readCSV(textio.NewLines(in, name, opts.Encoding), name, opts)
	}
	m, err := readIDX(in)
	if err != nil {
		return nil, &textio.Error{File: name, Err: err}
	}
	return m, nil
}

var errTooManyValues = fmt.Errorf("there are over %d numbers; use part of the data", maxFloats)

// WriteCSV writes a line of comma-separated numbers for each row.
func (m *Matrix) WriteCSV(w io.Writer) error {
	out := bufio.NewWriter(w)
	for i := range m.Len() {
		line := out.AvailableBuffer()
		for _, x := range m.row(i) {
			line = append(strconv.AppendFloat(line, float64(x), 'g', -1, 32), ',')
		}
		line[len(line)-1] = '\n'
		if _, err := out.Write(line); err != nil {
			return err
		}
	}
	return out.Flush()
}

// Quantise rounds grey levels from 0 to 255 to the values that a Binary or
// Binomial model of images takes, and reports whether it did. It leaves alone
// data that is in range already, and data for any other model.
func (m *Matrix) Quantise(s Spec) bool {
	top := float32(1)
	if s.Kind == Binomial {
		top = float32(s.Trials)
	}
	if s.Kind != Binary && s.Kind != Binomial || s.Image == (Image{}) || len(m.Values) == 0 {
		return false
	}
	if highest := slices.Max(m.Values); highest <= top || highest > 255 || slices.Min(m.Values) < 0 {
		return false
	}
	for i, grey := range m.Values {
		m.Values[i] = float32(math.Floor(float64(grey*top)/255 + 0.5))
	}
	return true
}
