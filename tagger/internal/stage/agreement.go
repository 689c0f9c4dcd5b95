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
	numbers  map[uint64]int // of names, by the hash of their words
	names    []name
	votes    []float32 // [name·types + type]
	mentions []mention
	longest  []uint8   // by word: the most words in a name that starts with it
	scores   []float32 // by type
}

type name struct {
	first int // of its mentions
	// sureness is the sum of the probabilities that its mentions are names at all, given the labels around them.
	sureness float32
}

type mention struct{ name, typ, start, end int }

func extendKey(key, word uint64) uint64 { return key*0x9e3779b97f4a7c15 + word }

func (w *crfWorker) mentionsVote() bool { return w.agreement > 0 || w.repeats > 0 }

// A tokenBias is a bias on the label of one token of the window.
type tokenBias struct {
	token, label int
	bias         float32
}

func (b tokenBias) First() int { return b.token }

func (v *typeVotes) reset() {
	if v.numbers == nil {
		v.numbers = map[uint64]int{}
	}
	clear(v.numbers)
	v.names, v.votes, v.mentions = v.names[:0], v.votes[:0], v.mentions[:0]
}

// vote counts a mention. The lattice has its sentence, which starts at offset
// in the document and has this path.
func (w *crfWorker) vote(path []int, offset int, span corpus.Span) {
	v, words := &w.votes, &w.doc.Words
	var key uint64
	for _, word := range words.IDs[offset+span.Start : offset+span.End] {
		key = extendKey(key, words.Keys[word])
	}
	types := len(w.labels.Spans.Types)
	number, known := v.numbers[key]
	if !known {
		number = len(v.names)
		v.numbers[key] = number
		v.names = append(v.names, name{first: len(v.mentions)})
		v.votes = append(v.votes, make([]float32, types)...)
	}
	v.mentions = append(v.mentions, mention{number, w.labels.Spans.Roles[path[span.Start]].Type, offset + span.Start, offset + span.End})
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
		v.votes[number*types+typ] += odds / total
	}
	if w.repeats > 0 {
		asNone := float32(math.Exp(float64(w.scoreAs(NoType, path, span.Start, span.End) - best)))
		v.names[number].sureness += total / (total + asNone)
	}
}

// scoreAs returns what a span of a path would add to its score, if it had another type, or none.
func (w *crfWorker) scoreAs(typ int, path []int, start, end int) (score float32) {
	emissions, stride := w.lattice.Scores()
	previous := crf.None
	if start > 0 {
		previous = path[start-1]
	}
	for t := start; t < end; t++ {
		y := w.labels.Spans.Outside
		if typ != NoType {
			y = w.labels.Spans.Roles[path[t]].Retyped[typ]
		}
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

// winner returns the type that a name's mentions favour.
func (v *typeVotes) winner(name int) int {
	types := len(v.votes) / len(v.names)
	votes := v.votes[name*types:][:types]
	return slices.Index(votes, slices.Max(votes))
}

// favour shares a bias among the tokens from start on, for the labels of a mention in another type.
func (w *crfWorker) favour(start int, m mention, typ int, bias float32) {
	for i, label := range w.path[m.start:m.end] {
		if y := w.labels.Spans.Roles[label].Retyped[typ]; y != crf.None {
			w.voteBiases = append(w.voteBiases, tokenBias{start + i, y, bias / float32(m.end-m.start)})
		}
	}
}

// favourWinners adds the agreement to the score of each outvoted mention's taking the winning type.
func (w *crfWorker) favourWinners() {
	for _, m := range w.votes.mentions {
		if winner := w.votes.winner(m.name); winner != m.typ {
			w.favour(m.start, m, winner, w.agreement)
		}
	}
}

// maxRepeatWords bounds the work at each token.
const maxRepeatWords = 8

// favourRepeats adds to the score of finding each name where its words come again in no span.
func (w *crfWorker) favourRepeats() {
	v, words := &w.votes, &w.doc.Words
	v.longest = vec.Resize(v.longest, len(words.Words))
	clear(v.longest)
	for _, m := range v.mentions {
		first := words.IDs[m.start]
		v.longest[first] = max(v.longest[first], uint8(min(m.end-m.start, maxRepeatWords)))
	}
	for start, end := range w.doc.Sentences() {
		for t := start; t < end; t++ {
			var key uint64
			for last := t; last < min(t+int(v.longest[words.IDs[t]]), end) && w.path[last] == w.labels.Spans.Outside; last++ {
				key = extendKey(key, words.Keys[words.IDs[last]])
				if n, ok := v.numbers[key]; ok {
					w.favour(t, v.mentions[v.names[n].first], v.winner(n), w.repeats*min(v.names[n].sureness, 1))
				}
			}
		}
	}
}

// lookAgain labels anew the sentences that disagree with the rest of the document.
func (w *crfWorker) lookAgain() error {
	if len(w.votes.mentions) == 0 {
		return nil
	}
	if w.agreement > 0 {
		w.favourWinners()
	}
	if w.repeats > 0 {
		w.favourRepeats()
		slices.SortStableFunc(w.voteBiases, func(a, b tokenBias) int { return a.token - b.token })
	}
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
