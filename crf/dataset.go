package crf

import (
	"errors"
	"fmt"
	"math"
	"slices"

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
	bundles    lists[Attribute]
	attributes int // one more than the highest ID
	buffer     []ref
}

// A ref is an attribute of value 1 or, if negative, the complement of a bundle.
type ref int32

// lists holds many short lists in one slice: list t is all[ends[t]:ends[t+1]].
type lists[T any] struct {
	ends []int32
	all  []T
}

func (l *lists[T]) len() int { return len(l.ends) - 1 }

func (l *lists[T]) at(t int) []T {
	if l.all == nil {
		return nil
	}
	return l.all[l.ends[t]:l.ends[t+1]]
}

// collect makes lists from what add appends for each of n items.
func collect[T any](n int, buffer []T, add func(dst []T, t int) []T) (lists[T], []T) {
	ends, buffer := make([]int32, n+1), buffer[:0]
	for t := range n {
		buffer = add(buffer, t)
		ends[t+1] = int32(len(buffer))
	}
	if len(buffer) == 0 {
		return lists[T]{}, buffer
	}
	return lists[T]{ends, slices.Clone(buffer)}, buffer
}

// A kind tells attributes of one label from those of a pair of labels.
type kind int

const (
	nodeKind kind = iota
	pairKind
	kinds
)

type sequence struct {
	length int
	weight float32
	refs   [kinds]lists[ref]
	labels lists[int32]
	gold   bool // whether each item has exactly one label
}

// NewDataset returns an empty dataset for models with the given number of
// labels and constraint.
func NewDataset(labels int, allowed Constraint) (*Dataset, error) {
	g, err := newGrammar(labels, allowed)
	if err != nil {
		return nil, err
	}
	return &Dataset{grammar: g, bundles: lists[Attribute]{ends: []int32{0}}}, nil
}

// Len returns the number of sequences.
func (d *Dataset) Len() int { return len(d.sequences) }

// Bundle returns a new bundle of the attributes.
func (d *Dataset) Bundle(attributes []Attribute) (Bundle, error) {
	if err := d.admit(attributes); err != nil {
		return 0, err
	}
	return d.bundle(attributes), nil
}

func (d *Dataset) bundle(attributes []Attribute) Bundle {
	d.bundles.all = append(d.bundles.all, attributes...)
	d.bundles.ends = append(d.bundles.ends, int32(len(d.bundles.all)))
	return Bundle(d.bundles.len() - 1)
}

// admit checks attributes, and makes room for them.
func (d *Dataset) admit(attributes []Attribute) error {
	if len(d.bundles.all)+len(attributes) > math.MaxInt32/2 {
		return errors.New("there are over 2³⁰ real-valued and bundled attributes; use fewer")
	}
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
	s.refs[nodeKind], d.buffer = collect(s.length, d.buffer, func(dst []ref, t int) []ref {
		for _, b := range items[t].Bundles {
			dst = append(dst, ^ref(b))
		}
		return d.appendRefs(dst, items[t].Attributes)
	})
	s.refs[pairKind], d.buffer = collect(s.length, d.buffer, func(dst []ref, t int) []ref {
		if t == 0 {
			return dst
		}
		return d.appendRefs(dst, items[t].Pairs)
	})
	s.labels, _ = collect(s.length, make([]int32, 0, s.length), func(dst []int32, t int) []int32 {
		for _, y := range items[t].Labels {
			dst = append(dst, int32(y))
		}
		return dst
	})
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

// appendRefs keeps values other than 1 in a bundle of their own.
func (d *Dataset) appendRefs(dst []ref, attributes []Attribute) []ref {
	var valued []Attribute
	for _, a := range attributes {
		if a.Value == 1 {
			dst = append(dst, ref(a.ID))
		} else {
			valued = append(valued, a)
		}
	}
	if valued != nil {
		dst = append(dst, ^ref(d.bundle(valued)))
	}
	return dst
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
	part := &Dataset{grammar: d.grammar, attributes: d.attributes}
	part.bundles = lists[Attribute]{slices.Clip(d.bundles.ends), slices.Clip(d.bundles.all)}
	for i, s := range d.sequences {
		if keep(i) {
			part.sequences = append(part.sequences, s)
		}
	}
	return part
}

// Predict returns the best labels for each sequence of d, whatever labels it
// came with. A sequence for which the constraint allows no path gets none.
func (m *Model) Predict(d *Dataset) [][]int {
	l := m.NewLattice()
	sums := make([][]float32, d.bundles.len())
	paths := make([][]int, len(d.sequences))
	for i, s := range d.sequences {
		l.Reset(s.length)
		for t := range s.length {
			for _, r := range s.refs[nodeKind].at(t) {
				if r >= 0 {
					l.Add(t, int(r), 1)
					continue
				}
				if sums[^r] == nil {
					sums[^r] = make([]float32, m.stride)
					for _, a := range d.bundles.at(int(^r)) {
						m.nodes.addTo(sums[^r], int(a.ID), a.Value)
					}
				}
				vec.Axpy(l.chains.nodes.Row(t), 1, sums[^r])
			}
			d.expand(s.refs[pairKind].at(t), func(a Attribute) { l.AddPair(t, int(a.ID), a.Value) })
		}
		paths[i], _ = l.Best(nil)
	}
	return paths
}

// expand calls visit for each attribute that the refs stand for.
func (d *Dataset) expand(refs []ref, visit func(Attribute)) {
	for _, r := range refs {
		if r >= 0 {
			visit(Attribute{int32(r), 1})
			continue
		}
		for _, a := range d.bundles.at(int(^r)) {
			visit(a)
		}
	}
}
