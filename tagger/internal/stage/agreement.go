package stage

import (
	"math"
	"slices"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/vec"
	"github.com/chaintag/chaintag/tagger/internal/doc"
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

func (b tokenBias) First() int { return b.token }

func (v *typeVotes) reset() {
	if v.names == nil {
		v.names = map[uint64]int{}
	}
	clear(v.names)
	v.votes, v.mentions = v.votes[:0], v.mentions[:0]
}

// vote counts a mention. The lattice has its sentence, which starts at offset
// in the document and has this path.
func (w *crfWorker) vote(path []int, offset int, span corpus.Span) {
	v, words := &w.votes, &w.doc.Words
	var key uint64
	for _, word := range words.IDs[offset+span.Start : offset+span.End] {
		key = key*0x9e3779b97f4a7c15 + words.Keys[word]
	}
	types := len(w.labels.Spans.Types)
	name, known := v.names[key]
	if !known {
		name = len(v.names)
		v.names[key] = name
		v.votes = append(v.votes, make([]float32, types)...)
	}
	v.mentions = append(v.mentions, mention{name, w.labels.Spans.Roles[path[span.Start]].Type, offset + span.Start, offset + span.End})
	v.scores = vec.Resize(v.scores, types)
	for typ := range types {
		v.scores[typ] = w.scoreAs(typ, path, span.Start, span.End)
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
func (w *crfWorker) scoreAs(typ int, path []int, start, end int) (score float32) {
	emissions, stride := w.lattice.Scores()
	previous := crf.None
	if start > 0 {
		previous = path[start-1]
	}
	for t := start; t < end; t++ {
		y := w.labels.Spans.Roles[path[t]].Retyped[typ]
		if y == crf.None {
			return -math.MaxFloat32
		}
		score += emissions[t*stride+y] + w.model.Weights.Transition(previous, y)
		previous = y
	}
	if end < len(path) {
		score += w.model.Weights.Transition(previous, path[end])
	}
	return score
}

// biasOutvoted adds the agreement to the score of each outvoted mention's taking the winning type.
func (w *crfWorker) biasOutvoted() {
	v, types := &w.votes, len(w.labels.Spans.Types)
	for _, m := range v.mentions {
		votes := v.votes[m.name*types:][:types]
		winner := slices.Index(votes, slices.Max(votes))
		for t := m.start; t < m.end && winner != m.typ; t++ {
			if y := w.labels.Spans.Roles[w.path[t]].Retyped[winner]; y != crf.None {
				w.voteBiases = append(w.voteBiases, tokenBias{t, y, w.agreement / float32(m.end-m.start)})
			}
		}
	}
}

// relabelOutvoted labels again the sentences in which a mention was outvoted.
func (w *crfWorker) relabelOutvoted() error {
	if len(w.votes.mentions) == 0 {
		return nil
	}
	w.biasOutvoted()
	w.spans, w.oldSpans = w.oldSpans[:0], w.spans
	for start, end := range w.doc.Sentences() {
		if len(doc.Within(w.voteBiases, start, end)) == 0 {
			w.spans = append(w.spans, doc.Within(w.oldSpans, start, end)...)
		} else if err := w.labelSentence(start, end, false); err != nil {
			return err
		}
	}
	return nil
}
