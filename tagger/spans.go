package tagger

import (
	"slices"
	"sort"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
)

// spanLabels says, by number, what each of a model's labels does to a span.
type spanLabels struct {
	types   []string
	labels  []spanLabel
	outside int // the label O, or crf.None
	// marksEnds says that the labels show where each span ends, so that only one run of them makes it.
	marksEnds bool
}

type spanLabel struct {
	typ       int   // its index in types, or noType
	staysOpen bool  // the next label may continue its span
	continues bool  // it may continue the span of the label before
	retyped   []int // by type: the label that does the same for it, or crf.None
}

const noType = -1

// newSpanLabels returns nil if the labels mark no spans.
func newSpanLabels(set *labelSet) *spanLabels {
	if set.scheme == corpus.None {
		return nil
	}
	s := &spanLabels{outside: crf.None, marksEnds: set.innerScheme == corpus.BIOES}
	for y, name := range set.inner {
		label := spanLabel{typ: noType}
		if typ, inSpan := set.spanType(y); inSpan {
			whole := corpus.IOB2.Encode([]corpus.Span{{Type: typ, End: 2}}, 2)
			if !slices.Contains(s.types, typ) {
				s.types = append(s.types, typ)
			}
			label = spanLabel{
				typ:       slices.Index(s.types, typ),
				staysOpen: corpus.Continues(name, whole[1]),
				continues: corpus.Continues(whole[0], name),
			}
		} else if s.outside == crf.None {
			s.outside = y
		}
		s.labels = append(s.labels, label)
	}
	for y, label := range s.labels {
		s.labels[y].retyped = slices.Repeat([]int{crf.None}, len(s.types))
		for twin, other := range s.labels {
			if other.typ != noType && other.staysOpen == label.staysOpen && other.continues == label.continues {
				s.labels[y].retyped[other.typ] = twin
			}
		}
	}
	return s
}

// joins reports whether y continues the span of previous. Either may be [crf.None].
func (s *spanLabels) joins(previous, y int) bool {
	if previous == crf.None || y == crf.None {
		return false
	}
	a, b := s.labels[previous], s.labels[y]
	return a.staysOpen && b.continues && a.typ == b.typ
}

// confidence returns the probability of exactly this span, with this type.
func (s *spanLabels) confidence(lattice *crf.Lattice, span corpus.Span) float64 {
	typ := slices.Index(s.types, span.Type)
	if typ < 0 {
		return 0
	}
	return lattice.Probability(span.Start, span.End, func(t, previous, y int) bool {
		switch t {
		case span.Start:
			return s.labels[y].typ == typ && !s.joins(previous, y)
		case span.End:
			return !s.joins(previous, y)
		}
		return s.joins(previous, y)
	})
}

// A scoredSpan counts the tokens of its window.
type scoredSpan struct {
	corpus.Span
	confidence float64
}

// addSpans lists the spans of the sentence that is in the lattice, from start to end.
func (state *stageState) addSpans(labels *spanLabels, start, end int, withConfidence bool) {
	path := state.path[start:end]
	for t := 0; t < len(path); t++ {
		typ := labels.labels[path[t]].typ
		if typ == noType {
			continue
		}
		span := corpus.Span{Type: labels.types[typ], Start: t}
		for t+1 < len(path) && labels.joins(path[t], path[t+1]) {
			t++
		}
		span.End = t + 1
		found := scoredSpan{Span: corpus.Span{Type: span.Type, Start: start + span.Start, End: start + span.End}}
		if withConfidence && labels.marksEnds {
			found.confidence = state.lattice.SpanProbability(span.Start, path[span.Start:span.End])
		} else if withConfidence {
			found.confidence = labels.confidence(state.lattice, span)
		}
		state.spans = append(state.spans, found)
	}
}

// within returns those of some spans, which are in order, that start in a range of tokens.
func within[T interface{ first() int }](spans []T, start, end int) []T {
	place := func(token int) int {
		return sort.Search(len(spans), func(i int) bool { return spans[i].first() >= token })
	}
	return spans[place(start):place(end)]
}

func (s scoredSpan) first() int { return s.Start }
func (m ruleMatch) first() int  { return m.Start }
func (b tokenBias) first() int  { return b.token }
