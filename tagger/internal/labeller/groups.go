package labeller

import (
	"cmp"
	"slices"

	"github.com/chaintag/chaintag/internal/extract"
)

// A group is rules whose attributes all follow from a few values that recur
// often. Training takes the attributes for each set of values as one bundle, and
// sums its weights once an iteration.
type group struct {
	terms   []extract.Term
	rules   []*extract.Rule
	bundles extract.HashIndex // by the hash of the terms' values
}

// groupRules makes a group for each source at each offset, and for n-grams.
func groupRules(p *extract.Program) (groups []*group, ungrouped []*extract.Rule) {
	groups, others := groupNgrams(p)
	var constants []*extract.Rule
	for _, r := range others {
		switch {
		case r.IsLocal():
			token := []extract.Term{{Source: r.Terms[0].Source, Offset: r.Terms[0].Offset}}
			groups = addToGroup(groups, token, r)
		case len(r.Terms) == 0 && !r.Pair:
			constants = append(constants, r)
		default:
			ungrouped = append(ungrouped, r)
		}
	}
	if len(groups) == 0 {
		return nil, append(ungrouped, constants...)
	}
	groups[0].rules = append(groups[0].rules, constants...)
	return groups, ungrouped
}

func addToGroup(groups []*group, terms []extract.Term, r *extract.Rule) []*group {
	i := slices.IndexFunc(groups, func(g *group) bool { return slices.Equal(g.terms, terms) })
	if i < 0 {
		i = len(groups)
		groups = append(groups, &group{terms: terms})
	}
	groups[i].rules = append(groups[i].rules, r)
	return groups
}

// Many templates often read one expression at neighbouring tokens, such as the
// unigrams, bigrams and trigrams of a part of speech. A few runs of its values
// then decide them all.
const (
	maxNgramWidth = 3 // longer runs seldom come twice
	minNgramRules = 4 // that span tokens; fewer are as quickly taken one by one
)

// groupNgrams makes the groups of n-grams that save time, and returns the other rules.
func groupNgrams(p *extract.Program) (groups []*group, others []*extract.Rule) {
	learnt := slices.DeleteFunc(slices.Clone(p.Rules), func(r *extract.Rule) bool { return r == p.Candidates })
	ngrams, spanning := map[extract.Term][]*extract.Rule{}, map[extract.Term]int{}
	for _, r := range learnt {
		if node, _, width := ngramOf(r); width > 0 {
			ngrams[node] = append(ngrams[node], r)
			spanning[node] += min(width-1, 1)
		}
	}
	for _, r := range learnt {
		if node, _, width := ngramOf(r); width == 0 || spanning[node] < minNgramRules {
			others = append(others, r)
		} else if r == ngrams[node][0] {
			groups = append(groups, coverNgrams(slices.Clone(ngrams[node]))...)
		}
	}
	return groups, others
}

// ngramOf returns the one node that a rule reads, its first offset, and over how
// many tokens. The width is 0 if the rule is no such n-gram.
func ngramOf(r *extract.Rule) (node extract.Term, first, width int) {
	if len(r.Terms) == 0 || r.Pair || r.Real {
		return node, 0, 0
	}
	node = extract.Term{Source: r.Terms[0].Source, Node: r.Terms[0].Node}
	first, last := firstOffset(r), firstOffset(r)
	for _, x := range r.Terms {
		first, last = min(first, x.Offset), max(last, x.Offset)
		if x.Absolute || x.Source != node.Source || x.Node != node.Node || last-first >= maxNgramWidth {
			return node, 0, 0
		}
	}
	return node, first, last - first + 1
}

// coverNgrams puts each rule, widest first, in a run that covers what it reads.
func coverNgrams(rules []*extract.Rule) (groups []*group) {
	widthOf := func(r *extract.Rule) int {
		_, _, width := ngramOf(r)
		return width
	}
	slices.SortStableFunc(rules, func(a, b *extract.Rule) int { return cmp.Compare(widthOf(b), widthOf(a)) })
	for _, r := range rules {
		node, first, width := ngramOf(r)
		run := make([]extract.Term, width)
		for i := range run {
			run[i] = node
			run[i].Offset = first + i
		}
		covers := func(g *group) bool { return slices.Contains(g.terms, run[0]) && slices.Contains(g.terms, run[width-1]) }
		if i := slices.IndexFunc(groups, covers); i >= 0 {
			run = groups[i].terms
		}
		groups = addToGroup(groups, run, r)
	}
	return groups
}
