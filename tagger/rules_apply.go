package tagger

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
)

// A boundRule is a rule, and the stage in whose layer its spans go.
type boundRule struct {
	Rule
	stage *stage
}

// bindRules gives each of the user's rules to the first stage that has its
// type, or else to the first of t's layers that marks spans.
func (t *Tagger) bindRules(rules []Rule) error {
	takesRules := func(s *stage) bool { return s.spans != nil && s.spans.outside != crf.None && !s.Attributes }
	fallback := slices.IndexFunc(t.stages, func(s *stage) bool { return takesRules(s) && slices.Contains(t.layers, s.Layers[0]) })
	for _, rule := range rules {
		if err := rule.check(); err != nil {
			return err
		}
		if fallback < 0 {
			return fmt.Errorf("the rule for %s needs a layer that marks entities, and %s has none", rule.typ, strings.Join(t.layers, ", "))
		}
		owner := slices.IndexFunc(t.stages, func(s *stage) bool { return takesRules(s) && slices.Contains(s.types(), rule.typ) })
		if owner < 0 {
			owner = fallback
		}
		t.rules = append(t.rules, boundRule{rule, t.stages[owner]})
	}
	return nil
}

// A ruleMatch is a span that a rule has settled.
type ruleMatch struct {
	corpus.Span
	stage *stage
}

// applyRules finds the window's matches, in order and without overlaps. The
// user's rules come before the models' own, and then the longer match wins.
func (s *session) applyRules() {
	s.matches = s.matches[:0]
	var builtIn []boundRule
	for _, stage := range s.stages {
		for _, rule := range stage.rules {
			builtIn = append(builtIn, boundRule{rule, stage})
		}
	}
	if len(s.rules)+len(builtIn) == 0 {
		return
	}
	taken := make([]bool, s.len())
	for _, rules := range [][]boundRule{s.rules, builtIn} {
		for _, m := range s.longestFirst(rules) {
			if !slices.Contains(taken[m.Start:m.End], true) {
				s.addMatch(m, taken)
			}
		}
	}
	slices.SortFunc(s.matches, func(a, b ruleMatch) int { return a.Start - b.Start })
}

func (s *session) longestFirst(rules []boundRule) (found []ruleMatch) {
	for _, rule := range rules {
		for start, end := range rule.find(&s.tokenWindow) {
			found = append(found, ruleMatch{corpus.Span{Type: rule.typ, Start: start, End: end}, rule.stage})
		}
	}
	slices.SortStableFunc(found, func(a, b ruleMatch) int { return (b.End - b.Start) - (a.End - a.Start) })
	return found
}

// addMatch adds a match, as one span in each sentence that it reaches.
func (s *session) addMatch(m ruleMatch, taken []bool) {
	for t := m.Start; t < m.End; t++ {
		taken[t] = true
	}
	for part := m; part.Start < m.End; part.Start = part.End {
		part.End = min(m.End, s.ends[sort.SearchInts(s.ends, part.Start+1)])
		s.matches = append(s.matches, part)
	}
}

// addRuleSpans puts among a stage's spans those of its rules.
func (state *stageState) addRuleSpans(matches []ruleMatch, stage *stage, withConfidence bool) {
	own := len(state.spans)
	for _, m := range matches {
		if m.stage != stage {
			continue
		}
		span := scoredSpan{Span: m.Span}
		if withConfidence {
			span.confidence = 1
		}
		state.spans = append(state.spans, span)
	}
	if len(state.spans) > own {
		slices.SortFunc(state.spans, func(a, b scoredSpan) int { return a.Start - b.Start })
	}
}

// constrain makes stage i label a sentence around what the rules have settled,
// and around the spans of the layer that it avoids.
func (s *session) constrain(i int, lattice *crf.Lattice, start, end int) {
	stage := s.stages[i]
	exclude := func(span corpus.Span) {
		for t := span.Start; t < span.End; t++ {
			lattice.Allow(t-start, stage.spans.outside)
		}
	}
	if stage.spans == nil || stage.spans.outside == crf.None {
		return
	}
	for _, m := range within(s.matches, start, end) {
		if stage.mustNotOverlap(m.stage) {
			exclude(m.Span)
		}
	}
	if avoided, _ := s.findLayer(stage.Avoids); 0 <= avoided && avoided < i {
		for _, span := range within(s.states[s.stages[avoided]].spans, start, end) {
			exclude(span.Span)
		}
	}
}

// ruleSpans returns the spans that rules give a stage in a sentence, counted from its start.
func (s *session) ruleSpans(stage *stage, start, end int) (spans []corpus.Span) {
	for _, m := range within(s.matches, start, end) {
		if m.stage == stage {
			spans = append(spans, corpus.Span{Type: m.Type, Start: m.Start - start, End: m.End - start})
		}
	}
	return spans
}
