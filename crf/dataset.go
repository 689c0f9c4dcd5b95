package crf

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/chaintag/chaintag/internal/spool"
	"github.com/chaintag/chaintag/internal/vec"
)

// An Attribute is something seen at an item. IDs count from 0 and should have
// few gaps. A Value of 1 says only that it is there.
type Attribute struct {
	ID    int32
	Value float32
}

// A Bundle stands for attributes that many items have together, such as all
// those of one word. Training then sums their weights once, not at each item.
type Bundle int32

// An Item is one position of a training sequence.
type Item struct {
	Attributes []Attribute // speak of the item's label
	Bundles    []Bundle    // more such attributes
	Pairs      []Attribute // speak of the item's label and the one before
	// Labels holds the right label. If that is not known, it holds those that
	// may be right, or none if any may be; the likelihood sums over them.
	Labels []int
}

// A Dataset holds training sequences compactly.
type Dataset struct {
	*grammar
	sequences  []*sequence
	store      *spool.Store // of their items
	bundles    lists[Attribute]
	attributes int // one more than the highest ID

	adding items
	record spool.Record
}

// NewDataset returns an empty dataset for models with the given number of
// labels and constraint.
func NewDataset(labels int, allowed Constraint) (*Dataset, error) {
	g, err := newGrammar(labels, allowed)
	if err != nil {
		return nil, err
	}
	return &Dataset{grammar: g, store: spool.NewStore(), bundles: lists[Attribute]{ends: []int32{0}}}, nil
}

// LimitMemory keeps the sequences that are added in a temporary file, once they
// have taken so many bytes. Bundles stay in memory, as do 64 bytes a sequence.
func (d *Dataset) LimitMemory(bytes int64) { d.store.Limit(bytes) }

// Len returns the number of sequences.
func (d *Dataset) Len() int { return len(d.sequences) }

// Bundle returns a new bundle of the attributes.
func (d *Dataset) Bundle(attributes []Attribute) (Bundle, error) {
	if err := d.admit(attributes); err != nil {
		return 0, err
	}
	if len(d.bundles.all)+len(attributes) > math.MaxInt32 {
		return 0, errors.New("there are over 2³¹ bundled attributes; use fewer")
	}
	d.bundles.all = append(d.bundles.all, attributes...)
	d.bundles.end()
	return Bundle(d.bundles.len() - 1), nil
}

// admit checks attributes, and makes room for them.
func (d *Dataset) admit(attributes []Attribute) error {
	for _, a := range attributes {
		if a.ID < 0 || !inRange(float64(a.Value)) {
			return fmt.Errorf("attribute %d has the value %g; IDs count from 0, and values lie within ±%g", a.ID, a.Value, MaxValue)
		}
		d.attributes = max(d.attributes, int(a.ID)+1)
	}
	return nil
}

// Add copies in a sequence that counts weight times in the likelihood.
// It returns [ErrNoPath] if the labels break the constraint.
func (d *Dataset) Add(items []Item, weight float64) error {
	if weight < 0 || !inRange(weight) {
		return fmt.Errorf("a sequence has the weight %g; give one from 0 to %g", weight, MaxValue)
	}
	s := &sequence{length: len(items), weight: float32(weight), gold: true}
	for t := range items {
		if err := d.check(&items[t]); err != nil {
			return fmt.Errorf("item %d: %w", t, err)
		}
		s.gold = s.gold && len(items[t].Labels) == 1
	}
	if !d.hasPath(items) {
		return ErrNoPath
	}
	d.adding.set(items)
	d.record = d.adding.encode(d.record[:0])
	var err error
	if s.place, err = d.store.Put(d.record); err != nil {
		return err
	}
	d.sequences = append(d.sequences, s)
	return nil
}

func (d *Dataset) check(item *Item) error {
	for _, y := range item.Labels {
		if y < 0 || y >= d.labels {
			return fmt.Errorf("label %d is not from 0 to %d", y, d.labels-1)
		}
	}
	for _, b := range item.Bundles {
		if b < 0 || int(b) >= d.bundles.len() {
			return fmt.Errorf("bundle %d is not of this dataset", b)
		}
	}
	if err := d.admit(item.Attributes); err != nil {
		return err
	}
	return d.admit(item.Pairs)
}

// hasPath reports whether the constraint allows some choice of the items' labels.
func (g *grammar) hasPath(items []Item) bool {
	var reached, next, every []int
	for t, item := range items {
		if len(item.Labels) == 0 {
			for len(every) < g.labels {
				every = append(every, len(every))
			}
			item.Labels = every
		}
		for _, y := range item.Labels {
			entered := t == 0 && g.first[y] == 0 ||
				slices.ContainsFunc(reached, func(i int) bool { return g.follows.Row(i)[y] == 0 })
			if entered && (t+1 < len(items) || g.last[y] == 0) {
				next = append(next, y)
			}
		}
		reached, next = next, reached[:0]
	}
	return len(items) == 0 || len(reached) > 0
}

// Filter returns a dataset of the sequences for whose index keep is true. It
// shares their memory, so it is a cheap way to hold data out.
func (d *Dataset) Filter(keep func(i int) bool) *Dataset {
	part := &Dataset{grammar: d.grammar, store: d.store, attributes: d.attributes}
	part.bundles = lists[Attribute]{slices.Clip(d.bundles.ends), slices.Clip(d.bundles.all)}
	for i, s := range d.sequences {
		if keep(i) {
			part.sequences = append(part.sequences, s)
		}
	}
	return part
}

// read returns the items of a sequence, which may live in buffer.
func (d *Dataset) read(s *sequence, buffer *spool.Record) (it items, err error) {
	record, err := d.store.Get(s.place, buffer)
	if err == nil {
		it.decode(record)
	}
	return it, err
}

// Predict returns the best labels for each sequence of d, whatever labels it
// came with. A sequence for which the constraint allows no path gets none, as
// does one that cannot be read back from a temporary file.
func (m *Model) Predict(d *Dataset) [][]int {
	l := m.NewLattice()
	sums := make([][]float32, d.bundles.len())
	sumOf := func(b Bundle) []float32 {
		if sums[b] == nil {
			sums[b] = make([]float32, m.stride)
			for _, a := range d.bundles.at(int(b)) {
				m.nodes.addTo(sums[b], int(a.ID), a.Value)
			}
		}
		return sums[b]
	}
	paths := make([][]int, len(d.sequences))
	var buffer spool.Record
	for i, s := range d.sequences {
		it, err := d.read(s, &buffer)
		if err != nil {
			continue
		}
		l.Reset(s.length)
		for t := range s.length {
			for _, b := range it.bundlesAt(nodeKind, t) {
				vec.Axpy(l.chains.nodes.Row(t), 1, sumOf(b))
			}
			for a := range it.attributesAt(nodeKind, t) {
				l.Add(t, int(a.ID), a.Value)
			}
			for a := range it.attributesAt(pairKind, t) {
				l.AddPair(t, int(a.ID), a.Value)
			}
		}
		paths[i], _ = l.Best(nil)
	}
	return paths
}
