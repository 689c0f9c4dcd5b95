package stage

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger/internal/doc"
	"github.com/chaintag/chaintag/tagger/internal/patterns"
)

// A Matcher is the first step of a pipeline. It settles the spans that rules find,
// which the models then label around. It has no state, so it is its own worker.
type Matcher struct{ users, builtIn []boundRule }

// A boundRule is a rule, and the stage in whose layer its spans go.
type boundRule struct {
	Rule
	stage *Stage
}

// NewMatcher takes the stages' own patterns, and gives each of the user's rules to the
// first stage that has its type, or else to the first that takes rules in one of the layers.
func NewMatcher(rules []Rule, stages []*Stage, layers []string) (m Matcher, err error) {
	for _, s := range stages {
		for _, typ := range s.Patterns {
			m.builtIn = append(m.builtIn, boundRule{textRule(typ, patterns.OfType(typ)), s})
		}
	}
	fallback := slices.IndexFunc(stages, func(s *Stage) bool { return s.TakesRules && s.GivesAny(layers...) })
	for _, rule := range rules {
		if err := rule.check(); err != nil {
			return m, err
		}
		if fallback < 0 {
			return m, fmt.Errorf("the rule for %s needs a layer that marks entities, and %s has none", rule.typ, strings.Join(layers, ", "))
		}
		owner := slices.IndexFunc(stages, func(s *Stage) bool { return s.TakesRules && slices.Contains(s.Types, rule.typ) })
		if owner < 0 {
			owner = fallback
		}
		m.users = append(m.users, boundRule{rule, stages[owner]})
	}
	return m, nil
}

// Types lists those of the user's rules whose spans go to a stage.
func (m *Matcher) Types(s *Stage) (types []string) {
	for _, rule := range m.users {
		if rule.stage == s {
			types = append(types, rule.typ)
		}
	}
	return types
}

// Run sets the document's matches. The user's rules come before the models' own,
// and then the longer match wins.
func (m *Matcher) Run(d *doc.Doc) {
	if len(m.users)+len(m.builtIn) == 0 {
		return
	}
	taken := make([]bool, d.Len())
	for _, match := range slices.Concat(longestFirst(m.users, d), longestFirst(m.builtIn, d)) {
		if slices.Contains(taken[match.Start:match.End], true) {
			continue
		}
		for t := match.Start; t < match.End; t++ {
			taken[t] = true
		}
		for part := match; part.Start < match.End; part.Start = part.End { // one in each sentence that it reaches
			part.End = min(match.End, d.Ends[d.SentenceOf(part.Start)])
			d.Matches = append(d.Matches, part)
		}
	}
	slices.SortFunc(d.Matches, func(a, b doc.Match) int { return a.Start - b.Start })
}

func longestFirst(rules []boundRule, d *doc.Doc) (found []doc.Match) {
	for _, rule := range rules {
		for start, end := range rule.find(d) {
			span := doc.Span{Span: corpus.Span{Type: rule.typ, Start: start, End: end}}
			found = append(found, doc.Match{Span: span, Layer: rule.stage.Layers[0], Avoids: rule.stage.Avoids})
		}
	}
	slices.SortStableFunc(found, func(a, b doc.Match) int { return (b.End - b.Start) - (a.End - a.Start) })
	return found
}
