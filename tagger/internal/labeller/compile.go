package labeller

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/crf"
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
	c := compiler{layout: newLayout(spec), weights: weights, postings: vec.Postings{0}}
	c.names, c.ids = extract.SortedNames(dictionary, func(id int) bool {
		for range weights.WeightsOf(id) {
			return true
		}
		return false
	})
	c.addFamilies(false)
	c.addFamilies(true)
	if int64(len(c.postings)) > math.MaxInt32/4 {
		return nil, errors.New("the model's weights take more than 2 GB; raise TrainOptions.MinCount or TrainOptions.C1")
	}
	return newModel(chain, c.layout, perfect.New(c.keys, c.places), c.postings, extract.Pack(c.names)), nil
}

type compiler struct {
	*layout
	weights *crf.Model
	names   []string // sorted
	ids     []int32  // of each in weights

	postings vec.Postings
	keys     []uint64
	places   []uint32 // by key
}

// A share is one attribute's part in a posting.
type share struct {
	key      uint64
	cell, id int32
}

// addFamilies makes the postings for weights of one kind. An attribute goes to
// every rule whose head it starts with, since to CRF++ equal names are one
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
	var shares []share
	for _, f := range families {
		shares = shares[:0]
		for _, m := range byFamily[f] {
			i, _ := slices.BinarySearch(c.names, m.head)
			for ; i < len(c.names) && strings.HasPrefix(c.names[i], m.head); i++ {
				if m.makes(c.names[i]) {
					shares, placed[i] = append(shares, c.shareOf(m, i)), true
				}
			}
		}
		c.addPostings(shares, pair)
	}
	shares = shares[:0]
	for i := range c.names {
		if (!placed[i] || c.takesGiven && !pair) && c.hasWeights(c.ids[i], pair) {
			shares = append(shares, c.shareOf(c.remainder(pair), i))
		}
	}
	c.addPostings(shares, pair)
}

func (c *compiler) shareOf(m member, name int) share {
	value := polyhash.Of(c.names[name][len(m.head):])
	return share{value.After(m.family.salt), int32(m.family.cellOf(m.offset)), c.ids[name]}
}

func (c *compiler) hasWeights(id int32, pair bool) bool {
	for w := range c.weights.WeightsOf(int(id)) {
		if (w.Previous != crf.None) == pair {
			return true
		}
	}
	return false
}

// addPostings joins the shares that have one key.
func (c *compiler) addPostings(shares []share, pair bool) {
	slices.SortFunc(shares, func(a, b share) int { return cmp.Compare(a.key, b.key) })
	var weights []vec.Weight
	for i, s := range shares {
		for w := range c.weights.WeightsOf(int(s.id)) {
			if (w.Previous != crf.None) == pair {
				weights = append(weights, vec.Weight{Cell: int(s.cell) + max(w.Previous, 0)*c.stride + w.Label, Value: w.Value})
			}
		}
		if isLast := i+1 == len(shares) || shares[i+1].key != s.key; isLast && len(weights) > 0 {
			slices.SortStableFunc(weights, func(a, b vec.Weight) int { return a.Cell - b.Cell })
			c.keys, c.places = append(c.keys, s.key), append(c.places, uint32(len(c.postings)))
			c.postings, weights = c.postings.Append(weights), weights[:0]
		}
	}
}
