package stage

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/internal/extract"
)

// LayerSeparator joins the labels of layers that are chosen together.
const LayerSeparator = "\t"

// A LabelSet translates between inner labels, which a CRF has, and outer labels,
// which users see.
type LabelSet struct {
	Inner       []string
	InnerScheme corpus.Scheme
	Spans       *SpanLabels // nil if they mark none

	outer          [][]string // [layer][label]; IOB1 is written as IOB2 here
	afterOtherType []string   // in IOB1, each label where no span of its type comes just before
	scheme         corpus.Scheme
	spelling       corpus.Spelling
}

// NewLabelSet returns the labels of the stage that d describes.
func NewLabelSet(inner []string, d *Description) (*LabelSet, error) {
	if len(inner) == 0 || len(inner) > crf.MaxLabels {
		return nil, advice.Errorf("there are %d different labels, and a model has 1 to %d; is %v the right column?", len(inner), crf.MaxLabels, advice.Labels)
	}
	l := &LabelSet{Inner: inner, outer: make([][]string, len(d.Layers)), scheme: d.Scheme, InnerScheme: d.InnerScheme, spelling: d.Spelling}
	for _, label := range inner {
		parts := strings.SplitN(label, LayerSeparator, len(d.Layers))
		if len(parts) != len(d.Layers) || len(parts) == 0 {
			return nil, fmt.Errorf("the label %q does not fit %d layers", label, len(d.Layers))
		}
		for i, part := range parts {
			l.outer[i] = append(l.outer[i], l.toOuter(part, d.Scheme, d.Spelling))
		}
		if l.DependsOnPrevious() {
			l.afterOtherType = append(l.afterOtherType, l.toOuter(label, corpus.IO, d.Spelling))
		}
	}
	l.Spans = newSpanLabels(l)
	return l, checkRules(d, l)
}

// innerPrefixes are the prefixes of BIOES, and outerPrefixes what each becomes.
const innerPrefixes = "BIES"

var outerPrefixes = map[corpus.Scheme]string{
	corpus.IO: "IIII", corpus.IOB1: "BIIB", corpus.IOB2: "BIIB", corpus.BIOES: "BIES", corpus.BILOU: "BILU",
	corpus.BMES: "BMES", corpus.IOE1: "IIEE", corpus.IOE2: "IIEE",
}

