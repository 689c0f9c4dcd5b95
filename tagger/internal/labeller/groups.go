package labeller

import (
	"cmp"
	"slices"

	"github.com/chaintag/chaintag/internal/extract"
)

// A group is rules whose attributes all follow from a few values that come
// again and again. Training takes what they make of those as one bundle, and
// sums its weights once an iteration.
type group struct {
	terms   []extract.Term
	rules   []*extract.Rule
	bundles extract.HashIndex // by the hash of the terms' values
}

// groupRules makes a group for each source at each offset, and for n-grams.
func groupRules(p *extract.Program) (groups []*group, loose []*extract.Rule) {
	groups, others := groupGrams(p)
	var constants []*extract.Rule
	for _, r := range others {
		switch {
		case r.IsLocal():
			token := []extract.Term{{Source: r.Terms[0].Source, Offset: r.Terms[0].Offset}}
			groups = addToGroup(groups, token, r)
		case len(r.Terms) == 0 && !r.Pair:
			constants = append(constants, r)
		default:
			loose = append(loose, r)
		}
	}
	if len(groups) == 0 {
		return nil, append(loose, constants...)
	}
	groups[0].rules = append(groups[0].rules, constants...)
	return groups, loose
}

func addToGroup(groups []*group, terms []extract.Term, r *extract.Rule) []*group {
	i := slices.IndexFunc(groups, func(g *group) bool { return slices.Equal(g.terms, terms) })
	if i < 0 {
		i, groups = len(groups), append(groups, &group{terms: terms})
	}
	groups[i].rules = append(groups[i].rules, r)
	return groups
}

// Many templates often read one expression at neighbouring tokens, such as the
// unigrams, bigrams and trigrams of a part of speech. A few runs of its values
// then decide them all.
const (
	maxGramWidth = 3 // longer runs seldom come twice
	minGramRules = 4 // that span tokens; fewer are as quickly taken one by one
)

// groupGrams makes the groups of n-grams that pay, and returns the other rules.
func groupGrams(p *extract.Program) (groups []*group, others []*extract.Rule) {
	grams, spanning := map[extract.Term][]*extract.Rule{}, map[extract.Term]int{}
	for _, r := range p.Rules {
		if node, _, width := gramOf(r); width > 0 {
			grams[node] = append(grams[node], r)
			spanning[node] += min(width-1, 1)
		}
	}
	for _, r := range p.Rules {
		if node, _, width := gramOf(r); width == 0 || spanning[node] < minGramRules {
			others = append(others, r)
		} else if r == grams[node][0] {
			groups = append(groups, coverGrams(slices.Clone(grams[node]))...)
		}
	}
	return groups, others
}

// gramOf returns the one node that a rule reads, its first offset, and over how
// many tokens. The width is 0 if the rule is no such n-gram.
func gramOf(r *extract.Rule) (node extract.Term, first, width int) {
	if len(r.Terms) == 0 || r.Pair || r.Real {
		return node, 0, 0
	}
	node = extract.Term{Source: r.Terms[0].Source, Node: r.Terms[0].Node}
	first, last := anchor(r), anchor(r)
	for _, x := range r.Terms {
		first, last = min(first, x.Offset), max(last, x.Offset)
		if x.Absolute || x.Source != node.Source || x.Node != node.Node || last-first >= maxGramWidth {
			return node, 0, 0
		}
	}
	return node, first, last - first + 1
}

// coverGrams puts each rule, widest first, in a run that covers what it reads.
func coverGrams(rules []*extract.Rule) (groups []*group) {
	widthOf := func(r *extract.Rule) int {
		_, _, width := gramOf(r)
		return width
	}
	slices.SortStableFunc(rules, func(a, b *extract.Rule) int { return cmp.Compare(widthOf(b), widthOf(a)) })
	for _, r := range rules {
		node, first, width := gramOf(r)
		run := make([]extract.Term, width)
		for i := range run {
			run[i], run[i].Offset = node, first+i
		}
		covers := func(g *group) bool { return slices.Contains(g.terms, run[0]) && slices.Contains(g.terms, run[width-1]) }
		if i := slices.IndexFunc(groups, covers); i >= 0 {
			run = groups[i].terms
		}
		groups = addToGroup(groups, run, r)
	}
	return groups
}
