package score

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/chaintag/chaintag/corpus"
)

const (
	resamples = 1000
	shuffles  = 9999
	// maxUnits bounds the work: beyond it, runs of sentences are drawn together.
	maxUnits = 20_000
)

// An Interval is a 95% confidence interval for F1.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// A Comparison says how a system fares against another on the same sentences.
type Comparison struct {
	OtherF1    float64 `json:"other_f1"`
	Difference float64 `json:"difference"` // this system's F1 less the other's
	// P is the chance of a difference at least as large, either way, between
	// systems that are equally good.
	P float64 `json:"p"`
}

// A tally is what a sentence adds to F1 = 2·correct / (gold + found).
type tally struct{ correct, items int }

func (t tally) plus(u tally) tally  { return tally{t.correct + u.correct, t.items + u.items} }
func (t tally) minus(u tally) tally { return tally{t.correct - u.correct, t.items - u.items} }
func (t tally) f1() float64         { return ratio(2*t.correct, t.items) }

// tallies returns the units that are drawn at random.
func (s *Scorer) tallies() []tally {
	n, rule := len(s.ends), s.rule()
	run := n/(maxUnits+1) + 1
	units := make([]tally, (n+run-1)/run)
	var goldSpans, foundSpans []corpus.Span
	i := 0
	for gold, predicted := range s.sentences() {
		goldSpans, foundSpans = rule.spans(goldSpans[:0], gold), rule.spans(foundSpans[:0], predicted)
		c := match(goldSpans, foundSpans)
		units[i/run] = units[i/run].plus(tally{c.Correct, c.Gold + c.Found})
		i++
	}
	return units
}

// Interval returns the percentile bootstrap interval of F1, from 1,000
// resamplings of the sentences.
func (s *Scorer) Interval() *Interval {
	units, random := s.tallies(), rand.New(rand.NewPCG(s.opts.Seed, 0))
	scores := make([]float64, resamples)
	for i := range scores {
		var sum tally
		for range units {
			sum = sum.plus(units[random.IntN(len(units))])
		}
		scores[i] = sum.f1()
	}
	slices.Sort(scores)
	const tail = resamples / 40
	return &Interval{scores[tail], scores[resamples-1-tail]}
}

// Compare tests the difference in F1 from a scorer with the same gold labels,
// by paired approximate randomisation: each of 9,999 trials swaps the two
// systems' answers on a random half of the sentences.
func (s *Scorer) Compare(other *Scorer) (*Comparison, error) {
	same := func(a, b int32) bool { return s.labels[a] == other.labels[b] }
	if !slices.Equal(s.ends, other.ends) || !slices.EqualFunc(s.gold, other.gold, same) {
		return nil, errors.New("the two systems have different gold labels; score both on the same sentences")
	}
	var ours, theirs tally
	var gaps []tally
	others := other.tallies()
	for i, unit := range s.tallies() {
		ours, theirs = ours.plus(unit), theirs.plus(others[i])
		if unit != others[i] {
			gaps = append(gaps, unit.minus(others[i]))
		}
	}
	observed, random := ours.f1()-theirs.f1(), rand.New(rand.NewPCG(s.opts.Seed, 1))
	asLarge := 1 // the observed difference is one of the trials
	for range shuffles {
		var swapped tally
		for _, gap := range gaps {
			coin := int(random.Uint64() & 1)
			swapped = swapped.plus(tally{coin * gap.correct, coin * gap.items})
		}
		const rounding = 1e-12
		if math.Abs(ours.minus(swapped).f1()-theirs.plus(swapped).f1()) >= math.Abs(observed)-rounding {
			asLarge++
		}
	}
	return &Comparison{theirs.f1(), observed, ratio(asLarge, shuffles+1)}, nil
}