// InnerScheme returns how a model encodes spans that users see in the scheme
// outer, given what its templates ask for. Each inner label, with the one
// before it, must tell what users see.
func InnerScheme(outer, wanted corpus.Scheme) corpus.Scheme {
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
func (l *LabelSet) toOuter(label string, scheme corpus.Scheme, spelling corpus.Spelling) string {
	if l.InnerScheme == corpus.None || scheme == corpus.None {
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
func (l *LabelSet) name(y int) string {
	if y == crf.None {
		return ""
	}
	return l.Inner[y]
}

func (l *LabelSet) spanType(y int) (typ string, inSpan bool) {
	prefix, typ := corpus.SplitLabel(l.name(y))
	return typ, l.scheme != corpus.None && prefix != 0 && prefix != 'O'
}

func (l *LabelSet) sameType(a, b int) bool {
	typeA, inA := l.spanType(a)
	typeB, inB := l.spanType(b)
	return inA && inB && typeA == typeB
}

func (l *LabelSet) continues(previous, y int) bool {
	return corpus.Continues(l.name(previous), l.name(y))
}

// Constraint returns what keeps spans well-formed, or nil if nothing does.
func (l *LabelSet) Constraint() crf.Constraint {
	if l.InnerScheme == corpus.None {
		return nil
	}
	return func(previous, y int) bool {
		// IO cannot tell two neighbouring spans of one type from one span.
		merges := l.scheme == corpus.IO && l.sameType(previous, y) && !l.continues(previous, y)
		return l.InnerScheme.Allows(l.name(previous), l.name(y)) && !merges
	}
}

// DependsOnPrevious reports whether what users see depends on the label before too.
func (l *LabelSet) DependsOnPrevious() bool {
	return l.scheme == corpus.IOB1 && l.InnerScheme != corpus.None
}

// OuterLabel returns what users see for label y after previous.
func (l *LabelSet) OuterLabel(layer, previous, y int) string {
	if l.DependsOnPrevious() && !l.sameType(previous, y) {
		return l.afterOtherType[y]
	}
	return l.outer[layer][y]
}

// AppendOuter appends what users see for a path.
func (l *LabelSet) AppendOuter(dst []string, layer int, path []int) []string {
	if outer := l.outer[layer]; !l.DependsOnPrevious() {
		for _, y := range path {
			dst = append(dst, outer[y])
		}
		return dst
	}
	previous := crf.None
	for _, y := range path {
		dst = append(dst, l.OuterLabel(layer, previous, y))
		previous = y
	}
	return dst
}

// MayAppearAs reports whether y can appear as the given label.
func (l *LabelSet) MayAppearAs(layer, y int, label string) bool {
	return l.outer[layer][y] == label || l.OuterLabel(layer, crf.None, y) == label
}

// distinct lists the labels of a layer, in order of first appearance.
func (l *LabelSet) distinct(layer int) (labels []string) {
	for _, label := range l.outer[layer] {
		if !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	return labels
}

// WithTypes adds to a layer's labels those that spans of further types need.
func (l *LabelSet) WithTypes(labels, types []string) []string {
	for _, typ := range types {
		// A long span and two short ones beside it use every prefix of any scheme.
		spans := []corpus.Span{{Type: typ, End: 3}, {Type: typ, Start: 3, End: 4}, {Type: typ, Start: 4, End: 5}}
		for _, label := range l.LabelsForSpans(spans, 5) {
			extract.Keep(&labels, label)
		}
	}
	return labels
}

// LabelsForSpans returns what users see for a sentence of n tokens with these spans.
func (l *LabelSet) LabelsForSpans(spans []corpus.Span, n int) []string {
	labels := l.scheme.Encode(spans, n)
	for t, label := range labels {
		if label != "O" || l.spelling != (corpus.Spelling{}) {
			labels[t] = l.spelling.Respell(label)
		}
	}
	return labels
}

// overlay adds spans to the labels of a sentence, which has none in their way.
func (l *LabelSet) overlay(labels []string, spans []corpus.Span) {
	if len(spans) == 0 {
		return
	}
	spans = corpus.AppendSpans(slices.Clip(spans), labels)
	slices.SortFunc(spans, func(a, b corpus.Span) int { return a.Start - b.Start })
	copy(labels, l.LabelsForSpans(spans, len(labels)))
}

// isNamed reports whether name is one of y's labels, or its type of span.
func (l *LabelSet) isNamed(y int, name string) bool {
	typ, inSpan := l.spanType(y)
	return inSpan && typ == name || slices.ContainsFunc(l.outer, func(labels []string) bool { return labels[y] == name })
}

// Biases returns what a bias adds to each label of each of the sets.
func Biases(bias map[string]float64, sets ...*LabelSet) (biases [][]float32, err error) {
	for _, set := range sets {
		biases = append(biases, make([]float32, len(set.Inner)))
	}
	for _, name := range slices.Sorted(maps.Keys(bias)) {
		if !(math.Abs(bias[name]) <= crf.MaxValue) {
			return nil, fmt.Errorf("the bias for %q is %g; give a number such as -1.5", name, bias[name])
		}
		found := false
		for i, set := range sets {
			for y := range set.Inner {
				if set.isNamed(y, name) {
					biases[i][y] += float32(bias[name])
					found = true
				}
			}
		}
		if !found {
			return nil, fmt.Errorf("the model has no label or type %q to bias", name)
		}
	}
	return biases, nil
}
