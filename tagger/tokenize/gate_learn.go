package tokenize

import "slices"

// How the gate trades accuracy for speed.
const (
	priorVotes       = 3        // the weight of a broader case in a rare one
	maxSituationRisk = 1.0 / 30 // the share of failures that unsettles a situation
	maxWordRisk      = 1.0 / 30 // the share that makes a word a suspect,
	minWordFailures  = 2        // given this many
)

// learnGate finds the usual answers, then the words for which they fail, then
// the situations in which they still fail too often.
func learnGate(examples []example) *gate {
	g := newGate()
	for n, shares := range g.poll(examples) {
		// Only the rules and the CRF may start a sentence.
		for _, r := range []role{continues, startsToken} {
			if shares[r] > shares[g.verdicts[n]] {
				g.verdicts[n] = byte(r)
			}
		}
	}
	g.learnSuspects(examples)
	for n, shares := range g.poll(examples) {
		// Without spaces, the kinds of atoms say nothing.
		withinRun := n/sequels/int(roles) == int(unspaced)*sequels+(&atom{kind: unspaced}).outline()
		if withinRun || 1-shares[g.verdicts[n]] > maxSituationRisk {
			g.verdicts[n] |= unsettled
		}
	}
	return g
}

// votes counts the right roles, and last the contractions that the rules miss.
type votes [roles + 1]float64

// shares returns the votes as fractions, after adding a few that follow the prior.
func (v votes) shares(prior votes) votes {
	total := 0.0
	for r := range v {
		v[r] += float64(priorVotes * prior[r]) // not fused, so that all processors agree
		total += v[r]
	}
	for r := range v {
		v[r] /= total
	}
	return v
}

// poll returns, for each situation, the shares of the right answers among the
// atoms that the gate settles so far. A rare situation follows its boundary,
// and a rare boundary the verdict.
func (g *gate) poll(examples []example) []votes {
	byBoundary, bySituation := make([]votes, boundaries), make([]votes, situations)
	g.visitSettled(examples, func(s sight, e example, i int) {
		var gold atom
		if gold.setLabel(e.labels[i]); gold.contracted != e.atoms[i].contracted {
			gold.role = roles
		}
		byBoundary[s.boundary][gold.role]++
		bySituation[s.situation][gold.role]++
	})
	for n, v := range bySituation {
		var verdict votes
		verdict[g.verdicts[n]] = 1
		bySituation[n] = v.shares(byBoundary[n/sequels].shares(verdict))
	}
	return bySituation
}

func (g *gate) learnSuspects(examples []example) {
	tried, failed := make([]int, suspectBits), make([]int, suspectBits)
	g.visitSettled(examples, func(s sight, e example, i int) {
		for side, n := range []uint32{s.before, s.word} {
			// A mark is not blamed, as its kind has said all that it can.
			if !e.kind(i - 1 + side).isAlphanumeric() {
				continue
			}
			if tried[n]++; e.atoms[i].label() != e.labels[i] {
				failed[n]++
			}
		}
	})
	for n := range tried {
		if failed[n] >= minWordFailures && float64(failed[n]) >= maxWordRisk*float64(tried[n]) {
			g.suspects[n/8] |= 1 << (n % 8)
		}
	}
}

// visitSettled calls visit for each atom that is not in doubt, with a copy of
// its example that has the gate's answers.
func (g *gate) visitSettled(examples []example, visit func(s sight, e example, i int)) {
	for _, e := range examples {
		settled := e
		settled.atoms = slices.Clone(e.atoms)
		doubts, l := g.settle(nil, settled.paragraph), lookout{kind: edge}
		for i := range e.atoms {
			if s := l.see(e.paragraph, i); len(doubts) > 0 && doubts[0] == i {
				doubts = doubts[1:]
			} else {
				visit(s, settled, i)
			}
		}
	}
}
