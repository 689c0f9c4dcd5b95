package stage

import (
	"slices"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/tagger/internal/doc"
)

// SpanLabels says, by number, what each of a model's labels does to a span.
type SpanLabels struct {
	Types   []string
	Roles   []Role // by label
	Outside int    // the label O, or crf.None
	// marksEnds says that the labels show where each span ends, so that only one run of them makes it.
	marksEnds bool
}

// A Role is what one label does to a span.
type Role struct {
	Type      int   // its index in Types, or NoType
	staysOpen bool  // the next label may continue its span
	continues bool  // it may continue the span of the label before
	Retyped   []int // by type: the label that does the same for it, or crf.None
}

// NoType is the type of a label that is in no span.
const NoType = -1

// newSpanLabels returns nil if the labels mark no spans.
func newSpanLabels(set *LabelSet) *SpanLabels {
	if set.scheme == corpus.None {
		return nil
	}
	s := &SpanLabels{Outside: crf.None, marksEnds: set.InnerScheme == corpus.BIOES}
	for y, name := range set.Inner {
		label := Role{Type: NoType}
		if typ, inSpan := set.spanType(y); inSpan {
			whole := corpus.IOB2.Encode([]corpus.Span{{Type: typ, End: 2}}, 2)
			if !slices.Contains(s.Types, typ) {
				s.Types = append(s.Types, typ)
			}
			label = Role{
				Type:      slices.Index(s.Types, typ),
				staysOpen: corpus.Continues(name, whole[1]),
				continues: corpus.Continues(whole[0], name),
			}
		} else if s.Outside == crf.None {
			s.Outside = y
		}
		s.Roles = append(s.Roles, label)
	}
	for y, label := range s.Roles {
		s.Roles[y].Retyped = slices.Repeat([]int{crf.None}, len(s.Types))
		for twin, other := range s.Roles {
			if other.Type != NoType && other.staysOpen == label.staysOpen && other.continues == label.continues {
				s.Roles[y].Retyped[other.Type] = twin
			}
		}
	}
	return s
}

// joins reports whether y continues the span of previous. Either may be [crf.None].
func (s *SpanLabels) joins(previous, y int) bool {
	if previous == crf.None || y == crf.None {
		return false
	}
	a, b := s.Roles[previous], s.Roles[y]
	return a.staysOpen && b.continues && a.Type == b.Type
}

// confidence returns the probability of exactly this span, with this type.
func (s *SpanLabels) confidence(lattice *crf.Lattice, span corpus.Span) float64 {
	typ := slices.Index(s.Types, span.Type)
	if typ < 0 {
		return 0
	}
	return lattice.Probability(span.Start, span.End, func(t, previous, y int) bool {
		switch t {
		case span.Start:
			return s.Roles[y].Type == typ && !s.joins(previous, y)
		case span.End:
			return !s.joins(previous, y)
		}
		return s.joins(previous, y)
	})
}

// appendMarked appends the spans of a path through a lattice.
func (s *SpanLabels) appendMarked(dst []doc.Span, lattice *crf.Lattice, path []int, withConfidence bool) []doc.Span {
	for t := 0; t < len(path); t++ {
		typ := s.Roles[path[t]].Type
		if typ == NoType {
			continue
		}
		span := doc.Span{Span: corpus.Span{Type: s.Types[typ], Start: t}}
		for t+1 < len(path) && s.joins(path[t], path[t+1]) {
			t++
		}
		span.End = t + 1
		if withConfidence && s.marksEnds {
			span.Confidence = lattice.SpanProbability(span.Start, path[span.Start:span.End])
		} else if withConfidence {
			span.Confidence = s.confidence(lattice, span.Span)
		}
		dst = append(dst, span)
	}
	return dst
}
