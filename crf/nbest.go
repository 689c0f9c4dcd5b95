package crf

import (
	"container/heap"
	"iter"
	"math"
	"slices"
)

// Paths yields every allowed path with its score, best first. It finds each
// only when asked, so stop after as many as are wanted. Time and memory grow
// with the length of the paths that have been yielded.
//
// Viterbi's scores give the best prefix for every suffix. So each path but
// the first is an earlier one up to a detour, read from the end, and the best
// prefix from there. Only the best untaken detour of each path waits in a heap.
func (l *Lattice) Paths() iter.Seq2[[]int, float64] {
	return func(yield func([]int, float64) bool) {
		if l.Len() == 0 {
			yield([]int{}, 0)
			return
		}
		s := pathSearch{chains: &l.chains}
		s.scorePrefixes()
		labels := make([]int, l.Len())
		s.complete(labels, l.Len())
		last := l.Len() - 1
		p := &foundPath{labels: labels, score: s.best[last][labels[last]], free: l.Len()}
		for isPossible(p.score) && yield(slices.Clone(p.labels), p.score) {
			s.queueNext(detour{from: p, step: -1})
			if len(s.waiting) == 0 {
				return
			}
			d := heap.Pop(&s.waiting).(detour)
			s.queueNext(d)
			p = s.take(d)
		}
	}
}

// A foundPath has the best prefix for its suffix, which starts at step free.
type foundPath struct {
	labels []int
	score  float64
	free   int
}

// A detour leaves a path for another label at one of its free steps.
type detour struct {
	from        *foundPath
	step, label int
	gap         float64 // to the score of the path that it leaves
}

// comesAfter orders the detours from one path by gap, and then by place.
func (d detour) comesAfter(other detour) bool {
	if d.gap != other.gap {
		return d.gap > other.gap
	}
	return d.step > other.step || d.step == other.step && d.label > other.label
}

func (d detour) score() float64 { return d.from.score - d.gap }

type pathSearch struct {
	*chains
	best    [][]float64 // [t][y]: the score of the best prefix that has y at t
	waiting detours
}

func (s *pathSearch) scorePrefixes() {
	for t := range s.steps() {
		best := make([]float64, s.labels)
		for y := range best {
			if t > 0 {
				best[y] = math.Inf(-1)
				for i, before := range s.best[t-1] {
					best[y] = max(best[y], before+float64(s.pair(t).Row(i)[y]))
				}
			}
			best[y] += float64(s.nodes.Row(t)[y])
		}
		s.best = append(s.best, best)
	}
}

// through returns the score of the best prefix that has y at t, with the
// transition to the next of the labels.
func (s *pathSearch) through(t, y int, labels []int) float64 {
	if t+1 == len(labels) {
		return s.best[t][y]
	}
	return s.best[t][y] + float64(s.pair(t + 1).Row(y)[labels[t+1]])
}

// complete sets the first n labels to the best prefix for the rest.
func (s *pathSearch) complete(labels []int, n int) {
	for t := n - 1; t >= 0; t-- {
		best := math.Inf(-1)
		for y := range s.labels {
			if score := s.through(t, y, labels); score > best {
				labels[t], best = y, score
			}
		}
	}
}

// queueNext queues the detour that follows previous from the same path, if any does.
func (s *pathSearch) queueNext(previous detour) {
	p := previous.from
	var next detour
	for t, taken := range p.labels[:p.free] {
		best := s.through(t, taken, p.labels)
		for y := range s.labels {
			d := detour{p, t, y, best - s.through(t, y, p.labels)}
			if y != taken && d.comesAfter(previous) && (next.from == nil || next.comesAfter(d)) && isPossible(d.score()) {
				next = d
			}
		}
	}
	if next.from != nil {
		heap.Push(&s.waiting, next)
	}
}

// take returns the best path that makes the detour.
func (s *pathSearch) take(d detour) *foundPath {
	labels := slices.Clone(d.from.labels)
	labels[d.step] = d.label
	s.complete(labels, d.step)
	return &foundPath{labels: labels, score: d.score(), free: d.step}
}

// detours is a heap with the highest score on top.
type detours []detour

func (h detours) Len() int           { return len(h) }
func (h detours) Less(i, j int) bool { return h[i].score() > h[j].score() }
func (h detours) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *detours) Push(d any)        { *h = append(*h, d.(detour)) }

func (h *detours) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
