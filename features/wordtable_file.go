package features

import (
	"bufio"
	"errors"
	"io"
	"slices"
	"strconv"

	"github.com/chaintag/chaintag/internal/atomicfile"
	"github.com/chaintag/chaintag/internal/container"
	"github.com/chaintag/chaintag/internal/wordtable"
)

var wordTableFormat = container.Format{Kind: "WORD", Name: "word table", Version: 2}

// MarshalBinary returns the table as [ParseWordTable] reads it.
func (t *WordTable) MarshalBinary() ([]byte, error) {
	w := wordTableFormat.NewWriter()
	t.stored().Encode(w)
	return w.Finish(), nil
}

// ParseWordTable reads what [WordTable.MarshalBinary] wrote. It does not keep data.
func ParseWordTable(data []byte) (*WordTable, error) {
	r, err := wordTableFormat.NewReader(slices.Clone(data))
	if err != nil {
		return nil, err
	}
	t, err := wordtable.Decode(r)
	return (*WordTable)(t), err
}

// Save writes the table to a file, which it replaces atomically.
func (t *WordTable) Save(path string) error {
	data, err := t.MarshalBinary()
	if err != nil {
		return err
	}
	return atomicfile.WriteFile(path, data)
}

// WriteWord2Vec writes the words and vectors in word2vec's text format.
func (t *WordTable) WriteWord2Vec(w io.Writer) error {
	if t.Dimensions() == 0 {
		return errors.New("the word table has classes but no vectors to write")
	}
	out := bufio.NewWriter(w)
	out.WriteString(strconv.Itoa(t.Len()) + " " + strconv.Itoa(t.Dimensions()) + "\n")
	var line []byte
	for row := range t.Len() {
		line = append(line[:0], t.Word(row)...)
		for _, x := range t.Vector(row) {
			line = strconv.AppendFloat(append(line, ' '), float64(x), 'g', -1, 32)
		}
		if _, err := out.Write(append(line, '\n')); err != nil {
			return err
		}
	}
	return out.Flush()
}
