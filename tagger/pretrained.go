package tagger

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/chaintag/chaintag/features"
)

// This file has what training takes from other taggers.

// inheritFromStart takes the defaults of the model to start from, and returns its stage.
func (tr *Trainer) inheritFromStart() (*stage, error) {
	o := &tr.options
	if o.Start == nil {
		return nil, nil
	}
	start := o.Start.stages[len(o.Start.stages)-1]
	layer := cmp.Or(o.Name, cmp.Or(o.Labels...))
	if i, _ := o.Start.findLayer(layer); i >= 0 {
		start = o.Start.stages[i]
	} else if !slices.Equal(start.Layers, o.Start.layers) && len(o.Start.stages) > 1 {
		return nil, fmt.Errorf("the model to start from has the layers %q; choose one with TrainOptions.Labels", o.Start.layers)
	}
	if start.Ranks {
		return nil, fmt.Errorf("training cannot go on from %s; learn it anew, with the model in TrainOptions.Pretrained", start.Layers[0])
	}
	if len(o.Labels) == 0 || len(o.Labels) < len(start.Layers) && slices.Contains(start.Layers, o.Labels[0]) {
		o.Labels = start.Columns
	}
	if len(start.Layers) == 1 {
		o.Name = cmp.Or(o.Name, start.Layers[0])
	}
	if o.Templates == nil && start.plan != nil {
		o.Templates, tr.description.Preset = start.plan.Templates(), start.Preset
	}
	if o.Gazetteers == nil && o.Pretrained == nil {
		o.Gazetteers = start.needs().Gazetteers
	}
	if start.Origin == "" && start.Adapted == nil {
		o.C1, o.C2, o.MinCount = cmp.Or(o.C1, &start.C1), cmp.Or(o.C2, &start.C2), cmp.Or(o.MinCount, start.MinCount)
	}
	o.Words, o.Tokenizer = cmp.Or(o.Words, start.wordTable()), cmp.Or(o.Tokenizer, o.Start.tokenizer)
	o.Note, o.Avoids = cmp.Or(o.Note, start.Note), cmp.Or(o.Avoids, start.Avoids)
	o.Language, o.Licence = cmp.Or(o.Language, start.Language), cmp.Or(o.Licence, start.Licence)
	if o.Patterns == nil {
		o.Patterns = start.Patterns
	}
	return start, nil
}

// WordTable returns the first word table that t's models have, or nil.
func (t *Tagger) WordTable() *features.WordTable {
	for _, s := range t.available {
		if table := s.wordTable(); table != nil {
			return table
		}
	}
	return nil
}

// usePretrained takes the word table and the gazetteers of TrainOptions.Pretrained, and its credits.
func (tr *Trainer) usePretrained() {
	o := &tr.options
	if o.Pretrained == nil {
		return
	}
	o.Words, o.Gazetteers = cmp.Or(o.Words, o.Pretrained.WordTable()), slices.Clone(o.Gazetteers)
	for _, s := range o.Pretrained.available {
		for _, g := range s.needs().Gazetteers {
			if !slices.ContainsFunc(o.Gazetteers, func(own features.Gazetteer) bool { return own.Name == g.Name }) {
				o.Gazetteers = append(o.Gazetteers, g)
			}
		}
	}
	first := o.Pretrained.available[0]
	o.Note = joinNotes(o.Note, first.Note)
	o.Language, o.Licence = cmp.Or(o.Language, first.Language), cmp.Or(o.Licence, first.Licence)
}

// isPretrainedLayer reports whether a column that the templates read is a layer of TrainOptions.Pretrained.
func (tr *Trainer) isPretrainedLayer(column string) bool {
	from := tr.options.Pretrained
	return from != nil && slices.Contains(layersOf(from.available), column) && !slices.Contains(tr.description.Layers, column)
}

// useInputLayers readies the layers of another tagger that the model reads.
func (tr *Trainer) useInputLayers(from *Tagger, layers []string) (err error) {
	if len(layers) == 0 {
		return nil
	}
	tr.inputTagger, err = from.With(Options{Layers: layers})
	if err != nil {
		return err
	}
	for _, s := range tr.inputTagger.stages {
		if s.givesAny(tr.description.Layers) {
			return errors.New("the model that gives a column has a layer of the same name as the one to learn; choose another with TrainOptions.Name")
		}
	}
	return nil
}

// withInputStages returns the stages of a new model: those whose layers it reads,
// which it gives only on request, and then its own.
func (tr *Trainer) withInputStages(own *stage) []*stage {
	if tr.inputTagger == nil {
		return []*stage{own}
	}
	return append(asOnRequest(tr.inputTagger.stages), own)
}
