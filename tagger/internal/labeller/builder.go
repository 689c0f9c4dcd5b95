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
	members   []crf.Attribute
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
		b.extractor = b.plan.NewExtractor(b.Dictionary, features.ExtractorOptions{Learn: true})
	}
	found, err := b.extractor.Extract(in.Columns, in.Len)
	if err = cmp.Or(err, b.define(found)); err != nil {
		return err
	}
	for t := range b.items {
		each, item := len(found.Sets)/in.Len, &b.items[t]
		for _, set := range found.Sets[t*each:][:each] {
			item.Bundles = append(item.Bundles, b.bundles[set])
		}
	}
	for _, hit := range found.Singles {
		item := &b.items[hit.At]
		item.Attributes = append(item.Attributes, crf.Attribute{ID: hit.ID, Value: hit.Value})
	}
	for _, hit := range found.Pairs {
		item := &b.items[hit.At]
		item.Pairs = append(item.Pairs, crf.Attribute{ID: hit.ID, Value: hit.Value})
	}
	return nil
}

// define bundles the new sets. They come in order, as the extractor forgets nothing.
func (b *Builder) define(found *features.Extraction) error {
	rest := found.Members
	for _, set := range found.NewSets {
		for b.members = b.members[:0]; len(rest) > 0 && rest[0].At == set; rest = rest[1:] {
			b.members = append(b.members, crf.Attribute{ID: rest[0].ID, Value: rest[0].Value})
		}
		bundle, err := b.data.Bundle(b.members)
		if b.bundles = append(b.bundles, bundle); err != nil {
			return err
		}
	}
	return nil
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
