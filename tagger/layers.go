package tagger

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/tagger/tokenize"
)

// AllLayers may be the only name in a list of layers. It stands for all that a
// model has, those that it gives only on request too.
const AllLayers = "all"

// newTagger returns a tagger of the stages' default layers.
func newTagger(tokenizer *tokenize.Tokenizer, stages ...*stage) *Tagger {
	layers := layersOf(slices.DeleteFunc(slices.Clone(stages), func(s *stage) bool { return s.OnRequest }))
	if layers == nil {
		layers = layersOf(stages)
	}
	return &Tagger{tokenizer: tokenizer, available: stages, stages: neededFor(layers, stages), layers: layers, sessions: newPool()}
}

func layersOf(stages []*stage) (layers []string) {
	for _, s := range stages {
		layers = append(layers, s.Layers...)
	}
	return layers
}

// selectLayers makes t give these layers, and forget the stages that they do not need.
func (t *Tagger) selectLayers(layers []string) error {
	all := layersOf(t.available)
	if slices.Equal(layers, []string{AllLayers}) && !slices.Contains(all, AllLayers) {
		layers = all
	}
	for _, layer := range layers {
		if !slices.Contains(all, layer) {
			return fmt.Errorf("the model has no layer %q, only %s", layer, strings.Join(all, ", "))
		}
	}
	if layer, ok := firstRepeat(layers); ok {
		return fmt.Errorf("the layer %q is named twice", layer)
	}
	t.layers, t.available = slices.Clone(layers), neededFor(layers, t.available)
	t.stages = t.available
	return nil
}

// withLayer returns t, or a tagger with its options that gives one more layer.
func (t *Tagger) withLayer(layer string) (*Tagger, error) {
	if slices.Contains(t.layers, layer) {
		return t, nil
	}
	o := t.options
	o.Layers = append(t.Layers(), layer)
	return t.With(o)
}

// WithMorphology returns a tagger that also gives feats and lemma, as CoNLL-U
// has fields for them, if t has those on request. Otherwise it returns t.
func (t *Tagger) WithMorphology() *Tagger {
	o := t.options
	o.Layers = t.Layers()
	for _, s := range t.available {
		if s.Ranks && !s.givesAny(t.layers) {
			o.Layers = append(o.Layers, s.Layers...)
		}
	}
	if wider, err := t.With(o); err == nil && len(o.Layers) > len(t.layers) {
		return wider
	}
	return t
}

// neededFor returns the stages that make the layers, and those that they read or avoid.
func neededFor(layers []string, stages []*stage) (needed []*stage) {
	for _, s := range slices.Backward(stages) {
		if s.givesAny(layers) {
			needed = append(needed, s)
			layers = slices.Concat(layers, s.Inputs, []string{s.Avoids})
		}
	}
	slices.Reverse(needed)
	return needed
}

func (s *stage) givesAny(layers []string) bool {
	return slices.ContainsFunc(s.Layers, func(layer string) bool { return slices.Contains(layers, layer) })
}

func firstRepeat(names []string) (name string, ok bool) {
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			return name, true
		}
	}
	return "", false
}

// Layers names the layers of labels that t gives, in order.
func (t *Tagger) Layers() []string { return slices.Clone(t.layers) }

// Types lists the types of entity that t can find in its layers, in the order
// of the alphabet.
func (t *Tagger) Types() []string {
	var types []string
	for _, s := range t.stages {
		if s.givesAny(t.layers) {
			types = append(types, s.types()...)
		}
	}
	for _, rule := range t.rules {
		if rule.stage.givesAny(t.layers) {
			types = append(types, rule.typ)
		}
	}
	slices.Sort(types)
	return slices.Compact(types)
}

// labelsIn lists the labels that a stage, and the rules, can give in a layer.
func (t *Tagger) labelsIn(s *stage, layer string) []string {
	labels := Model{s}.Labels(layer)
	for _, rule := range t.rules {
		if rule.stage == s {
			labels = s.labels.withTypes(labels, []string{rule.typ})
		}
	}
	return labels
}

// findLayer returns the stage that makes a layer, and which of its layers that is.
func (t *Tagger) findLayer(layer string) (stage, layerIndex int) {
	for i, s := range t.stages {
		if layerIndex := slices.Index(s.Layers, layer); layerIndex >= 0 {
			return i, layerIndex
		}
	}
	return -1, -1
}
