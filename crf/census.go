package crf

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/chaintag/chaintag/internal/spool"
)

// A census counts what a dataset holds, in one pass and before any large allocation.
type census struct {
	*Dataset
	options     *Options
	movedBy     [][]int          // by label: those that get a weight where it is seen
	uses        [kinds][]uint32  // by attribute; nil if there is none of the kind
	seen        [kinds]sightings // by attribute
	sizes       [kinds][]uint32  // by attribute, how many weights it will have
	bundleUses  []uint32
	transitions sightings // by the first label
}

func takeCensus(ctx context.Context, d *Dataset, o *Options) (*census, error) {
	d = d.Filter(func(i int) bool { return d.sequences[i].length > 0 && d.sequences[i].weight > 0 })
	if d.Len() == 0 {
		return nil, errNoData
	}
	if o.Start != nil {
		d.attributes = max(d.attributes, o.Start.attributes())
	}
	c := &census{Dataset: d, options: o, movedBy: o.Anchor.movedBy(d.labels)}
	c.bundleUses, c.transitions = make([]uint32, d.bundles.len()), newSightings(d.labels)
	bundles := newSightings(d.bundles.len())
	var buffer spool.Record
	for _, s := range d.sequences {
		it, err := d.read(s, &buffer)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		c.count(s, &it, &bundles)
	}
	c.unbundle(&bundles)
	for k := range kinds {
		for a, uses := range c.uses[k] {
			if int(uses) < o.MinCount {
				c.seen[k].forget(a)
			}
		}
	}
	if o.Start != nil {
		c.inherit(o.Start)
	}
	for k := range kinds {
		c.size(k)
	}
	return c, nil
}

// admit makes room to count attributes of a kind.
func (c *census) admit(k kind) {
	if c.uses[k] == nil {
		c.uses[k], c.seen[k] = make([]uint32, c.attributes), newSightings(c.attributes)
	}
}

func (c *census) count(s *sequence, it *items, bundles *sightings) {
	for k := range kinds {
		if it.has(k) {
			c.admit(k)
		}
	}
	for t := range s.length {
		for _, b := range it.bundles.at(t) {
			c.bundleUses[b]++
		}
		for k := range kinds {
			for a := range it.attributesAt(k, t) {
				c.uses[k][a.ID]++
			}
		}
		for _, y := range it.labels.at(t) {
			if t > 0 {
				c.sightPairs(it, t, int(y), s.weight)
			}
			for _, moved := range c.movedBy[y] {
				for _, b := range it.bundles.at(t) {
					bundles.add(int(b), uint32(moved), s.weight)
				}
				c.sight(nodeKind, it, t, uint32(moved), s.weight)
			}
		}
	}
}

func (c *census) sight(k kind, it *items, t int, cell uint32, weight float32) {
	for a := range it.attributesAt(k, t) {
		c.seen[k].add(int(a.ID), cell, weight*a.Value*a.Value)
	}
}

func (c *census) sightPairs(it *items, t, y int, weight float32) {
	for _, previous := range it.labels.at(t - 1) {
		cell := uint32(int(previous)*c.stride + y)
		if c.mask[cell] == 1 { // two sets of labels can suggest a forbidden pair
			c.transitions.add(int(previous), cell, weight)
			c.sight(pairKind, it, t, cell, weight)
		}
	}
}

// unbundle passes what was counted for each bundle on to its attributes.
func (c *census) unbundle(bundles *sightings) {
	for b, uses := range c.bundleUses {
		if uses == 0 {
			continue
		}
		for _, a := range c.bundles.at(b) {
			c.uses[nodeKind][a.ID] += uses
			for s := range bundles.of(b) {
				c.seen[nodeKind].add(int(a.ID), s.cell, s.count*a.Value*a.Value)
			}
		}
	}
}

// inherit makes all the weights of a model exist.
func (c *census) inherit(m *Model) {
	for w := range m.Weights() {
		switch k, cell := c.cell(w); {
		case k == pairKind && c.mask[cell] == 0:
		case w.Attribute == None:
			c.transitions.add(w.Previous, cell, 0)
		default:
			c.admit(k)
			c.seen[k].add(w.Attribute, cell, 0)
		}
	}
}

func (c *census) size(k kind) {
	c.sizes[k] = make([]uint32, len(c.uses[k]))
	all := uint32(len(c.allCells(k)))
	for a, uses := range c.uses[k] {
		if c.isDense(uses) {
			c.sizes[k][a] = all
			continue
		}
		for range c.seen[k].of(a) {
			c.sizes[k][a]++
		}
	}
}

func (c *census) isDense(uses uint32) bool {
	return c.options.DenseCount > 0 && int(uses) >= max(c.options.DenseCount, c.options.MinCount)
}

// sightings has, for each of many sources, a linked list of the cells with
// whose labels it was seen. Most lists are very short, and the long ones are
// kept with the latest first, so this beats a hash table.
type sightings struct {
	first []uint32   // by source
	all   []sighting // the first is the end of every list
}

type sighting struct {
	cell, next uint32
	count      float32
}

func newSightings(sources int) sightings {
	return sightings{make([]uint32, sources), make([]sighting, 1, 1+sources)}
}

func (s *sightings) add(source int, cell uint32, count float32) {
	link := &s.first[source]
	for *link != 0 && s.all[*link].cell != cell {
		link = &s.all[*link].next
	}
	found := *link
	if found == 0 {
		found = uint32(len(s.all))
		s.all = append(s.all, sighting{cell: cell})
	} else {
		*link = s.all[found].next
	}
	s.all[found].count += count
	s.all[found].next, s.first[source] = s.first[source], found
}

func (s *sightings) forget(source int) { s.first[source] = 0 }

func (s *sightings) of(source int) iter.Seq[sighting] {
	return func(yield func(sighting) bool) {
		for i := s.first[source]; i != 0; i = s.all[i].next {
			if !yield(s.all[i]) {
				return
			}
		}
	}
}

// appendSorted appends those of a source in order of cell.
func (s *sightings) appendSorted(dst []sighting, source int) []sighting {
	for seen := range s.of(source) {
		dst = append(dst, seen)
	}
	slices.SortFunc(dst, func(a, b sighting) int { return cmp.Compare(a.cell, b.cell) })
	return dst
}
