package tagger

import (
	"math"
	"slices"

	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/vec"
)

// A typeVotes finds the type that the mentions of each name in a window favour on
// the whole. Each mention has one vote, which it shares among the types by
// their probabilities, given its edges and the labels around it.
type typeVotes struct {
	names    map[uint64]int // by the hash of a name's words: its row of votes
	votes    []float32      // [name·types + type]
	mentions []mention
	scores   []float32 // by type
}

type mention struct{ name, typ, start, end int }

// A tokenBias is a bias on the label of one token of the window.
type tokenBias struct {
	token, label int
	bias         float32
}

func (v *typeVotes) reset() {
	if v.names == nil {
		v.names = map[uint64]int{}
	}
	clear(v.names)
	v.votes, v.mentions = v.votes[:0], v.mentions[:0]
}

// add counts a mention. The lattice has its sentence, which starts at offset
// in the window and has this path.
func (v *typeVotes) add(w *tokenWindow, s *stage, lattice *crf.Lattice, path []int, offset int, span scoredSpan) {
	var key uint64
	for _, word := range w.words.IDs[span.Start:span.End] {
		key = key*0x9e3779b97f4a7c15 + w.words.Keys[word]
	}
	types := len(s.spans.types)
	name, known := v.names[key]
	if !known {
		name = len(v.names)
		v.names[key] = name
		v.votes = append(v.votes, make([]float32, types)...)
	}
	start, end := span.Start-offset, span.End-offset
	v.mentions = append(v.mentions, mention{name, s.spans.labels[path[start]].typ, span.Start, span.End})
	v.scores = vec.Resize(v.scores, types)
	for typ := range types {
		v.scores[typ] = s.scoreAs(typ, lattice, path, start, end)
	}
	best, total := slices.Max(v.scores), float32(0)
	for typ, score := range v.scores {
		v.scores[typ] = float32(math.Exp(float64(score - best)))
		total += v.scores[typ]
	}
	for typ, odds := range v.scores {
		v.votes[name*types+typ] += odds / total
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

// appendBiases appends, for each mention that was outvoted, what adds the
// agreement to the score of its taking the winning type.
func (v *typeVotes) appendBiases(dst []tokenBias, s *stage, path []int) []tokenBias {
	types := len(s.spans.types)
	for _, m := range v.mentions {
		votes := v.votes[m.name*types:][:types]
		winner := slices.Index(votes, slices.Max(votes))
		for t := m.start; t < m.end && winner != m.typ; t++ {
			if y := s.spans.labels[path[t]].retyped[winner]; y != crf.None {
				dst = append(dst, tokenBias{t, y, s.agreement() / float32(m.end-m.start)})
			}
		}
	}
	return dst
}

// relabel labels again the sentences in which a mention was outvoted.
func (s *session) relabel(i int, state *stageState, withConfidence bool) error {
	if len(state.voteBiases) == 0 {
		return nil
	}
	state.spans, state.oldSpans = state.oldSpans[:0], state.spans
	for start, end := range extract.Sentences(s.ends) {
		if len(within(state.voteBiases, start, end)) == 0 {
			state.spans = append(state.spans, within(state.oldSpans, start, end)...)
		} else if err := s.labelSentence(i, state, start, end, withConfidence); err != nil {
			return err
		}
	}
	return nil
}
