package tagger

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/extract"
)

// layerSeparator joins the labels of layers that are chosen together.
const layerSeparator = "\t"

// A labelSet translates between inner labels, which a CRF has, and outer labels,
// which users see.
type labelSet struct {
	inner               []string
	outer               [][]string // [layer][label]; IOB1 is written as IOB2 here
	afterOtherType      []string   // in IOB1, each label where no span of its type comes just before
	scheme, innerScheme corpus.Scheme
	spelling            corpus.Spelling
}

func newLabelSet(inner []string, d *Description) (*labelSet, error) {
	if len(inner) == 0 || len(inner) > crf.MaxLabels {
		return nil, fmt.Errorf("there are %d different labels, and a model has 1 to %d; is TrainOptions.Labels the right column?", len(inner), crf.MaxLabels)
	}
	l := &labelSet{inner: inner, outer: make([][]string, len(d.Layers)), scheme: d.Scheme, innerScheme: d.InnerScheme, spelling: d.Spelling}
	for _, label := range inner {
		parts := strings.SplitN(label, layerSeparator, len(d.Layers))
		if len(parts) != len(d.Layers) || len(parts) == 0 {
			return nil, fmt.Errorf("the label %q does not fit %d layers", label, len(d.Layers))
		}
		for i, part := range parts {
			l.outer[i] = append(l.outer[i], l.toOuter(part, d.Scheme, d.Spelling))
		}
		if l.dependsOnPrevious() {
			l.afterOtherType = append(l.afterOtherType, l.toOuter(label, corpus.IO, d.Spelling))
		}
	}
	return l, nil
}

// innerPrefixes are the prefixes of BIOES, and outerPrefixes what each becomes.
const innerPrefixes = "BIES"

var outerPrefixes = map[corpus.Scheme]string{
	corpus.IO: "IIII", corpus.IOB1: "BIIB", corpus.IOB2: "BIIB", corpus.BIOES: "BIES", corpus.BILOU: "BILU",
	corpus.BMES: "BMES", corpus.IOE1: "IIEE", corpus.IOE2: "IIEE",
}

// innerScheme returns how a model encodes spans that users see in the scheme
// outer, given what its templates ask for. Each inner label, with the one
// before it, must tell what users see.
func innerScheme(outer, wanted corpus.Scheme) corpus.Scheme {
	switch {
	case outer == corpus.None || wanted == corpus.None:
		return corpus.None
	case outer == corpus.IOE1: // its E depends on the label after
		return corpus.IOE1
	case outer == corpus.IO || outer == corpus.IOB1 || outer == corpus.IOB2:
		return wanted
	}
	return corpus.BIOES
}

// toOuter returns an inner label as users see it.
func (l *labelSet) toOuter(label string, scheme corpus.Scheme, spelling corpus.Spelling) string {
	if l.innerScheme == corpus.None || scheme == corpus.None {
		return label
	}
	prefix, typ := corpus.SplitLabel(label)
	if i := strings.IndexByte(innerPrefixes, prefix); i >= 0 {
		label = outerPrefixes[scheme][i : i+1]
		if typ != "" {
			label += "-" + typ
		}
	}
	return spelling.Respell(label)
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

// dependsOnPrevious reports whether what users see depends on the label before too.
func (l *labelSet) dependsOnPrevious() bool {
	return l.scheme == corpus.IOB1 && l.innerScheme != corpus.None
}

// outerLabel returns what users see for label y after previous.
func (l *labelSet) outerLabel(layer, previous, y int) string {
	if l.dependsOnPrevious() && !l.sameType(previous, y) {
		return l.afterOtherType[y]
	}
	return l.outer[layer][y]
}

// appendOuter appends what users see for a path.
func (l *labelSet) appendOuter(dst []string, layer int, path []int) []string {
	if outer := l.outer[layer]; !l.dependsOnPrevious() {
		for _, y := range path {
			dst = append(dst, outer[y])
		}
		return dst
	}
	previous := crf.None
	for _, y := range path {
		dst = append(dst, l.outerLabel(layer, previous, y))
		previous = y
	}
	return dst
}

// mayAppearAs reports whether y can appear as the given label.
func (l *labelSet) mayAppearAs(layer, y int, label string) bool {
	return l.outer[layer][y] == label || l.outerLabel(layer, crf.None, y) == label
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

// withTypes adds to a layer's labels those that spans of further types need.
func (l *labelSet) withTypes(labels, types []string) []string {
	for _, typ := range types {
		// A long span and two short ones beside it use every prefix of any scheme.
		spans := []corpus.Span{{Type: typ, End: 3}, {Type: typ, Start: 3, End: 4}, {Type: typ, Start: 4, End: 5}}
		for _, label := range l.labelsForSpans(spans, 5) {
			extract.Keep(&labels, label)
		}
	}
	return labels
}

// labelsForSpans returns what users see for a sentence of n tokens with these spans.
func (l *labelSet) labelsForSpans(spans []corpus.Span, n int) []string {
	labels := l.scheme.Encode(spans, n)
	for t, label := range labels {
		if label != "O" || l.spelling != (corpus.Spelling{}) {
			labels[t] = l.spelling.Respell(label)
		}
	}
	return labels
}

// overlay adds spans to the labels of a sentence, which has none in their way.
func (l *labelSet) overlay(labels []string, spans []corpus.Span) {
	if len(spans) == 0 {
		return
	}
	spans = corpus.AppendSpans(slices.Clip(spans), labels)
	slices.SortFunc(spans, func(a, b corpus.Span) int { return a.Start - b.Start })
	copy(labels, l.labelsForSpans(spans, len(labels)))
}

// isNamed reports whether name is one of y's labels, or its type of span.
func (l *labelSet) isNamed(y int, name string) bool {
	typ, inSpan := l.spanType(y)
	return inSpan && typ == name || slices.ContainsFunc(l.outer, func(labels []string) bool { return labels[y] == name })
}
