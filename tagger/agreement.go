package tagger

import (
	"math"
	"slices"

	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/vec"
)

// A poll finds the type that the mentions of each name in a window favour on
// the whole. Each mention has one vote, which it shares among the types by
// their probabilities, given its edges and the labels around it.
type poll struct {
	names    map[uint64]int // by the hash of a name's words: its row of votes
	votes    []float32      // [name·types + type]
	mentions []mention
	scores   []float32 // by type
}

type mention struct{ name, typ, start, end int }

// A leaning is a bias on the label of one token of the window.
type leaning struct {
	token, label int
	bias         float32
}

func (p *poll) reset() {
	if p.names == nil {
		p.names = map[uint64]int{}
	}
	clear(p.names)
	p.votes, p.mentions = p.votes[:0], p.mentions[:0]
}

// add counts a mention. The lattice has its sentence, which starts at offset
// in the window and has this path.
func (p *poll) add(w *window, s *stage, lattice *crf.Lattice, path []int, offset int, span scoredSpan) {
	var key uint64
	for _, word := range w.words.IDs[span.Start:span.End] {
		key = key*0x9e3779b97f4a7c15 + w.words.Keys[word]
	}
	types := len(s.spans.types)
	name, known := p.names[key]
	if !known {
		name = len(p.names)
		p.names[key] = name
		p.votes = append(p.votes, make([]float32, types)...)
	}
	start, end := span.Start-offset, span.End-offset
	p.mentions = append(p.mentions, mention{name, s.spans.labels[path[start]].typ, span.Start, span.End})
	p.scores = vec.Resize(p.scores, types)
	for typ := range types {
		p.scores[typ] = s.scoreAs(typ, lattice, path, start, end)
	}
	best, total := slices.Max(p.scores), float32(0)
	for typ, score := range p.scores {
		p.scores[typ] = float32(math.Exp(float64(score - best)))
		total += p.scores[typ]
	}
	for typ, odds := range p.scores {
		p.votes[name*types+typ] += odds / total
	}
}

// scoreAs returns what a span of a path would add to its score, if it had another type.
func (s *stage) scoreAs(typ int, lattice *crf.Lattice, path []int, start, end int) (score float32) {
	emissions, stride := lattice.Scores()
	previous := crf.None
	if start > 0 {
		previous = path[start-1]
	}
	for t := start; t < end; t++ {
		y := s.spans.labels[path[t]].retyped[typ]
		if y == crf.None {
			return -math.MaxFloat32
		}
		score += emissions[t*stride+y] + s.model.Transition(previous, y)
		previous = y
	}
	if end < len(path) {
		score += s.model.Transition(previous, path[end])
	}
	return score
}

// appendLeanings appends, for each mention that was outvoted, what adds the
// agreement to the score of its taking the winning type.
func (p *poll) appendLeanings(dst []leaning, s *stage, path []int) []leaning {
	types := len(s.spans.types)
	for _, m := range p.mentions {
		votes := p.votes[m.name*types:][:types]
		winner := slices.Index(votes, slices.Max(votes))
		for t := m.start; t < m.end && winner != m.typ; t++ {
			if y := s.spans.labels[path[t]].retyped[winner]; y != crf.None {
				dst = append(dst, leaning{t, y, s.agreement() / float32(m.end-m.start)})
			}
		}
	}
	return dst
}

// reconsider labels again the sentences that have leanings.
func (s *session) reconsider(i int, r *run, withConfidence bool) error {
	if len(r.leanings) == 0 {
		return nil
	}
	r.spans, r.spare = r.spare[:0], r.spans
	for start, end := range extract.Sentences(s.ends) {
		if len(within(r.leanings, start, end)) == 0 {
			r.spans = append(r.spans, within(r.spare, start, end)...)
		} else if err := s.labelSentence(i, r, start, end, withConfidence); err != nil {
			return err
		}
	}
	return nil
}
