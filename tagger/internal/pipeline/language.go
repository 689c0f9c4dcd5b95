package pipeline

import (
	"maps"
	"slices"

	"github.com/chaintag/chaintag/tagger/internal/stage"
)

// Language returns that of the first model which names one, or "".
func (p *Pipeline) Language() string {
	for _, s := range p.loaded {
		if s.Language != "" {
			return s.Language
		}
	}
	return ""
}

// Like returns a pipeline of p's models that gives some layers, with the options of
// another language's. Where p lacks a layer of spans it borrows the other's stage, since
// names, addresses and numbers look much alike. Any other that it lacks stays blank.
func (p *Pipeline) Like(other *Pipeline, layers []string) (*Pipeline, error) {
	like := *p
	like.loaded = slices.Clone(p.loaded)
	for _, s := range other.Running {
		if s.MarksSpans() && !s.GivesAny(stage.Layers(p.loaded)...) {
			like.loaded = append(like.loaded, s)
		}
	}
	like.Layers, like.Running = layers, neededFor(layers, like.loaded)
	like.Stages = like.Running

	o := other.Options.Clone()
	o.Layers = nil
	maps.DeleteFunc(o.Bias, func(label string, bias float64) bool {
		_, unknown := like.With(Options{Bias: map[string]float64{label: bias}})
		return unknown != nil
	})
	return like.With(o)
}

// addBlanks gives the document the layers that no stage has.
func (s *Session) addBlanks() {
	for _, name := range s.pipeline.Layers {
		if s.Layer(name) != nil {
			continue
		}
		labels := s.AddLayer(name).Labels
		for t := range labels {
			labels[t] = "_"
		}
	}
}
