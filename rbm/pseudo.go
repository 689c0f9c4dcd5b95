package rbm

import (
	"context"
	"math"
	"math/rand/v2"
)

// allSites is the most sites for which every one is scored.
const allSites = 16

// PseudoLikelihood returns the mean over the data of Σᵢ log p(vᵢ | the rest of
// v), which needs no Z. In a document each word is a site i. A row with over 16
// sites is scored by one of them, picked at random, which is right on average.
// For real numbers the conditional density is found by quadrature.
func (m *Model) PseudoLikelihood(ctx context.Context, data Data, opts ScoreOptions) (float64, error) {
	return m.meanOverRows(ctx, data, true, opts, func(b batch, _ int, scores []float64) {
		scratch := m.newBatch(min(m.batchRows(), m.alternatives()))
		for i := 0; i < len(scores) && ctx.Err() == nil; i++ {
			v := b.v.Row(i)[:m.spec.Visible]
			units, times := m.sites(v, b.rows[i].rng)
			for _, unit := range units {
				scores[i] += times * m.logConditional(scratch, v, unit)
			}
		}
	})
}

// sites returns the units to score, and how many sites each stands for.
func (m *Model) sites(v []float32, rng *rand.Rand) (units []int, times float64) {
	sitesAt := func(int) int { return 1 }
	if m.spec.Kind == ReplicatedSoftmax {
		sitesAt = func(unit int) int { return int(v[unit]) }
	}
	total := 0
	for unit := range v {
		total += sitesAt(unit)
	}
	if total > allSites {
		unit := 0
		for left := rng.IntN(total); left >= sitesAt(unit); unit++ {
			left -= sitesAt(unit)
		}
		return []int{unit}, float64(total)
	}
	for unit := range v {
		for range sitesAt(unit) {
			units = append(units, unit)
		}
	}
	return units, 1
}

// The quadrature's points are v + near·sinh(k·step) for k from −gridReach to
// gridReach: close together around v, and out to over 30 standard deviations.
const gridReach, gridStep, gridNear = 64, 0.1, 0.125

// alternatives returns how many values a site can take.
func (m *Model) alternatives() int {
	switch s := m.spec; {
	case s.Kind.continuous():
		return 2*gridReach + 1
	case s.Kind == ReplicatedSoftmax:
		return s.Visible / s.Bags
	case s.Kind == WordWindow:
		return s.Vocabulary
	}
	return max(1, m.spec.Trials) + 1
}

// substitute gives a site of v its kth value. It reports whether that left v as
// it was, and the log of the length of line that the value stands for.
func (m *Model) substitute(v []float32, unit, k int) (same bool, logMeasure float64) {
	switch {
	case m.spec.Kind.continuous():
		t, scale := float64(k-gridReach)*gridStep, 1.0
		if m.scale != nil {
			scale = float64(m.scale[unit])
		}
		v[unit] += float32(gridNear * math.Sinh(t))
		return k == gridReach, math.Log(scale * gridNear * gridStep * math.Cosh(t))
	case m.spec.Kind == ReplicatedSoftmax:
		other := unit - unit%m.alternatives() + k
		v[unit]--
		v[other]++
		return other == unit, 0
	}
	same, v[unit] = v[unit] == float32(k), float32(k)
	return same, 0
}

// logConditional returns log p(the site's value | the rest of v).
func (m *Model) logConditional(scratch batch, v []float32, unit int) (actual float64) {
	masses := make([]float64, m.alternatives())
	for first := 0; first < len(masses); first += len(scratch.rows) {
		b, unchanged := scratch.slice(0, min(len(scratch.rows), len(masses)-first)), -1
		for i := range b.rows {
			copy(b.v.Row(i), v)
			var same bool
			same, masses[first+i] = m.substitute(b.v.Row(i), unit, first+i)
			if same {
				unchanged = i
			}
		}
		m.family.up(b)
		for i := range b.rows {
			energy := m.freeEnergy(b, i)
			masses[first+i] -= energy
			if i == unchanged {
				actual = -energy
			}
		}
	}
	return actual - logSumExp(masses)
}
