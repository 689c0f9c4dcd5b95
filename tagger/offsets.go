package tagger

import (
	"unicode/utf8"

	"github.com/chaintag/chaintag/corpus"
)

// An offsetConverter converts offsets into a text between bytes and another unit. It
// counts from the last offset asked for, so asking in rough order is cheap.
// An offset past the text is taken for its end.
type offsetConverter struct {
	text         string
	unit         corpus.Unit
	bytes, units int
}

func (r *offsetConverter) unitsAt(bytes int) int {
	bytes = max(0, min(bytes, len(r.text)))
	if bytes >= r.bytes {
		r.units += r.unit.Count(r.text[r.bytes:bytes])
	} else {
		r.units -= r.unit.Count(r.text[bytes:r.bytes])
	}
	r.bytes = bytes
	return r.units
}

func (r *offsetConverter) bytesAt(units int) int {
	if r.unit == corpus.Bytes {
		return r.unitsAt(units)
	}
	for r.units > units && r.bytes > 0 {
		_, size := utf8.DecodeLastRuneInString(r.text[:r.bytes])
		r.unitsAt(r.bytes - size)
	}
	for r.units < units && r.bytes < len(r.text) {
		_, size := utf8.DecodeRuneInString(r.text[r.bytes:])
		r.unitsAt(r.bytes + size)
	}
	return r.bytes
}

// mapOffsets changes every range in the sentence.
func (s *Sentence) mapOffsets(locate func(start, end int) (int, int)) {
	s.Start, s.End = locate(s.Start, s.End)
	for i := range s.Tokens {
		t := &s.Tokens[i]
		t.Start, t.End = locate(t.Start, t.End)
	}
	for i := range s.Entities {
		e := &s.Entities[i]
		e.Start, e.End = locate(e.Start, e.End)
	}
}

func (s *Sentence) shift(offset int) {
	s.mapOffsets(func(start, end int) (int, int) { return start + offset, end + offset })
}

// Convert makes the document's offsets count another unit. It needs the text.
func (d *Document) Convert(unit corpus.Unit) error {
	if unit == d.Offsets {
		return nil
	}
	if d.Text == "" && len(d.Sentences)+len(d.Entities) > 0 {
		return errNoText
	}
	from, to := offsetConverter{text: d.Text, unit: d.Offsets}, offsetConverter{text: d.Text, unit: unit}
	convert := func(start, end int) (int, int) { return to.unitsAt(from.bytesAt(start)), to.unitsAt(from.bytesAt(end)) }
	for i := range d.Sentences {
		d.Sentences[i].mapOffsets(convert)
	}
	for i := range d.Entities {
		e := &d.Entities[i]
		e.Start, e.End = convert(e.Start, e.End)
	}
	d.Offsets = unit
	return nil
}
