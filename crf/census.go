package crf

import (
	"maps"
	"slices"
)

// A census counts what a dataset holds, before any large allocation.
type census struct {
	*Dataset
	options     *Options
	uses        [kinds][]uint32 // by attribute
	bundleUses  [kinds][]uint32
	sightings   [kinds][]sighting // by cell
	transitions []sighting
	sizes       [kinds][]uint32 // by attribute, how many weights it will have
}

// A sighting is an attribute that was seen with a cell's labels.
type sighting struct {
	attribute int32
	cell      uint32
	count     float32
}

func takeCensus(d *Dataset, o *Options) *census {
	c := &census{Dataset: d, options: o}
	if o.Start != nil {
		c.Dataset = d.Filter(func(int) bool { return true })
		c.attributes = max(d.attributes, o.Start.attributes())
	}
	for k := range kinds {
		c.countUses(k)
		c.sight(k)
		c.sizes[k] = make([]uint32, len(c.uses[k]))
		for _, s := range c.sightings[k] {
			c.sizes[k][s.attribute]++
		}
		all := uint32(len(c.allCells(k)))
		for a, uses := range c.uses[k] {
			if c.isDense(uses) {
				c.sizes[k][a] = all
			}
		}
	}
	return c
}

func (c *census) isDense(uses uint32) bool {
	return c.options.DenseCount > 0 && int(uses) >= max(c.options.DenseCount, c.options.MinCount)
}

// countUses leaves uses[k] empty if there are no attributes of that kind.
func (c *census) countUses(k kind) {
	present := slices.ContainsFunc(c.sequences, func(s *sequence) bool { return s.refs[k].all != nil })
	if !present && c.options.Start == nil {
		return
	}
	c.uses[k], c.bundleUses[k] = make([]uint32, c.attributes), make([]uint32, c.bundles.len())
	for _, s := range c.sequences {
		for _, r := range s.refs[k].all {
			if r >= 0 {
				c.uses[k][r]++
			} else {
				c.bundleUses[k][^r]++
			}
		}
	}
	for b, uses := range c.bundleUses[k] {
		for _, a := range c.bundles.at(b) {
			c.uses[k][a.ID] += uses
		}
	}
}

// A place is an item of a dataset.
type place struct{ sequence, item int32 }

// places lists for each cell the items whose labels may be that cell's.
func (c *census) places(k kind) map[uint32][]place {
	places := map[uint32][]place{}
	for i, s := range c.sequences {
		for t := range s.length {
			here := place{int32(i), int32(t)}
			for _, y := range s.labels.at(t) {
				if k == nodeKind {
					places[uint32(y)] = append(places[uint32(y)], here)
				} else if t > 0 {
					for _, previous := range s.labels.at(t - 1) {
						cell := uint32(previous)*uint32(c.stride) + uint32(y)
						places[cell] = append(places[cell], here)
					}
				}
			}
		}
	}
	return places
}

// sight finds the attributes seen with each cell, and those that the model to
// start from has weights for. Going cell by cell needs no hash table.
func (c *census) sight(k kind) {
	places, inherited := c.places(k), map[uint32][]int32{}
	if start := c.options.Start; start != nil {
		for w := range start.Weights() {
			if kind, cell := c.cell(w); kind == k {
				inherited[cell] = append(inherited[cell], int32(w.Attribute))
				places[cell] = slices.Clip(places[cell]) // so that the cell is visited below
			}
		}
	}
	attributes, bundles := newTally(len(c.uses[k])), newTally(len(c.bundleUses[k]))
	for _, cell := range slices.Sorted(maps.Keys(places)) {
		var total float32
		for _, p := range places[cell] {
			s := c.sequences[p.sequence]
			total += s.weight
			for _, r := range s.refs[k].at(int(p.item)) {
				if r < 0 {
					bundles.add(int32(^r), s.weight)
				} else if int(c.uses[k][r]) >= c.options.MinCount {
					attributes.add(int32(r), s.weight)
				}
			}
		}
		bundles.drain(func(b int32, count float32) {
			for _, a := range c.bundles.at(int(b)) {
				if int(c.uses[k][a.ID]) >= c.options.MinCount {
					attributes.add(a.ID, count*a.Value*a.Value)
				}
			}
		})
		if k == pairKind && c.mask[cell] == 0 { // two sets of labels can suggest a forbidden pair
			attributes.drain(func(int32, float32) {})
			continue
		}
		for _, a := range inherited[cell] {
			if a != None {
				attributes.add(a, 0)
			}
		}
		attributes.drain(func(a int32, count float32) {
			c.sightings[k] = append(c.sightings[k], sighting{a, cell, count})
		})
		if k == pairKind {
			c.transitions = append(c.transitions, sighting{None, cell, total})
		}
	}
}

// A tally sums counts for a few of many keys.
type tally struct {
	counts []float32 // negative where the key is absent
	keys   []int32
}

func newTally(n int) *tally { return &tally{counts: slices.Repeat([]float32{-1}, n)} }

func (t *tally) add(key int32, count float32) {
	if t.counts[key] < 0 {
		t.counts[key], t.keys = 0, append(t.keys, key)
	}
	t.counts[key] += count
}

func (t *tally) drain(visit func(key int32, count float32)) {
	for _, key := range t.keys {
		visit(key, t.counts[key])
		t.counts[key] = -1
	}
	t.keys = t.keys[:0]
}
