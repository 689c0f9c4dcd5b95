package crf

import "github.com/chaintag/chaintag/internal/vec"

// A packing lays out several sequences, longest first, with one row for each
// item: all first items, then all second items, and so on. One step of a
// recurrence on all of them is then a single matrix product. Step t has the
// rows from p[t] to p[t+1].
type packing []int32

// pack returns the packing of sequences with these descending lengths, in the memory of p.
func pack(p packing, lengths ...int) packing {
	p = append(p[:0], 0)
	for t := range lengths[0] {
		for lengths[len(lengths)-1] <= t {
			lengths = lengths[:len(lengths)-1]
		}
		p = append(p, p[t]+int32(len(lengths)))
	}
	return p
}

func (p packing) steps() int { return len(p) - 1 }
func (p packing) rows() int  { return int(p[len(p)-1]) }

// row returns the row of item t of sequence s.
func (p packing) row(s, t int) int { return int(p[t]) + s }

// count returns how many sequences reach step t.
func (p packing) count(t int) int {
	if t >= p.steps() {
		return 0
	}
	return int(p[t+1] - p[t])
}

// length returns the number of items of sequence s.
func (p packing) length(s int) (n int) {
	for p.count(n) > s {
		n++
	}
	return n
}

// at returns the rows of m for the first n sequences at step t.
func (p packing) at(m vec.Matrix, t, n int) vec.Matrix { return m.Slice(int(p[t]), int(p[t])+n) }

// chains is the scores of some packed sequences: all that inference needs.
type chains struct {
	*transitions
	packing
	nodes vec.Matrix // [row][label]
	pairs vec.Matrix // [context][previous·stride + label], transitions included; no rows if only those count
	// A context is a row of pairs, which items with equal attributes of pairs
	// can share. contexts has that of each item; if it is nil, each has its own.
	contexts []int32

	candidates []int // scratch memory for Viterbi
}

// pairScores returns the scores of moving into the item in the given row.
func (c *chains) pairScores(row int) []float32 {
	if c.pairs.Rows == 0 {
		return c.scores.Data
	}
	return c.pairs.Row(c.context(row))
}

func (c *chains) context(row int) int {
	if c.contexts == nil {
		return row
	}
	return int(c.contexts[row])
}

// pair is pairScores as a matrix.
func (c *chains) pair(row int) vec.Matrix { return c.square(c.pairScores(row)) }

// reset sets the scores to those of items without attributes, with so many rows of pairs.
func (c *chains) reset(contexts int) {
	c.nodes.Resize(c.rows(), c.labels)
	clear(c.nodes.Data)
	t := c.steps() - 1 // the last step of sequence s
	for s := range c.count(0) {
		for c.count(t) <= s {
			t--
		}
		copy(c.nodes.Row(c.row(s, t)), c.last)
	}
	for s := range c.count(0) {
		vec.Axpy(c.nodes.Row(s), 1, c.first)
	}
	c.resetPairs(contexts)
}

func (c *chains) resetPairs(contexts int) {
	c.pairs.Resize(contexts, len(c.scores.Data))
	for context := range contexts {
		copy(c.pairs.Row(context), c.scores.Data)
	}
}

// viterbi fills path with the best labels of the only sequence, using best
// as working memory. It reports whether any path is possible.
func (c *chains) viterbi(path []int, best *vec.Matrix) bool {
	if len(path) == 0 {
		return true
	}
	best.Resize(len(path), c.labels)
	copy(best.Data, c.nodes.Data)
	c.candidates = vec.Resize(c.candidates, c.stride)
	if c.pairs.Rows == 0 {
		vec.MaxPlus(path, *best, c.scores, c.slack, c.candidates)
		path[len(path)-1] = argmax(best.Row(len(path) - 1)[:c.labels])
		vec.Backtrack(path, *best, c.into)
	} else {
		c.viterbiWithPairs(path, *best)
	}
	for t, y := range path {
		if y >= c.labels || !isPossible(float64(best.Data[t*c.stride+y])) {
			return false
		}
	}
	return true
}

func (c *chains) viterbiWithPairs(path []int, best vec.Matrix) {
	for t := 1; t < len(path); t++ {
		vec.MaxPlus(path[t-1:], best.Slice(t-1, t+1), c.pair(t), c.unlimited, c.candidates)
	}
	for t := len(path) - 1; t >= 0; t-- {
		row := best.Row(t)[:c.labels]
		if t+1 < len(path) {
			for y := range row {
				row[y] += c.pair(t + 1).Row(y)[path[t+1]]
			}
		}
		path[t] = argmax(row)
	}
}

func argmax[T float32 | float64](x []T) (best int) {
	for i, v := range x {
		if v > x[best] {
			best = i
		}
	}
	return best
}
