package score

import (
	"cmp"
	"errors"
	"hash/maphash"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/chaintag/chaintag/corpus"
)

const (
	resamples = 1000
	shuffles  = 9999
	// enoughUnits is the fewest from which the bootstrap alone is trusted.
	enoughUnits = 30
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

// A sample holds the units that are drawn at random: the gold sentences, or
// runs of them.
type sample struct {
	units     []tally
	run       int // sentences in a unit
	sentences int
	gold      uint64 // a hash of the gold sentences' lengths and items
	seed      uint64
}

func newSample(sentences int, seed uint64) sample {
	return sample{run: sentences/(maxUnits+1) + 1, seed: seed}
}

var goldSeed = maphash.MakeSeed()

// add adds the next gold sentence, of so many words.
func (s *sample) add(words int, gold []corpus.Span, found, correct int) {
	if s.sentences%s.run == 0 {
		s.units = append(s.units, tally{})
	}
	s.sentences++
	last := &s.units[len(s.units)-1]
	*last = last.plus(tally{correct, len(gold) + found})

	// The hash lets Compare check that two reports have the same gold sentences.
	type link struct {
		before uint64
		span   corpus.Span
	}
	s.gold = maphash.Comparable(goldSeed, link{s.gold, corpus.Span{End: words}})
	for _, span := range gold {
		s.gold = maphash.Comparable(goldSeed, link{s.gold, span})
	}
}

// checkSample returns an error unless r has its sentences; one read from JSON does not.
func checkSample(r *Report) error {
	if r == nil || r.sample.run == 0 {
		return errors.New("the report has no sentences to draw from; get it from Scorer.Report or Align")
	}
	return nil
}

// Bootstrap returns the percentile bootstrap interval of a report's F1, from
// 1,000 resamplings of the gold sentences. Under 30 sentences, or sentences that
// all score alike, show too little of the spread. The interval is then widened to
// cover Wilson's, which takes the items as independent.
func Bootstrap(r *Report) (*Interval, error) {
	if err := checkSample(r); err != nil {
		return nil, err
	}
	units, random := r.sample.units, rand.New(rand.NewPCG(r.sample.seed, 0))
	scores := make([]float64, resamples)
	for i := range scores {
		var sum tally
		for range units {
			sum = sum.plus(units[random.IntN(len(units))])
		}
		scores[i] = sum.f1()
	}
	slices.Sort(scores)
	const tail = resamples / 40 // 2.5%
	i := Interval{scores[tail], scores[resamples-1-tail]}
	if len(units) < enoughUnits || i.Low == i.High {
		w := wilson(r.Counts)
		i = Interval{min(i.Low, w.Low), max(i.High, w.High)}
	}
	return &i, nil
}

// wilson turns Wilson's interval for j, the share of all distinct items that are
// correct, into one for F1 = 2j / (1 + j).
func wilson(c Counts) Interval {
	const z = 1.959964
	n, k := float64(c.Gold+c.Found-c.Correct), float64(c.Correct)
	if n == 0 {
		return Interval{0, 1}
	}
	centre := (k + z*z/2) / (n + z*z)
	half := z * math.Sqrt(k*(n-k)/n+z*z/4) / (n + z*z)
	f1 := func(j float64) float64 { return min(1, max(0, 2*j/(1+j))) }
	return Interval{f1(centre - half), f1(centre + half)}
}

// Compare tests the difference in F1 between two reports on the same gold
// sentences, by paired approximate randomisation: each of 9,999 trials swaps
// the two systems' labels on a random half of the sentences.
//
// Either report may come from [Align]. What such a system found belongs to the
// gold sentence in which it starts.
func Compare(report, other *Report) (*Comparison, error) {
	if err := cmp.Or(checkSample(report), checkSample(other)); err != nil {
		return nil, err
	}
	if report.sample.gold != other.sample.gold {
		return nil, errors.New("the two systems have different gold labels; score both on the same sentences")
	}
	var ours, theirs tally
	var gaps []tally // what swapping a unit moves from our tally to theirs
	others := other.sample.units
	for i, unit := range report.sample.units {
		ours, theirs = ours.plus(unit), theirs.plus(others[i])
		if unit != others[i] {
			gaps = append(gaps, unit.minus(others[i]))
		}
	}
	observed := ours.f1() - theirs.f1()
	random := rand.New(rand.NewPCG(report.sample.seed, 1))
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
