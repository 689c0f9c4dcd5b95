package vec

import (
	"math"
	"slices"
	"unsafe"
)

// MaxLabels is the longest row that [MaxPlus] and [Backtrack] take.
const MaxLabels = 4096

// undecided marks a place in a path that is left to [Backtrack].
const undecided = MaxLabels

// Slack sets slack[i] to the most that pairs[i][j] exceeds any pairs[k][j],
// rounded up. A label that trails another by more cannot come before any label
// on a best path. The padding gets −∞.
func Slack(slack []float32, pairs Matrix) {
	floor := slices.Clone(pairs.Row(0))
	for i := range pairs.Rows {
		for j, pair := range pairs.Row(i) {
			floor[j] = min(floor[j], pair)
		}
	}
	infinity := float32(math.Inf(1))
	for i := range slack {
		slack[i] = -infinity
	}
	for i := range pairs.Rows {
		for j, pair := range pairs.Row(i) {
			slack[i] = max(slack[i], pair-floor[j])
		}
		slack[i] = math.Nextafter32(slack[i], infinity)
	}
}

// MaxPlus is the forward pass of Viterbi's algorithm. For t = 1, 2, … it does
//
//	scores[t][j] += max_i(scores[t−1][i] + pairs[i][j]) − max scores[t−1]
//
// The last term changes no path's rank, and keeps the numbers small enough for
// float32 on a sequence of any length. Only rivals are tried as i: the labels
// within their [Slack] of the leader. Often there is just one, and then it goes
// in path[t−1]. Rivals is scratch memory as long as a row.
func MaxPlus(path []int, scores, pairs Matrix, slack []float32, rivals []int) {
	if active == portable {
		maxPlusGo(path, scores, pairs, slack)
		return
	}
	maxPlusAsm(scores.base(scores.Rows, scores.Stride), pairs.base(pairs.Rows, scores.Stride), address(slack, scores.Stride),
		address(rivals, scores.Stride), address(path, scores.Rows), scores.Rows-1, scores.width())
}

func maxPlusGo(path []int, scores, pairs Matrix, slack []float32) {
	var memory [MaxLabels]float32
	best := memory[:scores.Stride]
	for t := 1; t < scores.Rows; t++ {
		previous, current := scores.Row(t-1), scores.Row(t)
		leader, rivals := maxGo(previous), 0
		for j, pair := range pairs.Row(0) {
			best[j] = previous[0] + pair
		}
		for i, score := range previous {
			if score+slack[i] >= leader {
				raise(best, score, pairs.Row(i))
				path[t-1], rivals = i, rivals+1
			}
		}
		if rivals != 1 {
			path[t-1] = undecided
		}
		for j := range current {
			current[j] += best[j] - leader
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
// path, from the scores and the path that [MaxPlus] left.
// With into[j][i] = pairs[i][j],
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
		if path[t] != undecided {
			continue
		}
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
