package tagger

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
)

// layerSeparator joins the labels of layers that are chosen together.
const layerSeparator = "\t"

// A labelSet translates between a CRF's labels and those that users see.
type labelSet struct {
	inner               []string
	outer               [][]string // [layer][label]; IOB1 is spelled as IOB2 here
	scheme, innerScheme corpus.Scheme
}

func newLabelSet(inner []string, d *Description) (*labelSet, error) {
	if len(inner) == 0 || len(inner) > crf.MaxLabels {
		return nil, fmt.Errorf("there are %d different labels, and a model has 1 to %d; is --label the right column?", len(inner), crf.MaxLabels)
	}
	l := &labelSet{inner, make([][]string, len(d.Layers)), d.Scheme, d.InnerScheme}
	for _, label := range inner {
		parts := strings.SplitN(label, layerSeparator, len(d.Layers))
		if len(parts) != len(d.Layers) || len(parts) == 0 {
			return nil, fmt.Errorf("the label %q does not fit %d layers", label, len(d.Layers))
		}
		for i, part := range parts {
			l.outer[i] = append(l.outer[i], l.respell(part))
		}
	}
	return l, nil
}

// innerPrefixes are the prefixes of BIOES, and outerPrefixes what each becomes.
const innerPrefixes = "BIES"

var outerPrefixes = map[corpus.Scheme]string{
	corpus.IO: "IIII", corpus.IOB1: "BIIB", corpus.IOB2: "BIIB", corpus.BIOES: "BIES", corpus.BILOU: "BILU",
}

func (l *labelSet) respell(label string) string {
	prefix, _ := corpus.SplitLabel(label)
	i := strings.IndexByte(innerPrefixes, prefix)
	if l.innerScheme == corpus.None || l.scheme == corpus.None || i < 0 {
		return label
	}
	return outerPrefixes[l.scheme][i:i+1] + label[1:]
}

// name returns an inner label, or the empty string for the edge of a sentence.
func (l *labelSet) name(y int) string {
	if y == crf.None {
		return ""
	}
	return l.inner[y]
}

func (l *labelSet) spanType(y int) (typ string, inSpan bool) {
	prefix, typ := corpus.SplitLabel(l.name(y))
	return typ, l.scheme != corpus.None && prefix != 0 && prefix != 'O'
}

func (l *labelSet) sameType(a, b int) bool {
	typeA, inA := l.spanType(a)
	typeB, inB := l.spanType(b)
	return inA && inB && typeA == typeB
}

func (l *labelSet) continues(previous, y int) bool {
	return corpus.Continues(l.name(previous), l.name(y))
}

func (l *labelSet) constraint() crf.Constraint {
	if l.innerScheme == corpus.None {
		return nil
	}
	return func(previous, y int) bool {
		// IO cannot tell two neighbouring spans of one type from one span.
		merges := l.scheme == corpus.IO && l.sameType(previous, y) && !l.continues(previous, y)
		return l.innerScheme.Allows(l.name(previous), l.name(y)) && !merges
	}
}

// isContextual reports whether what users see depends on the label before too.
func (l *labelSet) isContextual() bool {
	return l.scheme == corpus.IOB1 && l.innerScheme != corpus.None
}

// shown returns what users see for label y after previous.
func (l *labelSet) shown(layer, previous, y int) string {
	label := l.outer[layer][y]
	if l.isContextual() && label[0] == 'B' && !l.sameType(previous, y) {
		return "I" + label[1:]
	}
	return label
}

// appendShown appends what users see for a path.
func (l *labelSet) appendShown(dst []string, layer int, path []int) []string {
	previous := crf.None
	for _, y := range path {
		dst, previous = append(dst, l.shown(layer, previous, y)), y
	}
	return dst
}

// mayShow reports whether y can appear as the given label.
func (l *labelSet) mayShow(layer, y int, label string) bool {
	return l.outer[layer][y] == label || l.shown(layer, crf.None, y) == label
}

// distinct lists the labels of a layer, in order of first appearance.
func (l *labelSet) distinct(layer int) (labels []string) {
	for _, label := range l.outer[layer] {
		if !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	return labels
}

// isNamed reports whether name is one of y's labels, or its type of span.
func (l *labelSet) isNamed(y int, name string) bool {
	typ, inSpan := l.spanType(y)
	return inSpan && typ == name || slices.ContainsFunc(l.outer, func(labels []string) bool { return labels[y] == name })
}

// confidence returns the probability of exactly this span, with this type.
func (l *labelSet) confidence(lattice *crf.Lattice, span corpus.Span) float64 {
	return lattice.Probability(span.Start, span.End, func(t, previous, y int) bool {
		switch t {
		case span.Start:
			typ, inSpan := l.spanType(y)
			return inSpan && typ == span.Type && !l.continues(previous, y)
		case span.End:
			return !l.continues(previous, y)
		}
		return l.continues(previous, y)
	})
}
