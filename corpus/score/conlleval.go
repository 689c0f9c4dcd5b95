package score

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/textio"
)

// WriteConlleval writes what conlleval would for the labels given to the
// [Scorer], faults included: it counts document markers as tokens, and joins
// neighbouring spans of one type in BIOES and BILOU. Labels that are no spans
// at all, such as parts of speech, are counted as with its -r.
//
// With [Options.Strict], and after [Align], only the layout is conlleval's.
func (r *Report) WriteConlleval(w io.Writer) error {
	if r == nil || w == nil {
		return errNilArgument
	}
	if r.scorer != nil && !r.scorer.opts.Strict {
		r = r.scorer.conlleval()
	}
	var b bytes.Buffer
	// The arithmetic is conlleval's, so that halves round the same way.
	percent := func(a, b int) float64 { return ratio(100*a, b) }
	scores := func(c Counts) string {
		p, r, f := percent(c.Correct, c.Found), percent(c.Correct, c.Gold), 0.0
		if p+r > 0 {
			f = 2 * p * r / (p + r)
		}
		return fmt.Sprintf("precision: %6.2f%%; recall: %6.2f%%; FB1: %6.2f", p, r, f)
	}
	tokens := r.Tokens + r.markers
	fmt.Fprintf(&b, "processed %d tokens with %d phrases; found: %d phrases; correct: %d.\n", tokens, r.Gold, r.Found, r.Correct)
	if tokens > 0 {
		fmt.Fprintf(&b, "accuracy: %6.2f%%; %s\n", percent(r.right+r.markers, tokens), scores(r.Counts))
	}
	for _, label := range r.labels() {
		name := textio.Printable(label)
		padding := strings.Repeat(" ", max(0, 17-len(name))) // in bytes, not characters
		fmt.Fprintf(&b, "%s%s: %s  %d\n", padding, name, scores(r.Labels[label]), r.Labels[label].Found)
	}
	_, err := w.Write(b.Bytes())
	return err
}

// conlleval returns a report with conlleval's counts.
func (s *Scorer) conlleval() *Report {
	raw := s.isRaw()
	tag := func(label string) (tag chunkTag) {
		if raw && label != "O" {
			return chunkTag{"B", label}
		}
		tag.prefix, tag.typ, _ = strings.Cut(label, "-")
		return tag
	}
	r := newReport(rule{})
	r.markers = s.markers
	chunks := chunkCounter{report: r, gold: outside, found: outside}
	for i, gold := range s.gold {
		for t, found := range s.predicted[i] {
			if s.isBoundary(i, t) {
				chunks.next(outside, outside)
				continue
			}
			chunks.next(tag(gold[t]), tag(found))
			r.pairs[labelPair{gold[t], found}]++
			r.Tokens++
		}
		chunks.next(outside, outside)
	}
	if chunks.agreeing {
		r.count(chunks.gold.typ, 0, 0, 1)
	}
	r.finish()
	return r
}

// isBoundary reports whether conlleval takes word t of sentence i for the end of a sentence.
func (s *Scorer) isBoundary(i, t int) bool { return s.words[i] != nil && s.words[i][t] == "-X-" }

// isRaw reports whether conlleval needs -r: no gold label names a type of span,
// and most are not even a bare prefix or O.
func (s *Scorer) isRaw() bool {
	lead := 0 // of other labels over those
	for i, labels := range s.gold {
		for t, label := range labels {
			switch prefix, typ := corpus.SplitLabel(label); {
			case typ != "":
				return false
			case s.isBoundary(i, t):
			case prefix == 0:
				lead++
			default:
				lead--
			}
		}
	}
	return lead > 0
}

// A chunkTag is a label split at its first hyphen, whatever stands before it.
type chunkTag struct{ prefix, typ string }

var outside = chunkTag{prefix: "O"}

func (c chunkTag) isInChunk() bool { return c.prefix != "O" && c.prefix != "." }
func (c chunkTag) isBracket() bool { return c.prefix == "[" || c.prefix == "]" }

func endsChunk(prev, next chunkTag) bool {
	switch prev.prefix + "-" + next.prefix {
	case "B-B", "B-O", "I-B", "I-O", "E-E", "E-I", "E-O":
		return true
	}
	return prev.isInChunk() && prev.typ != next.typ || prev.isBracket()
}

func startsChunk(prev, next chunkTag) bool {
	switch prev.prefix + "-" + next.prefix {
	case "B-B", "I-B", "O-B", "O-I", "E-E", "E-I", "O-E":
		return true
	}
	return next.isInChunk() && prev.typ != next.typ || next.isBracket()
}

// A chunkCounter follows both columns word by word. It makes no spans, because
// by conlleval's rules a chunk can start and never end.
type chunkCounter struct {
	report      *Report
	gold, found chunkTag // of the previous word
	agreeing    bool     // both are in chunks that started together
}

func (c *chunkCounter) next(gold, found chunkTag) {
	goldEnds, foundEnds := endsChunk(c.gold, gold), endsChunk(c.found, found)
	if c.agreeing && goldEnds && foundEnds {
		c.report.count(c.gold.typ, 0, 0, 1)
	}
	if goldEnds || foundEnds || gold.typ != found.typ {
		c.agreeing = false
	}
	goldStarts, foundStarts := startsChunk(c.gold, gold), startsChunk(c.found, found)
	if goldStarts {
		c.report.count(gold.typ, 1, 0, 0)
	}
	if foundStarts {
		c.report.count(found.typ, 0, 1, 0)
	}
	if goldStarts && foundStarts && gold.typ == found.typ {
		c.agreeing = true
	}
	c.gold, c.found = gold, found
}
