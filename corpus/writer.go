package corpus

import (
	"bufio"
	"io"
	"strconv"
)

// Append appends a sentence to dst in the given format, with further layers of
// labels. Auto means the format that it was read in, and Text its text alone.
// It is safe to call from many goroutines.
//
// In CoNLL and CSV each layer is a new last column. In CoNLL-U a layer fills
// the field of its name, such as "upos", or else a MISC entry. The CRFsuite
// format shows the layers alone. Lines shows word/label.
//
// In its own format a sentence keeps all its columns, comments, ranges and
// empty nodes. In another it keeps its words and labels. Tabs and line ends
// that would break a row become spaces. CoNLL-U is in Unicode NFC. In CSV, an
// apostrophe goes before what a spreadsheet would take for a formula; a [Reader]
// removes it. A sentence that fails [Sentence.Validate] is not written.
func Append(dst []byte, s *Sentence, format Format, layers ...Layer) []byte {
	if s.Validate(layers...) != nil {
		return dst
	}
	if format == Auto {
		format = s.layout().Format
	}
	switch format {
	case Text:
		return append(appendCell(dst, s.Text(), '\n'), '\n')
	case Lines:
		return appendLine(dst, s, layers)
	case CoNLLU:
		return appendCoNLLU(dst, s, layers)
	case CRFsuite:
		return appendCRFsuite(dst, s, layers)
	case CSV:
		return appendCSV(dst, s, layers)
	case JSONL:
		return appendJSONL(dst, s, layers, Runes)
	}
	return appendCoNLL(dst, s, layers)
}

// A Writer writes sentences as [Append] does, and numbers them where the
// format needs it. In CoNLL and CSV, sentences from later files get the columns
// and the separator of the first.
type Writer struct {
	// Offsets is what the offsets in JSON records count.
	Offsets Unit

	w      *bufio.Writer
	format Format
	count  int
	merger merger
	buf    []byte
}

// NewWriter returns a buffered writer; call Flush at the end.
func NewWriter(w io.Writer, format Format) *Writer {
	return &Writer{w: bufio.NewWriterSize(w, 64<<10), format: format}
}

// Write writes a sentence with further layers of labels.
func (w *Writer) Write(s *Sentence, layers ...Layer) error {
	if err := s.Validate(layers...); err != nil {
		return err
	}
	if w.format == Auto {
		w.format = s.layout().Format
	}
	w.count++
	if s.number != w.count {
		numbered := *s
		numbered.number = w.count
		s = &numbered
	}
	if w.format == CoNLL || w.format == CSV {
		var err error
		s, err = w.merger.conform(s, w.format)
		if err != nil {
			return err
		}
	}
	if w.format == JSONL {
		w.buf = appendJSONL(w.buf[:0], s, layers, w.Offsets)
	} else {
		w.buf = Append(w.buf[:0], s, w.format, layers...)
	}
	_, err := w.w.Write(w.buf)
	return err
}

// Flush writes what is buffered.
func (w *Writer) Flush() error { return w.w.Flush() }

// appendCell appends a cell so that it stays one: neither empty nor broken by
// the separator or a line end.
func appendCell(dst []byte, cell string, separator byte) []byte {
	if cell == "" {
		return append(dst, '_')
	}
	filler := byte(' ')
	if separator == ' ' {
		filler = '_'
	}
	start := len(dst)
	dst = append(dst, cell...)
	for i := range len(cell) {
		if c := cell[i]; c <= ' ' && (c == separator || c == '\n' || c == '\r' || c == '\t' || c == 0) {
			dst[start+i] = filler
		}
	}
	return dst
}

func appendNumber(dst []byte, x float64) []byte { return strconv.AppendFloat(dst, x, 'g', -1, 64) }
