package crf

import (
	"cmp"
	"context"

	"github.com/chaintag/chaintag/internal/spool"
)

// A census counts the attributes of a dataset and the labels that they occur
// with, in one pass and before any large allocation. That decides which weights exist.
type census struct {
	*Dataset
	options     *Options
	tiedLabels  [][]int              // by gold label: the labels that get a weight where it occurs
	uses        [kinds][]uint32      // by attribute; nil if there is none of the kind
	observed    [kinds]cooccurrences // by attribute
	sizes       [kinds][]uint32      // by attribute, how many weights it will have
	bundleUses  []uint32             // by bundle
	transitions cooccurrences        // by the previous label
}

func takeCensus(ctx context.Context, d *Dataset, o *Options) (*census, error) {
	d = d.Filter(func(i int) bool { return d.sequences[i].length > 0 && d.sequences[i].weight > 0 })
	if d.Len() == 0 {
		return nil, errNoData
	}
	if o.Start != nil {
		d.attributes = max(d.attributes, o.Start.attributes())
	}
	c := &census{Dataset: d, options: o, tiedLabels: o.Anchor.tiedLabels(d.labels)}
	c.bundleUses = make([]uint32, d.bundles.len())
	c.transitions = newCooccurrences(d.labels)
	bundles := newCooccurrences(d.bundles.len())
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
				c.observed[k].drop(a)
			}
		}
	}
	if o.Start != nil {
		c.inherit(o.Start)
	}
	for k := range kinds {
		c.countWeights(k)
	}
	return c, nil
}

// ensureKind makes room to count attributes of a kind.
func (c *census) ensureKind(k kind) {
	if c.uses[k] == nil {
		c.uses[k], c.observed[k] = make([]uint32, c.attributes), newCooccurrences(c.attributes)
	}
}

// count adds one sequence. Bundles are counted whole, for unbundle.
func (c *census) count(s *sequence, it *items, bundles *cooccurrences) {
	for k := range kinds {
		if it.has(k) {
			c.ensureKind(k)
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
				c.countPairs(it, t, int(y), s.weight)
			}
			for _, tied := range c.tiedLabels[y] {
				for _, b := range it.bundles.at(t) {
					bundles.add(int(b), uint32(tied), s.weight)
				}
				c.countCell(nodeKind, it, t, uint32(tied), s.weight)
			}
		}
	}
}

// countCell counts the attributes of item t with a cell. Values are squared,
// since the counts stand for the curvature of the objective.
func (c *census) countCell(k kind, it *items, t int, cell uint32, weight float32) {
	for a := range it.attributesAt(k, t) {
		c.observed[k].add(int(a.ID), cell, weight*a.Value*a.Value)
	}
}

// countPairs counts each transition into label y of item t.
func (c *census) countPairs(it *items, t, y int, weight float32) {
	for _, previous := range it.labels.at(t - 1) {
		cell := uint32(int(previous)*c.stride + y)
		if c.mask[cell] == 1 { // two sets of labels can suggest a forbidden pair
			c.transitions.add(int(previous), cell, weight)
			c.countCell(pairKind, it, t, cell, weight)
		}
	}
}

// unbundle passes what was counted for each bundle on to its attributes.
func (c *census) unbundle(bundles *cooccurrences) {
	for b, uses := range c.bundleUses {
		if uses == 0 {
			continue
		}
		for _, a := range c.bundles.at(b) {
			c.uses[nodeKind][a.ID] += uses
			for s := range bundles.of(b) {
				c.observed[nodeKind].add(int(a.ID), s.cell, s.count*a.Value*a.Value)
			}
		}
	}
}

// inherit makes all the weights of a model exist.
func (c *census) inherit(m *Model) {
	for w := range m.Weights() {
		k, cell := c.cell(w)
		switch {
		case k == pairKind && c.mask[cell] == 0: // the constraint forbids it
		case w.Attribute == None:
			c.transitions.add(w.Previous, cell, 0)
		default:
			c.ensureKind(k)
			c.observed[k].add(w.Attribute, cell, 0)
		}
	}
}

// countWeights sets the sizes of the attributes of a kind.
func (c *census) countWeights(k kind) {
	c.sizes[k] = make([]uint32, len(c.uses[k]))
	all := uint32(len(c.allCells(k)))
	for a, uses := range c.uses[k] {
		if c.isDense(uses) {
			c.sizes[k][a] = all
			continue
		}
		for range c.observed[k].of(a) {
			c.sizes[k][a]++
		}
	}
}

// isDense reports whether an attribute with so many uses gets a weight for every cell.
func (c *census) isDense(uses uint32) bool {
	return c.options.DenseCount > 0 && int(uses) >= max(c.options.DenseCount, c.options.MinCount)
}
