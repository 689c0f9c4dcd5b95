package tagger

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/chaintag/chaintag/internal/extract"
)

// Combine returns one tagger that has the layers of all, with default options.
// A model that reads a column named like an earlier layer gets that layer's
// labels. Text is split by the first tokenizer that was learnt, if any was.
// A layer that one has only on request gives way to another's of that name.
func Combine(taggers ...*Tagger) (*Tagger, error) {
	if len(taggers) == 0 {
		return nil, errors.New("there are no taggers to combine")
	}
	if slices.Contains(taggers, nil) {
		return nil, errors.New("a tagger to combine is nil")
	}
	combined := &Tagger{stages: stagesOf(taggers), sessions: newPool()}
	for _, t := range taggers {
		combined.tokenizer = cmp.Or(combined.tokenizer, t.tokenizer)
		combined.layers = append(combined.layers, t.layers...)
	}
	names := layersOf(combined.stages)
	if layer, ok := firstRepeat(names); ok {
		return nil, fmt.Errorf("two models have the layer %q; train one under another name", layer)
	}
	for _, t := range taggers {
		for _, s := range t.available {
			if slices.Contains(t.stages, s) { // it is run, or has given way to its twin
				running, _ := combined.findLayer(s.Layers[0])
				extract.Keep(&combined.available, combined.stages[running])
			} else if !s.givesAny(names) {
				combined.available = append(combined.available, s)
				names = append(names, s.Layers...)
			}
		}
	}
	return combined, nil
}

// stagesOf lists the stages that the taggers run. One that is run only to be read
// gives its place to another tagger's stage for the same layers.
func stagesOf(taggers []*Tagger) (stages []*stage) {
	onlyRead := map[int]bool{} // by place
	for _, t := range taggers {
		for _, s := range t.stages {
			isOnlyRead := s.OnRequest && !s.givesAny(t.layers)
			twin := slices.IndexFunc(stages, func(other *stage) bool { return slices.Equal(other.Layers, s.Layers) })
			switch {
			case twin >= 0 && isOnlyRead:
			case twin >= 0 && onlyRead[twin]:
				stages[twin], onlyRead[twin] = s, false
			default:
				onlyRead[len(stages)] = isOnlyRead
				stages = append(stages, s)
			}
		}
	}
	return stages
}
