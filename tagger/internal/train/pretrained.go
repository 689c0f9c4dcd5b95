package train

import (
	"cmp"
	"slices"

	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/tagger/internal/labeller"
	"github.com/chaintag/chaintag/tagger/internal/pipeline"
	"github.com/chaintag/chaintag/tagger/internal/stage"
)

// This file has what training takes from other models.

// inheritFromStart takes the defaults of the model to start from, and returns its stage.
func (tr *crfTrainer) inheritFromStart() (*stage.Stage, error) {
	o := tr.options
	if o.Start == nil {
		return nil, nil
	}
	start := o.Start.Running[len(o.Start.Running)-1]
	layer := cmp.Or(o.Name, cmp.Or(o.Labels...))
	if named := stage.Giving(layer, o.Start.Stages); named != nil {
		start = named
	} else if !slices.Equal(start.Layers, o.Start.Layers) && len(o.Start.Running) > 1 {
		return nil, advice.Errorf("the model to start from has the layers %q; choose one with %v", o.Start.Layers, advice.Labels)
	}
	if start.Ranks {
		return nil, advice.Errorf("training cannot go on from %s; learn it anew, with the model in %v", start.Layers[0], advice.Pretrained)
	}
	if len(o.Labels) == 0 || len(o.Labels) < len(start.Layers) && slices.Contains(start.Layers, o.Labels[0]) {
		o.Labels = start.Columns
	}
	if len(start.Layers) == 1 {
		o.Name = cmp.Or(o.Name, start.Layers[0])
	}
	if o.Templates == nil && start.Plan != nil {
		o.Templates, tr.description.Preset = start.Plan.Templates(), start.Preset
	}
	if o.Gazetteers == nil && o.Pretrained == nil {
		o.Gazetteers = start.Needs().Gazetteers
	}
	if start.Origin == "" && start.Adapted == nil {
		o.C1, o.C2, o.MinCount = cmp.Or(o.C1, &start.C1), cmp.Or(o.C2, &start.C2), cmp.Or(o.MinCount, start.MinCount)
	}
	o.Words = cmp.Or(o.Words, start.WordTable)
	if start.Stop != interruptedInTokenizer {
		o.Tokenizer = cmp.Or(o.Tokenizer, o.Start.Tokenizer)
	}
	o.Note, o.Avoids = cmp.Or(o.Note, start.Note), cmp.Or(o.Avoids, start.Avoids)
	o.Language, o.Licence = cmp.Or(o.Language, start.Language), cmp.Or(o.Licence, start.Licence)
	if o.Pretrained == nil && len(layersBefore(start, o.Start)) > 0 {
		o.Pretrained = o.Start
	}
	if o.Patterns == nil {
		o.Patterns = start.Patterns
	}
	return start, nil
}

// weightsOf returns those of a stage that training can go on from.
func weightsOf(s *stage.Stage) *labeller.Model { return s.Model.(*stage.CRF).Weights }

// layersBefore returns the layers of p that one of its stages reads.
func layersBefore(s *stage.Stage, p *pipeline.Pipeline) []string {
	earlier := p.Stages[:slices.Index(p.Stages, s)]
	return slices.DeleteFunc(slices.Clone(s.Inputs), func(input string) bool { return stage.Giving(input, earlier) == nil })
}

// usePretrained takes the word table and the gazetteers of Options.Pretrained, and its credits.
func (o *Options) usePretrained() {
	if o.Pretrained == nil {
		return
	}
	o.Words, o.Gazetteers = cmp.Or(o.Words, o.Pretrained.WordTable()), slices.Clone(o.Gazetteers)
	for _, s := range o.Pretrained.Stages {
		for _, g := range s.Needs().Gazetteers {
			if !slices.ContainsFunc(o.Gazetteers, func(own features.Gazetteer) bool { return own.Name == g.Name }) {
				o.Gazetteers = append(o.Gazetteers, g)
			}
		}
	}
	first := o.Pretrained.Stages[0]
	o.Note = joinNotes(o.Note, first.Note)
	o.Language, o.Licence = cmp.Or(o.Language, first.Language), cmp.Or(o.Licence, first.Licence)
}

// isPretrainedLayer reports whether a column that the templates read is a layer of Options.Pretrained.
func (tr *crfTrainer) isPretrainedLayer(column string) bool {
	from := tr.options.Pretrained
	return from != nil && slices.Contains(stage.Layers(from.Stages), column) && !slices.Contains(tr.description.Layers, column)
}

// useInputLayers readies the layers of another model that the model reads.
func (tr *crfTrainer) useInputLayers(from *pipeline.Pipeline, layers []string) (err error) {
	if len(layers) == 0 {
		return nil
	}
	tr.inputs, err = from.With(pipeline.Options{Layers: layers})
	if err != nil {
		return err
	}
	for _, s := range tr.inputs.Running {
		if s.GivesAny(tr.description.Layers...) {
			return advice.Errorf("the model that gives a column has a layer of the same name as the one to learn; choose another with %v", advice.Name)
		}
	}
	return nil
}

// withInputStages returns the stages of a new model: those whose layers it reads,
// which it gives only on request, and then its own.
func (tr *crfTrainer) withInputStages(own *stage.Stage) []*stage.Stage {
	if tr.inputs == nil {
		return []*stage.Stage{own}
	}
	return append(asOnRequest(tr.inputs.Running), own)
}

// asOnRequest returns copies of the stages that give their layers only on request.
func asOnRequest(stages []*stage.Stage) (copies []*stage.Stage) {
	for _, s := range stages {
		hidden := *s
		hidden.OnRequest = true
		copies = append(copies, &hidden)
	}
	return copies
}
