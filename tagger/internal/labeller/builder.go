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

	spec      Spec
	data      *crf.Dataset
	extractor *extract.Extractor
	groups    []*group
	ungrouped []*extract.Rule
	input     Input
	items     []crf.Item
	scored    []int           // those that are not settled
	bundled   []crf.Attribute // of the bundle being made
	seed      maphash.Seed
	keys      []uint64
	names     extract.NameBatch
	pending   []pendingAttribute // by name
	ids       []int32
}

// NewBuilder returns a builder of an empty dataset.
func NewBuilder(spec Spec) (*Builder, error) {
	program := spec.Program
	if program == nil {
		program = new(extract.Program)
	}
	b := &Builder{Dictionary: new(extract.Dictionary), spec: spec, extractor: program.NewExtractor(), seed: maphash.MakeSeed()}
	b.groups, b.ungrouped = groupRules(program)
	var err error
	b.data, err = crf.NewDataset(spec.Labels, spec.Allowed)
	return b, err
}

// LimitMemory is as for [crf.Dataset].
func (b *Builder) LimitMemory(bytes int64) { b.data.LimitMemory(bytes) }

// Begin starts on a window.
func (b *Builder) Begin(in Input) {
	b.input = in
	b.extractor.Begin(in.Window)
}

// Add adds the sentence of the window from start to end. labels[t] is as in
// [crf.Item], and labels may be nil.
func (b *Builder) Add(start, end int, labels [][]int, weight float64) error {
	at := extract.Place{Start: start, End: end}
	b.items, b.scored = vec.Resize(b.items, end-start), b.scored[:0]
	for t := range b.items {
		item := &b.items[t]
		*item = crf.Item{Attributes: item.Attributes[:0], Bundles: item.Bundles[:0], Pairs: item.Pairs[:0]}
		if labels != nil {
			item.Labels = labels[t]
		}
		at.T = t
		if !setCandidates(item, b.candidatesAt(at)) {
			b.scored = append(b.scored, t)
		}
	}
	for _, g := range b.groups {
		if err := b.addBundles(g, at); err != nil {
			return err
		}
	}
	if err := b.addUngrouped(at); err != nil {
		return err
	}
	return b.data.Add(b.items, weight)
}

func (b *Builder) candidatesAt(at extract.Place) []int {
	if len(b.spec.Candidates) == 0 {
		return nil
	}
	word, _ := b.extractor.Value(b.spec.Program.Candidates.Terms[0], at)
	return b.spec.Candidates[word]
}

// addUngrouped gives the items the attributes that come with the input, and those of the rules in no group.
func (b *Builder) addUngrouped(at extract.Place) error {
	for _, at.T = range b.scored {
		item := &b.items[at.T]
		if b.input.Attributes != nil {
			for _, a := range b.input.Attributes[at.Start+at.T] {
				b.enqueue(&item.Attributes, []byte(a.Name), float32(a.Value))
			}
		}
		for _, r := range b.ungrouped {
			list := &item.Attributes
			if r.Pair {
				list = &item.Pairs
			}
			if err := b.enqueueRule(list, r, at); err != nil {
				return err
			}
		}
	}
	b.flush()
	return nil
}

// A pendingAttribute goes to its list once its name has an id. Names are looked
// up in batches, so that their reads of memory overlap.
type pendingAttribute struct {
	list  *[]crf.Attribute
	value float32
}

func (b *Builder) enqueue(list *[]crf.Attribute, name []byte, value float32) {
	b.names.Append(name)
	b.pending = append(b.pending, pendingAttribute{list, value})
}

func (b *Builder) enqueueRule(list *[]crf.Attribute, r *extract.Rule, at extract.Place) error {
	return b.extractor.Extract(r, at, func(name []byte, value float32) { b.enqueue(list, name, value) })
}

// flush gives the pending attributes their ids, and puts them in their lists.
func (b *Builder) flush() {
	b.ids = b.Dictionary.AddAll(b.ids[:0], &b.names)
	for i, a := range b.pending {
		*a.list = append(*a.list, crf.Attribute{ID: b.ids[i], Value: a.value})
	}
	b.pending = b.pending[:0]
}

// noBundle stands for no attributes.
const noBundle = -1

// addBundles gives each item the attributes of a group's rules, as one bundle.
func (b *Builder) addBundles(g *group, at extract.Place) error {
	b.keys = b.keys[:0]
	for _, at.T = range b.scored {
		b.keys = append(b.keys, b.keyOf(g, at))
	}
	g.bundles.Prefetch(b.keys)
	for i, key := range b.keys {
		t := b.scored[i]
		bundle, known := g.bundles.Get(key)
		if !known {
			at.T = t
			var err error
			bundle, err = b.newBundle(g, at)
			if err != nil {
				return err
			}
			g.bundles.Add(key, bundle)
		}
		if bundle != noBundle {
			b.items[t].Bundles = append(b.items[t].Bundles, crf.Bundle(bundle))
		}
	}
	return nil
}

// keyOf hashes the values that decide a group's attributes at a token.
func (b *Builder) keyOf(g *group, at extract.Place) (key uint64) {
	for _, x := range g.terms {
		value, inside := b.extractor.Value(x, at)
		key = (key + maphash.String(b.seed, value)) * 0x9e3779b97f4a7c15
		if !inside {
			key++
		}
	}
	return key
}

func (b *Builder) newBundle(g *group, at extract.Place) (int32, error) {
	b.bundled = b.bundled[:0]
	for _, r := range g.rules {
		if err := b.enqueueRule(&b.bundled, r, at); err != nil {
			return noBundle, err
		}
	}
	b.flush()
	if len(b.bundled) == 0 {
		return noBundle, nil
	}
	bundle, err := b.data.Bundle(b.bundled)
	return int32(bundle), err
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
