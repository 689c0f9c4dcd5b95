package morph

import (
	"math"
	"slices"

	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/vec"
)

// A word keeps at most so many bundles, and only those within the beam of its best.
const maxCandidates, beam = 8, 4

// A Chain is working memory, with the candidates for the words of one sentence.
type Chain struct {
	set     *Tagset
	words   []shortlist
	lattice *crf.Lattice
	scores  []float32 // of one word's bundles
	row     []float32 // by feature
	// pairScores sets the row as Tagset.sumPairs does.
	pairScores func(row []float32, bundle int32)
	memo       []transition // by a hash of the two bundles; made by Best
}

// A transition is the score of one bundle after another.
type transition struct {
	previous, next int32 // next is stored plus 1, so that the zero value is empty
	score          float32
}

const memoBits = 14

// A shortlist is the candidates of one word, the best first.
type shortlist struct {
	tag, n  int // both are 0 for an unknown part of speech
	bundles [maxCandidates]int32
	scores  [maxCandidates]float32
	back    [maxCandidates]uint8 // in Viterbi: the best slot of the word before
}

// NewChain returns a chain for one goroutine.
func (s *Tagset) NewChain() *Chain {
	return &Chain{
		set:     s,
		lattice: NewLattice(maxCandidates),
		row:     make([]float32, len(s.Features)),
		pairScores: func(row []float32, bundle int32) {
			copy(row, s.pairSums()[int(bundle)*len(row):])
		},
	}
}

// Label returns one of a word's candidates. A word of an unknown part of speech has no features.
func (c *Chain) Label(t, slot int) string {
	if w := &c.words[t]; w.n > 0 {
		return c.set.bundles[w.bundles[slot]].name
	}
	return None
}

// Candidates lists those of each word.
func (c *Chain) Candidates() [][]string {
	candidates := make([][]string, len(c.words))
	for t, w := range c.words {
		for slot := range max(w.n, 1) {
			candidates[t] = append(candidates[t], c.Label(t, slot))
		}
	}
	return candidates
}

// Fill sets the candidates for words with these parts of speech. The scores of
// a word's features start at a multiple of the stride.
func (c *Chain) Fill(upos []string, scores []float32, stride int) {
	c.words = vec.Resize(c.words, len(upos))
	for t, name := range upos {
		c.words[t] = shortlist{}
		if tag, known := c.set.byName[name]; known {
			c.fillShortlist(&c.words[t], tag, scores[t*stride:])
		}
	}
}

func (c *Chain) fillShortlist(w *shortlist, tag int, features []float32) {
	t := &c.set.tags[tag]
	w.tag = tag
	if t.end-t.start == 1 { // a score would sway nothing
		w.bundles[0], w.n = int32(t.start), 1
		return
	}
	has := &c.set.incidence()[tag]
	for i, f := range has.features {
		c.row[i] = features[f]
	}
	c.scores = vec.Resize(c.scores, has.Stride)
	scores := c.scores[:t.end-t.start]
	clear(c.scores)
	copy(scores, c.set.weights[t.start:])
	vec.AddVecMul(c.scores, c.row, has.Matrix)
	best := float32(-math.MaxFloat32)
	for _, score := range scores {
		if score > best {
			best = score
		}
	}
	for i, score := range scores {
		if score >= best-beam {
			w.insert(int32(t.start+i), score)
		}
	}
}

// insert puts a bundle in its place, and drops the worst of too many.
func (w *shortlist) insert(bundle int32, score float32) {
	at := w.n
	for ; at > 0 && w.scores[at-1] < score; at-- {
		if at < maxCandidates {
			w.bundles[at], w.scores[at] = w.bundles[at-1], w.scores[at-1]
		}
	}
	if at < maxCandidates {
		w.bundles[at], w.scores[at] = bundle, score
	}
	w.n = min(w.n+1, maxCandidates)
}

// transitions returns the score of each of word t's candidates after one of the word before.
func (c *Chain) transitions(t, slot int) (scores [maxCandidates]float32) {
	s, previous, w := c.set, &c.words[t-1], &c.words[t]
	if previous.n*w.n <= 1 { // there is no choice for it to sway
		return scores
	}
	c.pairScores(c.row, previous.bundles[slot])
	agreement := s.weights[s.agreementAt(previous.tag, w.tag):]
	for _, f := range s.bundles[previous.bundles[slot]].features {
		c.row[f] += agreement[f]
	}
	for next, bundle := range w.bundles[:w.n] {
		for _, f := range s.bundles[bundle].features {
			scores[next] += c.row[f]
		}
	}
	return scores
}

// transition is like transitions for one candidate, and remembers what it finds.
func (c *Chain) transition(t, slot, next int) float32 {
	previous, bundle := c.words[t-1].bundles[slot], c.words[t].bundles[next]
	known := &c.memo[(uint32(previous)<<16+uint32(bundle))*0x9e3779b1>>(32-memoBits)]
	if known.previous != previous || known.next != bundle+1 {
		*known = transition{previous, bundle + 1, c.transitions(t, slot)[next]}
	}
	return known.score
}

// Best sets the path to that of the lattice, by Viterbi over the few candidates alone.
func (c *Chain) Best(path []int) {
	if c.memo == nil {
		c.memo = make([]transition, 1<<memoBits)
	}
	var best [maxCandidates]float32 // of a path to each slot, less that to the first
	for t := range c.words {
		w, before := &c.words[t], 0
		if t > 0 {
			before = c.words[t-1].n
		}
		var arriving [maxCandidates]float32
		for next := 0; before > 0 && max(before, w.n) > 1 && next < max(w.n, 1); next++ {
			for slot := range before {
				score := best[slot]
				if w.n > 0 {
					score += c.transition(t, slot, next)
				}
				if slot == 0 || score > arriving[next] {
					arriving[next], w.back[next] = score, uint8(slot)
				}
			}
		}
		for slot := range max(w.n, 1) {
			best[slot] = arriving[slot] + w.scores[slot] - arriving[0] - w.scores[0]
		}
	}
	slot := 0
	for t := len(c.words) - 1; t >= 0; t-- {
		if t == len(c.words)-1 {
			slot = slices.Index(best[:], slices.Max(best[:max(c.words[t].n, 1)]))
		}
		path[t] = max(slot, 0) // Index gives -1 if the scores are NaN
		slot = int(c.words[t].back[path[t]])
	}
}

var allSlots = [maxCandidates]int{0, 1, 2, 3, 4, 5, 6, 7}

// Lattice returns a lattice whose labels are the slots of each word's candidates.
func (c *Chain) Lattice() *crf.Lattice {
	c.lattice.Reset(len(c.words))
	scores, stride := c.lattice.Scores()
	pairs, pairStride := c.lattice.PairScores()
	for t := range c.words {
		w := &c.words[t]
		copy(scores[t*stride:], w.scores[:w.n])
		c.lattice.Allow(t, allSlots[:max(w.n, 1)]...)
		for slot := 0; t > 0 && slot < c.words[t-1].n; slot++ {
			transitions := c.transitions(t, slot)
			copy(pairs[(t*maxCandidates+slot)*pairStride:], transitions[:w.n])
		}
	}
	return c.lattice
}
