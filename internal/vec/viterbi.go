package vec

import (
	"slices"
	"unsafe"
)

// MaxLabels is the longest row that [Backtrack] takes.
const MaxLabels = 4096

// MaxPlus is the forward pass of Viterbi's algorithm. For t = 1, 2, … it does
//
//	scores[t][j] += max_i(scores[t−1][i] + pairs[i][j]) − max scores[t−1]
//
// with i < pairs.Rows. The last term changes no path's rank, and keeps the
// numbers small enough for float32 on a sequence of any length.
func MaxPlus(scores, pairs Matrix) {
	if active == portable {
		maxPlusGo(scores, pairs)
		return
	}
	maxPlusAsm(scores.base(scores.Rows, scores.Stride), pairs.base(pairs.Rows, scores.Stride),
		scores.Rows-1, pairs.Rows, scores.width())
}

func maxPlusGo(scores, pairs Matrix) {
	var memory [MaxLabels]float32
	best := memory[:scores.Stride]
	for t := 1; t < scores.Rows; t++ {
		previous := scores.Row(t - 1)
		// Starting from the leader makes the branch in raise predictable.
		leader := max(0, slices.Index(previous, maxGo(previous[:pairs.Rows])))
		for j, pair := range pairs.Row(leader) {
			best[j] = previous[leader] + pair
		}
		for i, score := range previous[:pairs.Rows] {
			raise(best, score, pairs.Row(i))
		}
		current, shift := scores.Row(t), maxGo(previous)
		for j := range current {
			current[j] += best[j] - shift
		}
	}
}

// raise sets best[j] = max(best[j], score + pairs[j]).
func raise(best []float32, score float32, pairs []float32) {
	best = best[:len(pairs)]
	for j, pair := range pairs {
		if v := score + pair; v > best[j] {
			best[j] = v
		}
	}
}

// Backtrack finds again the path that led to the label in the last element of
// path, from the scores that [MaxPlus] left. With into[j][i] = pairs[i][j],
//
//	path[t] = the first argmax_i(scores[t][i] + into[path[t+1]][i])
//
// This costs less than keeping back pointers. into needs scores.Stride rows.
func Backtrack(path []int, scores, into Matrix) {
	last := len(path) - 1
	if active == portable || last < 1 {
		backtrackGo(path, scores, into)
		return
	}
	stride := scores.Stride
	_ = into.Row(path[last])
	backtrackAsm(unsafe.Pointer(&path[last]), scores.Slice(last-1, last).base(1, stride), into.base(stride, stride),
		address(ranks[:], stride), last, scores.width(), -scores.width())
}

func backtrackGo(path []int, scores, into Matrix) {
	for t := len(path) - 2; t >= 0; t-- {
		row, pairs := scores.Row(t), into.Row(path[t+1])
		path[t] = 0
		best := row[0] + pairs[0]
		for i, score := range row {
			if v := score + pairs[i]; v > best {
				path[t], best = i, v
			}
		}
	}
}

// ranks holds the bits of falling positive floats, one for each label.
var ranks = func() (r [MaxLabels]uint32) {
	for i := range r {
		r[i] = 0x40000000 - uint32(i)
	}
	return r
}()
