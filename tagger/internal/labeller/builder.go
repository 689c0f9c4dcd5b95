package labeller

import (
	"hash/maphash"

	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/vec"
)

// A Builder extracts the attributes of training sentences into a dataset.
type Builder struct {
	// Dictionary names the dataset's attributes.
	Dictionary *extract.Dictionary

	spec    Spec
	data    *crf.Dataset
	speller *extract.Speller
	groups  []*group
	loose   []*extract.Rule // those in no group
	input   Input
	items   []crf.Item
	members []crf.Attribute
	seed    maphash.Seed
}

// NewBuilder returns a builder of an empty dataset.
func NewBuilder(spec Spec) (*Builder, error) {
	program := spec.Program
	if program == nil {
		program = new(extract.Program)
	}
	b := &Builder{Dictionary: new(extract.Dictionary), spec: spec, speller: program.NewSpeller(), seed: maphash.MakeSeed()}
	b.groups, b.loose = groupRules(program)
	var err error
	b.data, err = crf.NewDataset(spec.Labels, spec.Allowed)
	return b, err
}

// LimitMemory is as for [crf.Dataset].
func (b *Builder) LimitMemory(bytes int64) { b.data.LimitMemory(bytes) }

// Begin starts on a window.
func (b *Builder) Begin(in Input) {
	b.input = in
	b.speller.Begin(in.Window)
}

// Add adds the sentence of the window from start to end. labels[t] is as in
// [crf.Item], and labels may be nil.
func (b *Builder) Add(start, end int, labels [][]int, weight float64) error {
	b.items = vec.Resize(b.items, end-start)
	for t := range b.items {
		item := &b.items[t]
		*item = crf.Item{Attributes: item.Attributes[:0], Bundles: item.Bundles[:0], Pairs: item.Pairs[:0]}
		if labels != nil {
			item.Labels = labels[t]
		}
		if err := b.describe(item, extract.Place{Start: start, End: end, T: t}); err != nil {
			return err
		}
	}
	return b.data.Add(b.items, weight)
}

func (b *Builder) describe(item *crf.Item, at extract.Place) error {
	if b.input.Attributes != nil {
		for _, a := range b.input.Attributes[at.Start+at.T] {
			item.Attributes = append(item.Attributes, crf.Attribute{ID: int32(b.Dictionary.Add(a.Name)), Value: float32(a.Value)})
		}
	}
	for _, g := range b.groups {
		bundle, err := b.bundle(g, at)
		if err != nil {
			return err
		} else if bundle != noBundle {
			item.Bundles = append(item.Bundles, bundle)
		}
	}
	for _, r := range b.loose {
		list := &item.Attributes
		if r.Pair {
			list = &item.Pairs
		}
		if err := b.spell(list, r, at); err != nil {
			return err
		}
	}
	return nil
}

func (b *Builder) spell(list *[]crf.Attribute, r *extract.Rule, at extract.Place) error {
	return b.speller.Spell(r, at, func(name []byte, value float32) {
		*list = append(*list, crf.Attribute{ID: extract.AddName(b.Dictionary, name), Value: value})
	})
}

// noBundle stands for no attributes.
const noBundle crf.Bundle = -1

// bundle returns what a group makes at a place.
func (b *Builder) bundle(g *group, at extract.Place) (bundle crf.Bundle, err error) {
	var key uint64
	for _, x := range g.terms {
		value, inside := b.speller.Value(x, at)
		key = (key + maphash.String(b.seed, value)) * 0x9e3779b97f4a7c15
		if !inside {
			key++
		}
	}
	if bundle, ok := g.bundles[key]; ok {
		return bundle, nil
	}
	b.members, bundle = b.members[:0], noBundle
	for _, r := range g.rules {
		if err := b.spell(&b.members, r, at); err != nil {
			return noBundle, err
		}
	}
	if len(b.members) > 0 {
		bundle, err = b.data.Bundle(b.members)
	}
	g.bundles[key] = bundle
	return bundle, err
}

// Dataset hands over the dataset, so that training can free it. Nothing more
// can be added.
func (b *Builder) Dataset() *crf.Dataset {
	data := b.data
	*b = Builder{Dictionary: b.Dictionary, spec: b.spec}
	return data
}

// Finish compiles a model that was trained on the dataset.
func (b *Builder) Finish(m *crf.Model) (*Model, error) { return Compile(b.spec, b.Dictionary, m) }
