package train

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/tagger/internal/corpora"
	"github.com/chaintag/chaintag/tagger/internal/gold"
	"github.com/chaintag/chaintag/tagger/internal/pipeline"
	"github.com/chaintag/chaintag/tagger/internal/stage"
)

// An adaptation is what a trainer has of the model that it learns a change to. It is otherwise zero.
type adaptation struct {
	base        *stage.Stage
	prior       *prior
	anchor      *crf.Anchor
	unrehearsed *crf.Dataset
	unmarked    map[string]outside // by source
}

// chooseBase finds the stage to adapt, and settles the column for each of its layers.
func (tr *crfTrainer) chooseBase(ctx context.Context, sentences corpora.Sentences) (*stage.Stage, error) {
	o := tr.options
	if err := checkAdapting(o); err != nil {
		return nil, err
	}
	if len(o.Labels) == 0 {
		o.Labels = []string{""}
	}
	summary, err := summarise(ctx, sentences, o.Labels[:1], false)
	if err != nil {
		return nil, err
	}
	name := o.Name
	if stage.Giving(o.Labels[0], o.Adapt.Stages) != nil {
		name = cmp.Or(name, o.Labels[0])
		if _, err := summary.sample[0].FindColumn(o.Labels[0]); err != nil { // it names only the layer
			o.Labels = append([]string{""}, o.Labels[1:]...)
		}
	}
	labels, err := gold.Read(summary.sample, o.Labels[0])
	if err != nil {
		return nil, err
	}
	layer, err := labels.LikeLayer(o.Adapt, name)
	if err != nil {
		return nil, cmp.Or(labels.Stray, err)
	}
	base := layer.Stage
	if base.Ranks {
		return nil, advice.Errorf("%s cannot be adapted; learn it anew, with the model in %v", base.Layers[0], advice.Pretrained)
	}
	for _, name := range o.Labels[1:] {
		if !slices.Contains(base.Layers, name) {
			return nil, fmt.Errorf("the layer %s is not chosen together with %q; adapt one at a time", layer.Name, name)
		}
	}
	columns := slices.Clone(base.Layers)
	for i, name := range columns {
		if _, err := summary.sample[0].Column(name); err != nil {
			columns[i] = absentColumn
		}
	}
	columns[slices.Index(base.Layers, layer.Name)] = o.Labels[0]
	o.Labels = columns
	o.Tokenizer, o.NoTokenizer = cmp.Or(o.Tokenizer, o.Adapt.Tokenizer), true
	return base, nil
}

func checkAdapting(o *Options) error {
	switch {
	case o.Start != nil:
		return advice.Errorf("give %v or TrainOptions.Start, not both", advice.Adapt)
	case o.Templates != nil || o.Words != nil || o.Gazetteers != nil || o.Pretrained != nil:
		return advice.Errorf("an adapted model keeps its templates, word table and gazetteers; to choose others, leave out %v", advice.Adapt)
	case o.Patterns != nil || o.Avoids != "" || o.OnRequest:
		return advice.Errorf("an adapted model keeps its Patterns, Avoids and OnRequest; to choose others, leave out %v", advice.Adapt)
	case cmp.Or(o.Algorithm, crf.LBFGS) != crf.LBFGS:
		return fmt.Errorf("only the algorithm %s can adapt a model", crf.LBFGS)
	}
	return nil
}

// These are the defaults in adapting.
const (
	adaptingDenseCount = 200
	adaptingTolerance  = 1e-3
)

// describeAdapted takes the base's templates and all that goes with them.
func (tr *crfTrainer) describeAdapted() error {
	o, d, base := tr.options, &tr.description, tr.base
	columns := slices.Clone(d.Columns)
	for i, column := range columns {
		if column == "" || isAbsent(column) {
			columns[i] = base.Columns[i]
		}
	}
	*d = base.Clone()
	d.Columns, d.Note, d.Adapted = columns, joinNotes(o.Note, base.Note), new(stage.Adaptation)
	d.Language, d.Licence = cmp.Or(o.Language, base.Language), cmp.Or(o.Licence, base.Licence)
	d.Tokens, d.Checksum, d.Result = 0, 0, crf.Result{}
	d.Algorithm, d.C1, d.C2 = crf.LBFGS, *cmp.Or(o.C1, new(0.0)), *cmp.Or(o.C2, &adaptingC2s[1])
	d.MinCount, d.DenseCount = o.MinCount, adaptingDenseCount
	o.Tolerance = cmp.Or(o.Tolerance, adaptingTolerance)
	if o.Dense {
		d.DenseCount = 1
	}
	tr.model.Plan = base.Plan
	return tr.useInputLayers(o.Adapt, layersBefore(base, o.Adapt))
}

// joinNotes adds to a note the credits of a model that is built on.
func joinNotes(own, inherited string) string {
	if own == "" || strings.Contains(own, inherited) {
		return cmp.Or(own, inherited)
	}
	return own + "; " + inherited
}

// findAdded finds the types, or the plain labels, that the sentences add to the base.
func (tr *crfTrainer) findAdded() {
	a, set := tr.description.Adapted, tr.model.Labels
	known := len(tr.base.Scored.Inner)
	if tr.base.Scored.Spans == nil {
		for _, label := range set.Inner[known:] {
			a.Added = append(a.Added, strings.ReplaceAll(label, stage.LayerSeparator, "+"))
		}
		return
	}
	a.Added = set.Spans.Types[len(tr.base.Scored.Spans.Types):]
}

// newAnchor holds O and the unused types where they are. Since the sentences
// cannot tell those apart, any change to them would be at random. New labels
// have all to learn, so they are freer than the old.
func (tr *crfTrainer) newAnchor() *crf.Anchor {
	const newFreedom = 5
	known := len(tr.base.Scored.Inner)
	a := &crf.Anchor{Freedom: slices.Repeat([]float32{newFreedom}, len(tr.model.Labels.Inner))}
	for y := range known {
		a.Freedom[y] = 1
	}
	for _, y := range tr.outsideFor(tr.description.Adapted.Unused) {
		a.Freedom[y] = 0
	}
	spans := tr.model.Labels.Spans
	if spans == nil {
		return a
	}
	groups := make([][]int, len(spans.Types))
	for y, label := range spans.Roles {
		if label.Type != stage.NoType {
			groups[label.Type] = append(groups[label.Type], y)
		}
	}
	a.Groups = groups[len(tr.base.Scored.Spans.Types):]
	return a
}

// adapt learns the change, if any scores better than none.
func (tr *crfTrainer) adapt(ctx context.Context) (*pipeline.Pipeline, error) {
	if err := tr.chooseC2(ctx); err != nil {
		return nil, err
	}
	d := &tr.description
	if d.Adapted.Unchanged {
		same := *tr.base
		same.Adapted, same.Note, same.Language, same.Licence = d.Adapted, d.Note, d.Language, d.Licence
		return tr.replaceBase(&same), nil
	}
	return tr.fit(ctx)
}

// replaceBase returns the pipeline to adapt, with a new stage in place of the base.
func (tr *crfTrainer) replaceBase(s *stage.Stage) *pipeline.Pipeline {
	stages := slices.Clone(tr.options.Adapt.Stages)
	stages[slices.Index(stages, tr.base)] = s
	return pipeline.New(tr.options.Tokenizer, stages...)
}
