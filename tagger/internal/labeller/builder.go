package labeller

import (
	"cmp"

	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/vec"
)

// A Builder extracts the attributes of training sequences into a dataset.
type Builder struct {
	// Dictionary names the dataset's attributes.
	Dictionary *features.Dictionary

	plan      *features.Plan
	allowed   crf.Constraint
	data      *crf.Dataset
	extractor *features.Extractor
	bundles   []crf.Bundle // by shared set
	items     []crf.Item
	err       error
}

// NewBuilder returns a builder of an empty dataset. The plan may be nil.
func NewBuilder(plan *features.Plan, labels int, allowed crf.Constraint) (*Builder, error) {
	data, err := crf.NewDataset(labels, allowed)
	return &Builder{Dictionary: features.NewDictionary(), plan: plan, allowed: allowed, data: data}, err
}

// Add adds a sequence. labels[t] is as in [crf.Item], and labels may be nil.
func (b *Builder) Add(in Input, labels [][]int, weight float64) error {
	b.items = vec.Resize(b.items, in.Len)
	for t := range b.items {
		item := &b.items[t]
		*item = crf.Item{Attributes: item.Attributes[:0], Bundles: item.Bundles[:0], Pairs: item.Pairs[:0]}
		if labels != nil {
			item.Labels = labels[t]
		}
	}
	for t, attributes := range in.Attributes {
		for _, a := range attributes {
			b.items[t].Attributes = append(b.items[t].Attributes, crf.Attribute{ID: int32(b.Dictionary.Add(a.Name)), Value: float32(a.Value)})
		}
	}
	if b.plan != nil {
		if err := b.extract(in); err != nil {
			return err
		}
	}
	return b.data.Add(b.items, weight)
}

func (b *Builder) extract(in Input) error {
	if b.extractor == nil {
		b.extractor = b.plan.NewExtractor(b.Dictionary, features.ExtractorOptions{Learn: true, Define: b.define})
	}
	found, err := b.extractor.Extract(in.Columns, in.Len)
	if err = cmp.Or(err, b.err); err != nil {
		return err
	}
	for _, hit := range found.Sets {
		item := &b.items[hit.Token]
		item.Bundles = append(item.Bundles, b.bundles[hit.ID])
	}
	for _, hit := range found.Singles {
		item := &b.items[hit.Token]
		item.Attributes = append(item.Attributes, crf.Attribute{ID: hit.ID, Value: 1})
	}
	for _, hit := range found.Pairs {
		item := &b.items[hit.Token]
		item.Pairs = append(item.Pairs, crf.Attribute{ID: hit.ID, Value: 1})
	}
	return nil
}

// define is told of each set once, in order, as the extractor forgets nothing.
func (b *Builder) define(_ int, attributes []features.Attribute) {
	members := make([]crf.Attribute, len(attributes))
	for i, a := range attributes {
		members[i] = crf.Attribute(a)
	}
	bundle, err := b.data.Bundle(members)
	b.bundles, b.err = append(b.bundles, bundle), cmp.Or(b.err, err)
}

// Dataset hands over the dataset, so that training can free it. Nothing more
// can be added.
func (b *Builder) Dataset() *crf.Dataset {
	data := b.data
	b.data, b.extractor, b.bundles, b.items = nil, nil, nil, nil
	return data
}

// Finish returns the labeller for a model that was trained on the dataset.
func (b *Builder) Finish(m *crf.Model) (*Model, error) {
	return New(b.plan, b.Dictionary, m, b.allowed)
}
