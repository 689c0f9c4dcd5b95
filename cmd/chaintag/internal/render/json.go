// Package render writes tagged sentences in the formats that are not corpora:
// JSON lines, coloured text and HTML.
package render

import (
	"strconv"
	"unicode/utf8"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
)

// Offsets turns byte offsets into a text into those that users see. It counts
// from the last offset asked for, so asking in rough order is cheap.
type Offsets struct {
	text         string
	unit         corpus.Unit
	bytes, units int
}

// NewOffsets returns offsets into a text that starts at base units.
func NewOffsets(text string, unit corpus.Unit, base int) *Offsets {
	return &Offsets{text: text, unit: unit, units: base}
}

func (o *Offsets) at(offset int) int {
	if offset >= o.bytes {
		o.units += o.unit.Count(o.text[o.bytes:offset])
	} else {
		o.units -= o.unit.Count(o.text[offset:o.bytes])
	}
	o.bytes = offset
	return o.units
}

func (o *Offsets) appendSpan(dst []byte, text string, start, end int) []byte {
	dst = String(append(dst, `"text":`...), text)
	dst = strconv.AppendInt(append(dst, `,"start":`...), int64(o.at(start)), 10)
	return strconv.AppendInt(append(dst, `,"end":`...), int64(o.at(end)), 10)
}

// Extras are further members of the JSON objects, each after a comma.
type Extras struct {
	Sentence []byte
	Tokens   [][]byte // may be nil
}

// JSON appends a sentence as one line.
func JSON(dst []byte, s *tagger.Sentence, layers []string, offsets *Offsets, extras Extras) []byte {
	dst = offsets.appendSpan(append(dst, '{'), s.Text, s.Start, s.End)
	dst = append(dst, `,"tokens":[`...)
	for i := range s.Tokens {
		t := &s.Tokens[i]
		dst = offsets.appendSpan(append(Comma(dst, i), '{'), t.Text, t.Start, t.End)
		dst = append(dst, `,"labels":{`...)
		for l, layer := range layers {
			dst = String(append(String(Comma(dst, l), layer), ':'), t.Labels[l])
		}
		if dst = append(dst, '}'); extras.Tokens != nil {
			dst = append(dst, extras.Tokens[i]...)
		}
		dst = append(dst, '}')
	}
	dst = append(dst, `],"entities":[`...)
	for i, e := range s.Entities {
		dst = offsets.appendSpan(append(Comma(dst, i), '{'), e.Text, e.Start, e.End)
		dst = String(append(dst, `,"type":`...), e.Type)
		dst = append(Probability(append(dst, `,"confidence":`...), e.Confidence), '}')
	}
	return append(append(append(dst, ']'), extras.Sentence...), "}\n"...)
}

// Comma appends the comma that comes before item i of a list.
func Comma(dst []byte, i int) []byte {
	if i == 0 {
		return dst
	}
	return append(dst, ',')
}

// Probability appends a number from 0 to 1 with six decimals.
func Probability(dst []byte, p float64) []byte { return strconv.AppendFloat(dst, p, 'f', 6, 64) }

// String appends a JSON string. Each byte that is not UTF-8 becomes U+FFFD.
func String(dst []byte, s string) []byte {
	dst = append(dst, '"')
	clean := 0 // s[clean:i] needs no escapes
	for i := 0; i < len(s); {
		c := s[i]
		if ' ' <= c && c < 0x7f && c != '"' && c != '\\' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		// Some readers take U+2028 and U+2029 for line ends.
		if r >= 0xa0 && r != utf8.RuneError && r != '\u2028' && r != '\u2029' {
			i += size
			continue
		}
		dst = append(append(dst, s[clean:i]...), '\\')
		switch r {
		case '"', '\\':
			dst = append(dst, c)
		case '\n':
			dst = append(dst, 'n')
		default:
			const hex = "0123456789abcdef"
			dst = append(dst, 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
		}
		i += size
		clean = i
	}
	return append(append(dst, s[clean:]...), '"')
}
