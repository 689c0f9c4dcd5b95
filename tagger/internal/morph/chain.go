package morph

import (
	"cmp"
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
	// after has, by bundle and next part of speech, the transitions to that one's bundles, once Best has needed them.
	after      [][]float32
	remembered int // floats
}

const maxRemembered = 1 << 21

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

// scoreAfter sets the row to the score of each feature in word t, after a candidate of the word before.
func (c *Chain) scoreAfter(t, slot int) {
	s, previous := c.set, &c.words[t-1]
	c.pairScores(c.row, previous.bundles[slot])
	agreement := s.weights[s.agreementAt(previous.tag, c.words[t].tag):]
	for _, f := range s.bundles[previous.bundles[slot]].features {
		c.row[f] += agreement[f]
	}
}

// transitions returns the score of each bundle that word t's part of speech has, after a candidate of the word before.
func (c *Chain) transitions(t, slot int) []float32 {
	s, tag := c.set, c.words[t].tag
	if c.after == nil || c.remembered > maxRemembered {
		c.after, c.remembered = make([][]float32, len(s.bundles)*len(s.tags)), 0
	}
	scores := &c.after[int(c.words[t-1].bundles[slot])*len(s.tags)+tag]
	if *scores == nil {
		c.scoreAfter(t, slot)
		bundles := s.bundles[s.tags[tag].start:s.tags[tag].end]
		*scores = make([]float32, len(bundles))
		for i := range bundles {
			(*scores)[i] = bundles[i].sum(c.row)
		}
		c.remembered += len(bundles)
	}
	return *scores
}

// hasChoice reports whether the transitions to word t can sway anything.
func (c *Chain) hasChoice(t int) bool { return t > 0 && c.words[t-1].n*c.words[t].n > 1 }

// Best sets the path to that of the lattice, by Viterbi over the few candidates alone.
func (c *Chain) Best(path []int) {
	var best [maxCandidates]float32 // of a path to each slot, less that to the first
	for t := range c.words {
		w := &c.words[t]
		var arriving [maxCandidates]float32
		if c.hasChoice(t) {
			start := int32(c.set.tags[w.tag].start)
			for slot, before := range best[:c.words[t-1].n] {
				transitions := c.transitions(t, slot)
				for next, bundle := range w.bundles[:w.n] {
					if score := before + transitions[bundle-start]; slot == 0 || score > arriving[next] {
						arriving[next], w.back[next] = score, uint8(slot)
					}
				}
			}
		} else if t > 0 && w.n == 0 {
			w.back[0] = uint8(bestSlot(best, c.words[t-1].n))
		}
		for slot, score := range w.scores[:w.n] {
			best[slot] = arriving[slot] + score - arriving[0] - w.scores[0]
		}
	}
	slot := 0
	for t := len(c.words) - 1; t >= 0; t-- {
		if t == len(c.words)-1 {
			slot = bestSlot(best, c.words[t].n)
		}
		path[t] = slot
		slot = int(c.words[t].back[path[t]])
	}
}

// bestSlot returns the first of n slots with the highest score, or 0 if there are none.
func bestSlot(scores [maxCandidates]float32, n int) int {
	return slices.MaxFunc(allSlots[:max(n, 1)], func(a, b int) int { return cmp.Compare(scores[a], scores[b]) })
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
		for slot := 0; c.hasChoice(t) && slot < c.words[t-1].n; slot++ {
			c.scoreAfter(t, slot) // and not from memory, as training changes the weights
			for next, bundle := range w.bundles[:w.n] {
				pairs[(t*maxCandidates+slot)*pairStride+next] = c.set.bundles[bundle].sum(c.row)
			}
		}
	}
	return c.lattice
}
