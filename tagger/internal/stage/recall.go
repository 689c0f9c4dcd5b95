package stage

import (
	"slices"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/tagger/internal/doc"
)

// Recall asks for more spans than the best path has. A word is also in one if its
// marginal probability of being in a wanted type is above the threshold. The
// labels stay those of the best path.
type Recall struct {
	Wants     func(typ string) bool
	Threshold float64
	// Layer, if set, is the only one in which further words are looked for.
	Layer string
}

// widen returns the wanted spans of a sentence, given those of its best path. A
// further word joins a span of its type that it touches.
func (r *Recall) widen(best []doc.Span, s *Stage, labels *SpanLabels, lattice *crf.Lattice) (spans []doc.Span) {
	best = slices.DeleteFunc(best, func(span doc.Span) bool { return !r.Wants(span.Type) })
	if r.Layer != "" && !s.GivesAny(r.Layer) {
		return best
	}
	wasBest := false
	for t := 0; t < lattice.Len(); t++ {
		var next doc.Span
		isBest := len(best) > 0 && best[0].Start == t
		if isBest {
			next, best = best[0], best[1:]
			t = next.End - 1
		} else if typ, p := r.likeliestType(labels, lattice, t); p > r.Threshold {
			next = doc.Span{Span: corpus.Span{Type: typ, Start: t, End: t + 1}, Confidence: p}
		} else {
			continue
		}
		last := len(spans) - 1
		if last >= 0 && spans[last].End == next.Start && spans[last].Type == next.Type && (!isBest || !wasBest) {
			spans[last].End, spans[last].Confidence = next.End, max(spans[last].Confidence, next.Confidence)
		} else {
			spans = append(spans, next)
		}
		wasBest = isBest
	}
	return spans
}

// likeliestType returns one of the wanted types, and the probability that a token is in any of them.
func (r *Recall) likeliestType(labels *SpanLabels, lattice *crf.Lattice, t int) (likeliest string, total float64) {
	if labels.Outside != crf.None && 1-lattice.Marginal(t, labels.Outside) <= r.Threshold {
		return "", 0
	}
	most := 0.0
	for typ, name := range labels.Types {
		if !r.Wants(name) {
			continue
		}
		p := 0.0
		for y, label := range labels.Roles {
			if label.Type == typ {
				p += lattice.Marginal(t, y)
			}
		}
		if p > most {
			likeliest, most = name, p
		}
		total += p
	}
	return likeliest, min(total, 1)
}
