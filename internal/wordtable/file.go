package wordtable

import (
	"github.com/chaintag/chaintag/internal/container"
	"github.com/chaintag/chaintag/internal/perfect"
)

// Encode writes the table.
func (t *Table) Encode(w *container.Writer) {
	w.Bool(t.folded)
	w.Text(t.text)
	w.Bytes(t.lengths)
	t.index.Encode(w)
	w.Int(len(t.levels))
	for _, level := range t.levels {
		w.Text(level.Name)
		w.Int(level.Classes)
	}
	w.Text(t.records)
	w.Int(t.dimensions)
	w.Float32s(t.vectors)
}

// Decode reads all that is left in r as a table, which keeps r's memory.
func Decode(r *container.Reader) (*Table, error) {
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

func decodeInPlace(r *container.Reader) (*Table, error) {
	t := &Table{folded: r.Bool(), text: r.TextInPlace(), lengths: r.Bytes(), index: perfect.Decode(r)}
	for range r.Count(2) {
		t.levels = append(t.levels, Level{Name: r.Text(), Classes: r.Int()})
	}
	t.records, t.dimensions, t.vectors = r.TextInPlace(), r.Int(), r.Float32s()
	return t, t.finish()
}

// decodeVersion1 reads a table that has no index, and two bytes for every class.
func decodeVersion1(r *container.Reader) (*Table, error) {
	e := Entries{Fold: r.Bool()}
	text, lengths := r.Text(), r.Bytes()
	for _, length := range lengths {
		if int(length) > len(text) {
			r.Failf("a word is cut short")
			break
		}
		e.Words = append(e.Words, text[:length])
		text = text[length:]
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
	return New(e)
}
