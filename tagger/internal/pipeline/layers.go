package pipeline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/tagger/internal/stage"
)

// AllLayers stands for all that there are, if it is the only name in a list of layers.
const AllLayers = "all"

func defaultLayers(stages []*stage.Stage) []string {
	if layers := stage.Layers(slices.DeleteFunc(slices.Clone(stages), func(s *stage.Stage) bool { return s.OnRequest })); layers != nil {
		return layers
	}
	return stage.Layers(stages)
}

// chooseLayers checks the names of some of the stages' layers, and spells out AllLayers.
func chooseLayers(layers []string, stages []*stage.Stage) ([]string, error) {
	all := stage.Layers(stages)
	if slices.Equal(layers, []string{AllLayers}) && !slices.Contains(all, AllLayers) {
		layers = all
	}
	for _, layer := range layers {
		if !slices.Contains(all, layer) {
			return nil, fmt.Errorf("the model has no layer %q, only %s", layer, strings.Join(all, ", "))
		}
	}
	if layer, ok := firstRepeat(layers); ok {
		return nil, fmt.Errorf("the layer %q is named twice", layer)
	}
	return layers, nil
}

func firstRepeat(names []string) (name string, ok bool) {
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			return name, true
		}
	}
	return "", false
}

// neededFor returns the stages that make the layers, and those that they read or avoid.
func neededFor(layers []string, stages []*stage.Stage) (needed []*stage.Stage) {
	for _, s := range slices.Backward(stages) {
		if s.GivesAny(layers...) {
			needed = append(needed, s)
			layers = slices.Concat(layers, s.Inputs, []string{s.Avoids})
		}
	}
	slices.Reverse(needed)
	return needed
}
