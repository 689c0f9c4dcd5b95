package pipeline

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/tagger/internal/stage"
)

// Combine returns one pipeline that has the layers of all, with default options.
func Combine(parts []*Pipeline) (*Pipeline, error) {
	combined := &Pipeline{Running: runningIn(parts), sessions: newPool()}
	if layer, ok := firstRepeat(stage.Layers(combined.Running)); ok {
		return nil, fmt.Errorf("two models have the layer %q; train one under another name", layer)
	}
	for _, p := range parts {
		combined.Tokenizer = cmp.Or(combined.Tokenizer, p.Tokenizer)
		combined.Layers = append(combined.Layers, p.Layers...)
		combined.Stages = combined.appendUnclaimed(combined.Stages, p, p.Stages)
	}
	combined.loaded = slices.Clone(combined.Stages)
	for _, p := range parts {
		combined.loaded = combined.appendUnclaimed(combined.loaded, p, p.loaded)
	}
	return combined.With(Options{})
}

// runningIn lists the stages that the pipelines run. One that is run only to be read
// gives its place to another pipeline's stage for the same layers.
func runningIn(parts []*Pipeline) (stages []*stage.Stage) {
	onlyRead := map[int]bool{} // by place
	for _, p := range parts {
		for _, s := range p.Running {
			isOnlyRead := s.OnRequest && !s.GivesAny(p.Layers...)
			twin := slices.IndexFunc(stages, func(other *stage.Stage) bool { return slices.Equal(other.Layers, s.Layers) })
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

// appendUnclaimed appends those of a part's stages whose layers are not taken. For
// one that the part runs, it appends the one that p runs.
func (p *Pipeline) appendUnclaimed(dst []*stage.Stage, part *Pipeline, stages []*stage.Stage) []*stage.Stage {
	for _, s := range stages {
		if slices.Contains(part.Running, s) {
			extract.Keep(&dst, stage.Giving(s.Layers[0], p.Running))
		} else if !s.GivesAny(stage.Layers(slices.Concat(p.Running, dst))...) {
			dst = append(dst, s)
		}
	}
	return dst
}
