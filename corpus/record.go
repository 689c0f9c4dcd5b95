package corpus

import (
	"fmt"
	"slices"
)

// A record is an annotated text, freed of the differences between the tools
// that write such things. JSON, JSON lines and brat are all read in three steps:
// a source reads a record, its text is tokenized, and its spans become labels.
type record struct {
	tokenizedText
	line     int
	weight   float64
	document bool // it is a whole document, as in brat or a tagger's output

	spans        []textSpan
	spanLayers   []string // the layers that the spans fill, even if this record has none
	unit         Unit     // of the spans' offsets
	unitKnown    bool
	fromPython   bool // a Python tool wrote it, so its offsets are not in UTF-16
	spansLocated bool // each span has its bytes already

	leftOut       string // why the record is no gold data, such as "rejected"
	rejectedSpans int
	warnings      []string // each is given once in a file
}

// A textSpan is a labelled range of a record's text.
type textSpan struct {
	start, end   int // as the file gives them
	label, layer string
	text         string    // if the file gives it
	line         int       // if it is not the record's
	at           byteRange // in the record's text
}

// defaultSpanLayer is the layer of the spans that name none.
const defaultSpanLayer = "ner"

// Why records are left out.
const (
	cancelled   = "skipped or cancelled"
	failed      = "not tagged because of an error"
	rejected    = "rejected"
	unannotated = "not annotated"
)

// isBare reports whether the record is a text and no more.
func (r *record) isBare() bool {
	return r.leftOut == "" && r.spanLayers == nil && r.layers == nil && !r.document && r.hasText()
}

func (r *record) hasText() bool { return r.text != "" || len(r.words) > 0 }

func (r *record) warnf(format string, args ...any) {
	r.warnings = append(r.warnings, fmt.Sprintf(format, args...))
}

// addSpanLayer records that the spans say all there is to say about a layer.
func (r *record) addSpanLayer(name string) error {
	const maxLayers = 100 // each takes a label for every word
	if slices.Contains(r.spanLayers, name) {
		return nil
	}
	if len(r.spanLayers) == maxLayers {
		return fmt.Errorf("spans have more than %d layers; merge them", maxLayers)
	}
	r.spanLayers = append(r.spanLayers, name)
	return nil
}
