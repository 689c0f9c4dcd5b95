package score

import (
	"slices"
	"strings"
)

// This file has the CoNLL 2018 UD scorer's rules for two fields of a treebank.
const (
	featsLayer = "feats"
	lemmaLayer = "lemma"
)

// universalFeatures are those that count in feats.
var universalFeatures = strings.Fields(`Abbr Animacy Aspect Case Definite Degree Evident Foreign Gender Mood Number
	NumType Person Polarity Polite Poss PronType Reflex Tense VerbForm Voice`)

// keepUniversal returns the universal features of a bundle, in order.
func keepUniversal(feats string) string {
	kept := slices.DeleteFunc(strings.Split(feats, "|"), func(feature string) bool {
		name, _, _ := strings.Cut(feature, "=")
		return !slices.Contains(universalFeatures, name)
	})
	if len(kept) == 0 {
		return "_"
	}
	slices.Sort(kept)
	return strings.Join(kept, "|")
}

// acceptsAny reports whether any prediction is right for a gold label.
func (o Options) acceptsAny(gold string) bool { return o.Layer == lemmaLayer && gold == "_" }

// isOpenSet reports whether the labels are an open set, none of which marks a span.
func (o Options) isOpenSet() bool { return o.Layer == featsLayer || o.Layer == lemmaLayer }
