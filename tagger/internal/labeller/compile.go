package labeller

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/perfect"
	"github.com/chaintag/chaintag/internal/polyhash"
	"github.com/chaintag/chaintag/internal/vec"
)

// Compile returns the model that has the given weights, whose attributes the
// dictionary names. It keeps only the names that have weights.
func Compile(spec Spec, dictionary *extract.Dictionary, weights *crf.Model) (*Model, error) {
	chain, err := crf.NewModel(spec.Labels, spec.Allowed, weights.WeightsOf(crf.None))
	if err != nil {
		return nil, err
	}
	c := compiler{weights: weights, postings: vec.Postings{0}}
	c.listAttributes(spec, dictionary)
	spec.Fraction = 0
	if spec.Narrow && spec.canNarrow() {
		spec.Fraction = c.chooseFraction(spec)
	}
	c.layout = newLayout(spec)
	c.keepNames(func(i int) bool { return c.hasWeights(c.ids[i], false) || c.hasWeights(c.ids[i], true) })
	c.addFamilies(false)
	c.addFamilies(true)
	if int64(len(c.postings)) > math.MaxInt32/4 {
		return nil, advice.Errorf("the model's weights take more than 2 GB; raise %v or %v", advice.MinCount, advice.C1)
	}
	return newModel(chain, c.layout, perfect.New(c.keys, c.places), c.postings, extract.Pack(c.names)), nil
}

type compiler struct {
	*layout
	weights    *crf.Model
	names      []string // sorted
	ids        []int32  // of each in weights, or from −1 down in candidates
	candidates [][]int
	listed     []crf.Weight

	postings vec.Postings
	keys     []uint64
	places   []uint32 // by key: where its posting starts
}

// listAttributes sets the names of those that have weights, and those of the candidates.
func (c *compiler) listAttributes(spec Spec, dictionary *extract.Dictionary) {
	c.names, c.ids = dictionary.SortedNames(func(id int) bool {
		for w := range c.weights.WeightsOf(id) {
			if max(w.Value, -w.Value) >= spec.MinWeight {
				return true
			}
		}
		return false
	})
	if spec.Program == nil || spec.Program.Candidates == nil {
		return
	}
	prefix := spec.Program.Candidates.Literals[0]
	c.keepNames(func(i int) bool { return !strings.HasPrefix(c.names[i], prefix) }) // those of a model that was built on
	var names []string
	var ids []int32
	for _, word := range slices.Sorted(maps.Keys(spec.Candidates)) {
		c.candidates = append(c.candidates, spec.Candidates[word])
		names, ids = append(names, prefix+word), append(ids, -int32(len(c.candidates)))
	}
	at, _ := slices.BinarySearch(c.names, prefix)
	c.names, c.ids = slices.Insert(c.names, at, names...), slices.Insert(c.ids, at, ids...)
}

func (c *compiler) keepNames(keep func(i int) bool) {
	kept := 0
	for i := range c.names {
		if keep(i) {
			c.names[kept], c.ids[kept] = c.names[i], c.ids[i]
			kept++
		}
	}
	c.names, c.ids = c.names[:kept], c.ids[:kept]
}

// namesFrom yields the places of the names that start with a prefix.
func (c *compiler) namesFrom(prefix string) iter.Seq[int] {
	return func(yield func(int) bool) {
		i, _ := slices.BinarySearch(c.names, prefix)
		for i < len(c.names) && strings.HasPrefix(c.names[i], prefix) && yield(i) {
			i++
		}
	}
}

// weightsOf returns those of an attribute, which are valid until the next call.
func (c *compiler) weightsOf(id int32) []crf.Weight {
	c.listed = c.listed[:0]
	if id >= 0 {
		for w := range c.weights.WeightsOf(int(id)) {
			c.listed = append(c.listed, w)
		}
		return c.listed
	}
	for _, y := range c.candidates[-id-1] {
		c.listed = append(c.listed, crf.Weight{Previous: crf.None, Label: y, Value: crf.CandidateBonus})
	}
	return c.listed
}

// A postingPart is one attribute's part in a posting.
type postingPart struct {
	key      uint64
	cell, id int32
}

// addFamilies makes the postings for weights of one kind. An attribute goes to
// every rule whose prefix it starts with, since to CRF++ equal names are one
// attribute. A rule that cannot make the name never looks for it.
func (c *compiler) addFamilies(pair bool) {
	byFamily, placed := map[*family][]member{}, make([]bool, len(c.names))
	var families []*family
	for _, m := range c.members {
		if m.family.pair == pair {
			if byFamily[m.family] == nil {
				families = append(families, m.family)
			}
			byFamily[m.family] = append(byFamily[m.family], m)
		}
	}
	var parts []postingPart
	for _, f := range families {
		parts = parts[:0]
		for _, m := range byFamily[f] {
			for i := range c.namesFrom(m.prefix) {
				if m.makes(c.names[i]) {
					parts = append(parts, c.partFor(m, i))
					placed[i] = true
				}
			}
		}
		c.addPostings(parts, pair)
	}
	parts = parts[:0]
	for i := range c.names {
		if (!placed[i] || c.takesGiven && !pair) && c.hasWeights(c.ids[i], pair) {
			parts = append(parts, c.partFor(c.catchAll(pair), i))
		}
	}
	c.addPostings(parts, pair)
}

func (c *compiler) partFor(m member, name int) postingPart {
	value := polyhash.Of(c.names[name][len(m.prefix):])
	return postingPart{value.After(m.family.salt), int32(m.family.cellOf(m.offset)), c.ids[name]}
}

func (c *compiler) hasWeights(id int32, pair bool) bool {
	for _, w := range c.weightsOf(id) {
		if (w.Previous != crf.None) == pair && c.weight(0, w.Label, w.Value).Value != 0 {
			return true
		}
	}
	return false
}

// addPostings joins the parts that have one key.
func (c *compiler) addPostings(parts []postingPart, pair bool) {
	slices.SortFunc(parts, func(a, b postingPart) int { return cmp.Compare(a.key, b.key) })
	var weights []vec.Weight
	for i, part := range parts {
		for _, w := range c.weightsOf(part.id) {
			weight := c.weight(int(part.cell)+max(w.Previous, 0)*c.stride, w.Label, w.Value)
			if (w.Previous != crf.None) == pair && weight.Value != 0 {
				weights = append(weights, weight)
			}
		}
		isLast := i+1 == len(parts) || parts[i+1].key != part.key
		if isLast && len(weights) > 0 {
			slices.SortStableFunc(weights, func(a, b vec.Weight) int { return a.Cell - b.Cell })
			c.keys = append(c.keys, part.key)
			c.places = append(c.places, uint32(len(c.postings)))
			c.postings = c.postings.Append(c.arithmetic, weights)
			weights = weights[:0]
		}
	}
}
