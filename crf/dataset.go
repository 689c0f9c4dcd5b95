package crf

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/chaintag/chaintag/internal/spool"
)

// An Attribute is an observation at an item. IDs count from 0 and should have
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
	Attributes []Attribute // have a weight for each label
	Bundles    []Bundle    // more such attributes
	Pairs      []Attribute // have a weight for each pair of the previous label and this one
	// Labels holds the gold label. If that is not known, it holds those that
	// may be right, or none if any may be; the likelihood sums over them.
	Labels []int
	// Candidates are labels that get [CandidateBonus] on top of their scores.
	Candidates []int
}

// CandidateBonus is so large that another label wins only where it is forced.
const CandidateBonus = 24

// A Dataset holds training sequences compactly.
type Dataset struct {
	*labelSet
	sequences  []*sequence
	store      *spool.Store // of their items
	bundles    lists[Attribute]
	attributes int // one more than the highest ID

	// Add reuses these.
	scratch items
	record  spool.Record
}

// NewDataset returns an empty dataset for models with the given number of
// labels and constraint.
func NewDataset(labels int, allowed Constraint) (*Dataset, error) {
	ls, err := newLabelSet(labels, allowed)
	if err != nil {
		return nil, err
	}
	return &Dataset{labelSet: ls, store: spool.NewStore(), bundles: lists[Attribute]{ends: []int32{0}}}, nil
}

// LimitMemory keeps the sequences that are added in a temporary file, once they
// have taken so many bytes. Bundles stay in memory, as do 64 bytes a sequence.
func (d *Dataset) LimitMemory(bytes int64) { d.store.Limit(bytes) }

// Len returns the number of sequences.
func (d *Dataset) Len() int { return len(d.sequences) }

// Bundle returns a new bundle of the attributes.
func (d *Dataset) Bundle(attributes []Attribute) (Bundle, error) {
	if err := d.register(attributes); err != nil {
		return 0, err
	}
	if len(d.bundles.all)+len(attributes) > math.MaxInt32 {
		return 0, errors.New("there are over 2³¹ bundled attributes; use fewer")
	}
	d.bundles.add(attributes)
	return Bundle(d.bundles.len() - 1), nil
}

// register checks attributes, and raises d.attributes to cover them.
func (d *Dataset) register(attributes []Attribute) error {
	for _, a := range attributes {
		if a.ID < 0 {
			return fmt.Errorf("an attribute has the ID %d; IDs count from 0", a.ID)
		}
		if !inRange(float64(a.Value)) {
			return fmt.Errorf("an attribute has the value %g; scale it to within ±%g", a.Value, MaxValue)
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
	d.scratch.set(items)
	d.record = d.scratch.encode(d.record[:0])
	place, err := d.store.Put(d.record)
	if err != nil {
		return err
	}
	s.place = place
	d.sequences = append(d.sequences, s)
	return nil
}

func (d *Dataset) check(item *Item) error {
	for _, y := range slices.Concat(item.Labels, item.Candidates) {
		if y < 0 || y >= d.labels {
			return fmt.Errorf("label %d is not from 0 to %d", y, d.labels-1)
		}
	}
	for _, b := range item.Bundles {
		if b < 0 || int(b) >= d.bundles.len() {
			return fmt.Errorf("bundle %d is not of this dataset", b)
		}
	}
	if err := d.register(item.Attributes); err != nil {
		return err
	}
	return d.register(item.Pairs)
}

// Filter returns a dataset of the sequences for whose index keep is true. It
// shares their memory, so it is a cheap way to hold data out.
func (d *Dataset) Filter(keep func(i int) bool) *Dataset {
	part := &Dataset{labelSet: d.labelSet, store: d.store, attributes: d.attributes}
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
