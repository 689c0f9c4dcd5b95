package crf

import (
	"container/heap"
	"iter"
	"math"
)

// Paths yields every allowed path with its score, best first. It finds each
// only when asked, so stop after as many as are wanted.
//
// The search is A* from the end of the sequence. Viterbi's scores give the
// best beginning for every ending exactly, so a popped ending is completed at
// once, and the turns that it did not take wait in a heap.
func (l *Lattice) Paths() iter.Seq2[[]int, float64] {
	return func(yield func([]int, float64) bool) {
		if l.Len() == 0 {
			yield([]int{}, 0)
			return
		}
		s := pathSearch{chains: &l.chains}
		s.findBeginnings()
		for e := s.branch(l.Len()-1, nil); ; e = heap.Pop(&s.waiting).(*ending) {
			for e != nil && e.step > 0 {
				e = s.branch(e.step-1, e)
			}
			if e == nil || !yield(e.labels(), e.total) || len(s.waiting) == 0 {
				return
			}
		}
	}
}

// An ending is the labels from one step to the end of the sequence.
type ending struct {
	step, label int
	rest        *ending
	after       float64 // the score of what follows this label
	total       float64 // of the best path that ends so
}

func (e *ending) labels() (path []int) {
	for ; e != nil; e = e.rest {
		path = append(path, e.label)
	}
	return path
}

type pathSearch struct {
	*chains
	best    [][]float64 // [t][y]: the score of the best beginning that has y at t
	waiting endings
}

func (s *pathSearch) findBeginnings() {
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

// branch puts each possible label at step t before rest. It returns the best
// such ending, if there is one, and leaves the others waiting.
func (s *pathSearch) branch(t int, rest *ending) (best *ending) {
	for y, before := range s.best[t] {
		e := &ending{step: t, label: y, rest: rest}
		if rest != nil {
			e.after = float64(s.pair(t + 1).Row(y)[rest.label]) + float64(s.nodes.Row(t + 1)[rest.label]) + rest.after
		}
		if e.total = before + e.after; !isPossible(e.total) {
			continue
		}
		if best == nil || e.total > best.total {
			best, e = e, best
		}
		if e != nil {
			heap.Push(&s.waiting, e)
		}
	}
	return best
}

// endings is a heap with the highest total on top.
type endings []*ending

func (h endings) Len() int           { return len(h) }
func (h endings) Less(i, j int) bool { return h[i].total > h[j].total }
func (h endings) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *endings) Push(e any)        { *h = append(*h, e.(*ending)) }

func (h *endings) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
