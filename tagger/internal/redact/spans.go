package redact

import (
	"cmp"
	"slices"
	"sort"
)

func byStart(a, b Span) int { return a.Start - b.Start }

// merge puts spans in order, and makes one of those that overlap. It gets the
// type of the longest, or of a rule or a pattern that covers most of it.
func merge(spans []Span) []Span {
	weight := func(s Span) int {
		if s.Origin <= byPattern {
			return 2 * (s.End - s.Start)
		}
		return s.End - s.Start
	}
	slices.SortStableFunc(spans, byStart)
	merged := spans[:0]
	var best Span
	for _, s := range spans {
		if len(merged) == 0 || merged[len(merged)-1].End <= s.Start {
			merged, best = append(merged, s), s
			continue
		}
		if cmp.Or(weight(best)-weight(s), int(s.Origin)-int(best.Origin)) < 0 {
			best = s
		}
		last := &merged[len(merged)-1]
		last.End, last.Type, last.Origin = max(last.End, s.End), best.Type, best.Origin
	}
	return merged
}

// overlapping returns the index of the first of some merged spans that overlaps s, or -1.
func overlapping(merged []Span, s Span) int {
	i := sort.Search(len(merged), func(i int) bool { return merged[i].End > s.Start })
	if i == len(merged) || merged[i].Start >= s.End {
		return -1
	}
	return i
}

// settle leaves a passage with merged spans, without what is to be kept.
func (e *Engine) settle(p *passage) {
	p.spans = slices.DeleteFunc(p.spans, func(s Span) bool { return !e.Hides[s.Type] })
	if len(p.spans) == 0 {
		return
	}
	var kept []Span
	for m := range e.kept.in(p.text) {
		kept = append(kept, Span{Start: m.start, End: m.end})
	}
	for start, end := range e.labelsIn(p.text) {
		kept = append(kept, Span{Start: start, End: end})
	}
	kept = merge(kept)
	p.spans = merge(slices.DeleteFunc(p.spans, func(s Span) bool {
		if s.Type == company && len(e.keptKeys) > 0 && e.keptKeys[companyKey(p.text[s.Start:s.End])] {
			return true
		}
		s.Start, s.End = trimRange(p.text, s.Start, s.End, " .,/+@()[]$%")
		i := overlapping(kept, s)
		return i >= 0 && kept[i].Start <= s.Start && s.End <= kept[i].End
	}))
}
