package features

import (
	"bufio"
	"errors"
	"io"
	"slices"
	"strconv"

	"github.com/chaintag/chaintag/internal/container"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/perfect"
)

var wordTableFormat = container.Format{Kind: "WORD", Name: "word table", Version: 3}

// MarshalBinary returns the table as [ParseWordTable] reads it.
func (t *WordTable) MarshalBinary() ([]byte, error) {
	w := wordTableFormat.NewWriter()
	t.Encode(w)
	return w.Finish(), nil
}

// ParseWordTable reads what [WordTable.MarshalBinary] wrote. It does not keep data.
func ParseWordTable(data []byte) (*WordTable, error) {
	r, err := wordTableFormat.NewReader(slices.Clone(data))
	if err != nil {
		return nil, err
	}
	return DecodeWordTable(r)
}

// Save writes the table to a file, which it replaces atomically.
func (t *WordTable) Save(path string) error { return container.Save(path, t) }

// Encode writes the table into a model file. Others use [WordTable.MarshalBinary].
func (t *WordTable) Encode(w *container.Writer) {
	w.Bool(t.folded)
	w.Int(t.length)
	t.stored().Encode(w)
	t.index.Encode(w)
	w.Int(len(t.levels))
	for _, level := range t.levels {
		w.Text(level.name)
		w.Int(level.classes)
	}
	w.Text(t.records)
	w.Int(t.dimensions)
	w.Float32s(t.vectors)
}

// DecodeWordTable reads all that is left of a part of a model file as a table,
// which keeps its memory. Others use [ParseWordTable].
func DecodeWordTable(r *container.Reader) (*WordTable, error) {
	decode := decodeInPlace
	if r.Version < 2 {
		decode = decodeVersion1
	}
	t, err := decode(r)
	if err != nil {
		r.Failf("%v", err)
	}
	if err := r.Close(); err != nil {
		return nil, err
	}
	return t, nil
}

func decodeInPlace(r *container.Reader) (*WordTable, error) {
	t := &WordTable{folded: r.Bool()}
	if r.Version < 3 {
		text, lengths := r.TextInPlace(), r.Bytes()
		t.length = len(lengths)
		t.spellBy(func() []string { return cutWords(text, lengths) })
	} else {
		t.length = r.Int()
		list := extract.DecodeList(r)
		t.spellBy(func() []string { return slices.Collect(list.All()) })
		t.stored = func() extract.List { return list }
	}
	t.index = perfect.Decode(r)
	for range r.Count(2) {
		t.levels = append(t.levels, classLevel{name: r.Text(), classes: r.Int()})
	}
	t.records, t.dimensions, t.vectors = r.TextInPlace(), r.Int(), r.Float32s()
	return t, t.finish()
}

// cutWords cuts the joined words of versions 1 and 2 apart, as far as the text goes.
func cutWords(text string, lengths []byte) (words []string) {
	for _, length := range lengths {
		if int(length) > len(text) {
			break
		}
		words, text = append(words, text[:length]), text[length:]
	}
	return words
}

// decodeVersion1 reads a table that has no index, and two bytes for every class.
func decodeVersion1(r *container.Reader) (*WordTable, error) {
	e := WordEntries{Fold: r.Bool()}
	text, lengths := r.Text(), r.Bytes()
	e.Words = cutWords(text, lengths)
	if len(e.Words) < len(lengths) {
		r.Failf("a word is cut short")
	}
	e.Classes = make([][]int, r.Count(1))
	for range e.Classes {
		r.Int() // the number of classes
	}
	for i, class := range r.Uint16s() {
		if len(e.Classes) > 0 {
			level := &e.Classes[i%len(e.Classes)]
			*level = append(*level, int(class))
		}
	}
	r.Int() // the number of dimensions
	e.Vectors = r.Float32s()
	return NewWordTable(e)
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
