// Package docjson writes the parts of a document's JSON. Whole documents, single
// sentences and the command's JSON lines are all made of them.
package docjson

import (
	"strconv"
	"unicode/utf8"
)

// A Writer appends JSON to Bytes. It puts in the commas.
type Writer struct {
	Bytes []byte
	// Locate turns the offsets that it is given into those that it writes. Nil
	// leaves them as they are.
	Locate func(start, end int) (int, int)
	// KeepLength writes each byte that is not UTF-8 as U+001A, which is one byte
	// long too, and not as U+FFFD. Offsets in bytes then still fit the text.
	KeepLength bool
	// Continued says that Bytes goes on from output that ended in a value.
	Continued bool
}

// Raw appends JSON as it is.
func (w *Writer) Raw(json string) { w.Bytes = append(w.Bytes, json...) }

// Comma separates what comes next from the value before it, if there is one.
func (w *Writer) Comma() {
	afterValue := w.Continued
	if n := len(w.Bytes); n > 0 {
		afterValue = w.Bytes[n-1] != '[' && w.Bytes[n-1] != '{'
	}
	if afterValue {
		w.Bytes = append(w.Bytes, ',')
	}
}

// Member starts a member of an object.
func (w *Writer) Member(name string) {
	w.Comma()
	w.String(name)
	w.Bytes = append(w.Bytes, ':')
}

// Int appends a whole number.
func (w *Writer) Int(n int) { w.Bytes = strconv.AppendInt(w.Bytes, int64(n), 10) }

// Probability appends a number from 0 to 1 with six decimals.
func (w *Writer) Probability(p float64) { w.Bytes = strconv.AppendFloat(w.Bytes, p, 'f', 6, 64) }

// Range appends the members "start" and "end".
func (w *Writer) Range(start, end int) {
	if w.Locate != nil {
		start, end = w.Locate(start, end)
	}
	w.Comma()
	w.Raw(`"start":`)
	w.Int(start)
	w.Raw(`,"end":`)
	w.Int(end)
}

// Span opens an object with the members "text", "start" and "end".
func (w *Writer) Span(text string, start, end int) {
	w.Raw(`{"text":`)
	w.String(text)
	w.Range(start, end)
}

// Token opens the object of a token, which has a label for each layer.
func (w *Writer) Token(text string, start, end int, layers, labels []string) {
	w.Comma()
	w.Span(text, start, end)
	w.Raw(`,"labels":{`)
	for i, layer := range layers {
		w.Member(layer)
		w.String(labels[i])
	}
	w.Raw("}")
}

// OpenEntity starts one. In the line of a sentence it has no layer, and its type follows its range.
func (w *Writer) OpenEntity(text, typ string, layer *string, start, end int, confidence float64) {
	w.Comma()
	w.Raw(`{"text":`)
	w.String(text)
	if layer == nil {
		w.Range(start, end)
	}
	w.Raw(`,"type":`)
	w.String(typ)
	if layer != nil {
		w.Raw(`,"layer":`)
		w.String(*layer)
		w.Range(start, end)
	}
	w.Raw(`,"confidence":`)
	w.Probability(confidence)
}

// CloseEntity ends one with its name and its value, unless they are empty.
func (w *Writer) CloseEntity(name, value string) {
	if name != "" {
		w.Raw(`,"name":`)
		w.String(name)
	}
	if value != "" {
		w.Raw(`,"value":`)
		w.String(value)
	}
	w.Raw("}")
}

// String appends a string.
func (w *Writer) String(s string) {
	w.Raw(`"`)
	w.Characters(s)
	w.Raw(`"`)
}

// Characters appends a part of a string, without quotation marks.
func (w *Writer) Characters(s string) {
	dst := w.Bytes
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
		if r == utf8.RuneError && size == 1 && w.KeepLength {
			r = '\x1a'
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
	w.Bytes = append(dst, s[clean:]...)
}
