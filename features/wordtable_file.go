package features

import (
	"bufio"
	"errors"
	"io"
	"strconv"

	"github.com/chaintag/chaintag/internal/atomicfile"
	"github.com/chaintag/chaintag/internal/container"
)

var wordTableFormat = container.Format{Kind: "WORD", Name: "word table", Version: 1}

// MarshalBinary returns the table as [ParseWordTable] reads it.
func (t *WordTable) MarshalBinary() ([]byte, error) {
	lengths := make([]byte, t.Len())
	for row := range lengths {
		lengths[row] = byte(len(t.Word(row)))
	}
	w := wordTableFormat.NewWriter()
	w.Bool(t.folded)
	w.Text(t.text)
	w.Bytes(lengths)
	w.Int(len(t.granularities))
	for _, classes := range t.granularities {
		w.Int(classes)
	}
	w.Uint16s(t.classes)
	w.Int(t.dimensions)
	w.Float32s(t.vectors)
	return w.Finish(), nil
}

// ParseWordTable reads what [WordTable.MarshalBinary] wrote. It does not keep data.
func ParseWordTable(data []byte) (*WordTable, error) {
	r, err := wordTableFormat.NewReader(data)
	if err != nil {
		return nil, err
	}
	t := &WordTable{folded: r.Bool()}
	text, lengths := r.Text(), r.Bytes()
	for range r.Count(1) {
		t.granularities = append(t.granularities, r.Int())
	}
	t.classes, t.dimensions, t.vectors = r.Uint16s(), r.Int(), r.Float32s()
	if n := len(lengths); n == 0 || n > maxTableWords {
		r.Failf("it has %d words", n)
	} else if err := errors.Join(t.checkSizes(n), t.setWords(text, lengths)); err != nil {
		r.Failf("%v", err)
	} else if !t.classesInRange() {
		r.Failf("a class is out of range")
	}
	if err := r.Close(); err != nil {
		return nil, err
	}
	return t, nil
}

func (t *WordTable) classesInRange() bool {
	for level, limit := range t.granularities {
		highest := uint16(0)
		for i := level; i < len(t.classes); i += len(t.granularities) {
			highest = max(highest, t.classes[i])
		}
		if int(highest)+1 != limit {
			return false
		}
	}
	return true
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
	if t.dimensions == 0 {
		return errors.New("the word table has classes but no vectors to write")
	}
	out := bufio.NewWriter(w)
	out.WriteString(strconv.Itoa(t.Len()) + " " + strconv.Itoa(t.dimensions) + "\n")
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
