package tagger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/corpora"
)

// An Adaptation says how a model was changed by [TrainOptions.Adapt].
type Adaptation struct {
	// Added are the types of span, or the plain labels, that the model lacked.
	Added []string `json:"added,omitempty"`
	// Unused are its types that the sentences never marked, and so did not deny.
	Unused []string `json:"unused,omitempty"`
	// Before and After are scores on HeldOut sentences, each from a model that
	// did not learn from it: F1 without the unused types, or else accuracy.
	HeldOut int     `json:"held_out"`
	Before  float64 `json:"before"`
	After   float64 `json:"after"`
	// Unchanged says that no change scored better, so none was made.
	Unchanged bool `json:"unchanged,omitzero"`
}

// chooseBase finds the stage to adapt, and settles the column for each of its layers.
func (tr *Trainer) chooseBase(ctx context.Context, sentences corpora.Sentences) (*stage, error) {
	o := &tr.options
	if err := checkAdapting(o); err != nil {
		return nil, err
	}
	if len(o.Labels) == 0 {
		o.Labels = []string{""}
	}
	labels, err := surveyColumn(ctx, sentences, o.Labels[0])
	if err != nil {
		return nil, err
	}
	base, layerIndex, err := o.Adapt.layerFor(o.Name, labels)
	if err != nil {
		return nil, err
	}
	if base.Ranks {
		return nil, fmt.Errorf("%s cannot be adapted; learn it anew, with the model in TrainOptions.Pretrained", base.Layers[0])
	}
	for _, name := range o.Labels[1:] {
		if !slices.Contains(base.Layers, name) {
			return nil, fmt.Errorf("the layer %s is not chosen together with %q; adapt one at a time", base.Layers[layerIndex], name)
		}
	}
	columns := slices.Clone(base.Layers)
	for i, layer := range columns {
		if _, err := labels.first.Column(layer); err != nil {
			columns[i] = absentColumn
		}
	}
	columns[layerIndex] = o.Labels[0]
	o.Labels = columns
	o.Tokenizer, o.NoTokenizer = cmp.Or(o.Tokenizer, o.Adapt.tokenizer), true
	return base, nil
}

func checkAdapting(o *TrainOptions) error {
	switch {
	case o.Start != nil:
		return errors.New("give TrainOptions.Adapt or TrainOptions.Start, not both")
	case o.Templates != nil || o.Words != nil || o.Gazetteers != nil || o.Pretrained != nil:
		return errors.New("an adapted model keeps its templates, word table and gazetteers; to choose others, leave out TrainOptions.Adapt")
	case o.Patterns != nil || o.Avoids != "" || o.OnRequest:
		return errors.New("an adapted model keeps its Patterns, Avoids and OnRequest; to choose others, leave out TrainOptions.Adapt")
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
func (tr *Trainer) describeAdapted() error {
	o, d, base := &tr.options, &tr.description, tr.base
	columns := slices.Clone(d.Columns)
	for i, column := range columns {
		if column == "" || isAbsent(column) {
			columns[i] = base.Columns[i]
		}
	}
	*d = Model{base}.Description()
	d.Columns, d.Note, d.Adapted = columns, joinNotes(o.Note, base.Note), new(Adaptation)
	d.Language, d.Licence = cmp.Or(o.Language, base.Language), cmp.Or(o.Licence, base.Licence)
	d.Tokens, d.Checksum, d.Result = 0, 0, crf.Result{}
	d.Algorithm, d.C1, d.C2 = crf.LBFGS, *cmp.Or(o.C1, new(0.0)), *cmp.Or(o.C2, &adaptingC2s[1])
	d.MinCount, d.DenseCount = o.MinCount, adaptingDenseCount
	o.Tolerance = cmp.Or(o.Tolerance, adaptingTolerance)
	if o.Dense {
		d.DenseCount = 1
	}
	tr.plan = base.plan
	tr.settings.Transitions = base.plan == nil || base.plan.Templates().Settings().Transitions
	earlier := layersOf(o.Adapt.available[:slices.Index(o.Adapt.available, base)])
	inputLayers := slices.DeleteFunc(slices.Clone(base.Inputs), func(input string) bool { return !slices.Contains(earlier, input) })
	return tr.useInputLayers(o.Adapt, inputLayers)
}

// joinNotes adds to a note the credits of a model that is built on.
func joinNotes(own, inherited string) string {
	if own == "" || strings.Contains(own, inherited) {
		return cmp.Or(own, inherited)
	}
	return own + "; " + inherited
}

// compareTypes finds what the sentences add to the base, and what they never use.
func (tr *Trainer) compareTypes() {
	a, set := tr.description.Adapted, tr.labels
	known := len(tr.base.labels.inner)
	if tr.base.spans == nil {
		for _, label := range set.inner[known:] {
			a.Added = append(a.Added, strings.ReplaceAll(label, layerSeparator, "+"))
		}
		return
	}
	a.Added = newSpanLabels(set).types[len(tr.base.spans.types):]
	a.Unused = slices.DeleteFunc(slices.Clone(tr.base.spans.types), tr.reader.usesType)
	tr.reader.widenOutside(a.Unused)
}

// newAnchor holds O and the unused types where they are. Since the sentences
// cannot tell those apart, any change to them would be at random. New labels
// have all to learn, so they are freer than the old.
func (tr *Trainer) newAnchor() *crf.Anchor {
	const newFreedom = 5
	known := len(tr.base.labels.inner)
	a := &crf.Anchor{Freedom: slices.Repeat([]float32{newFreedom}, len(tr.labels.inner))}
	for y := range known {
		a.Freedom[y] = 1
	}
	for _, y := range tr.reader.outsideLabels {
		a.Freedom[y] = 0
	}
	spans := newSpanLabels(tr.labels)
	if spans == nil {
		return a
	}
	groups := make([][]int, len(spans.types))
	for y, label := range spans.labels {
		if label.typ != noType {
			groups[label.typ] = append(groups[label.typ], y)
		}
	}
	a.Groups = groups[len(tr.base.spans.types):]
	return a
}

// replaceBase returns the tagger to adapt, with a new stage in place of the base.
func (tr *Trainer) replaceBase(s *stage) *Tagger {
	stages := slices.Clone(tr.options.Adapt.available)
	stages[slices.Index(stages, tr.base)] = s
	return newTagger(tr.options.Tokenizer, stages...)
}
