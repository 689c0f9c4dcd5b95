package tagger

import (
	"maps"
	"slices"

	"github.com/chaintag/chaintag/corpus"
)

// A FeatureMap describes a token as a dict does in python-crfsuite and
// sklearn-crfsuite, and gives attributes of the same names.
type FeatureMap map[string]FeatureValue

// A FeatureValue is a [String], [Strings], [Number], [Bool] or [FeatureMap].
type FeatureValue interface {
	flatten(dst []corpus.Attribute, key string) []corpus.Attribute
}

type (
	// String gives the attribute "key:value".
	String string
	// Strings gives the attribute "key:item" for each item.
	Strings []string
	// Number gives the attribute "key" with this value.
	Number float64
	// Bool is the [Number] 1 or 0.
	Bool bool
)

func (s String) flatten(dst []corpus.Attribute, key string) []corpus.Attribute {
	return Number(1).flatten(dst, key+":"+string(s))
}

func (s Strings) flatten(dst []corpus.Attribute, key string) []corpus.Attribute {
	for _, item := range s {
		dst = String(item).flatten(dst, key)
	}
	return dst
}

func (n Number) flatten(dst []corpus.Attribute, key string) []corpus.Attribute {
	return append(dst, corpus.Attribute{Name: key, Value: float64(n)})
}

func (b Bool) flatten(dst []corpus.Attribute, key string) []corpus.Attribute {
	if b {
		return Number(1).flatten(dst, key)
	}
	return Number(0).flatten(dst, key)
}

func (m FeatureMap) flatten(dst []corpus.Attribute, key string) []corpus.Attribute {
	return m.appendAll(dst, key+":")
}

// appendAll goes by the order of the keys, so that sums round alike every time.
func (m FeatureMap) appendAll(dst []corpus.Attribute, prefix string) []corpus.Attribute {
	for _, key := range slices.Sorted(maps.Keys(m)) {
		if value := m[key]; value != nil {
			dst = value.flatten(dst, prefix+key)
		}
	}
	return dst
}

// FromFeatures returns a sentence for [Tagger.Label], [Tagger.Analyse] or
// [Train], from one map for each token. Only training needs the labels.
func FromFeatures(tokens []FeatureMap, labels ...string) *corpus.Sentence {
	s := &corpus.Sentence{
		Layout:     &corpus.Layout{Format: corpus.CRFsuite, Word: -1, Label: -1},
		Attributes: make([][]corpus.Attribute, len(tokens)),
	}
	for t, token := range tokens {
		s.Attributes[t] = token.appendAll(nil, "")
	}
	if len(labels) > 0 {
		s.Columns, s.Layout.Label = [][]string{labels}, 0
	}
	return s
}
