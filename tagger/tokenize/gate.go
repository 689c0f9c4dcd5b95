package tokenize

// A gate settles the easy atoms, so that the CRF can skip most of a text. It
// knows the treebank's usual answer in each situation. An atom is in doubt if
// that answer often fails there, or has failed beside one of its two words.
type gate struct {
	verdicts [situations]byte      // the usual role, and perhaps the flag unsettled
	suspects [suspectBits / 8]byte // a bit for each hash of a word at a boundary
}

const (
	// A boundary is the kinds of an atom and the one before, whether they
	// touch, and the rules' answer. A situation adds the kind of the next atom,
	// and whether that touches.
	boundaries = int(kinds) * int(kinds) * 2 * int(roles)
	sequels    = int(kinds) * 2
	situations = boundaries * sequels

	unsettled   = 4
	suspectBits = 1 << 18
)

// A sight is what the gate sees of one atom.
type sight struct {
	boundary, situation int
	before, word        uint32 // places among the suspects
}

// A lookout goes along a block's atoms, in order.
type lookout struct {
	kind   kind // of the atom before
	sketch uint32
}

func (l *lookout) see(p paragraph, i int) sight {
	const mix, perBit = 0xC2B2AE35, 1 << 32 / suspectBits
	a, sequel := &p.atoms[i], 2*int(edge)+1
	if i+1 < len(p.atoms) {
		sequel = p.atoms[i+1].outline()
	}
	boundary := (int(l.kind)*sequels+a.outline())*int(roles) + int(a.role)
	before := l.sketch
	*l = lookout{a.kind, sketch(p.text[a.start:a.end])}
	return sight{
		boundary, boundary*sequels + sequel,
		(before ^ uint32(boundary)) * mix / perBit, (l.sketch ^ ^uint32(boundary)) * mix / perBit,
	}
}

// outline numbers an atom's kind, and whether it touches the one before.
func (a *atom) outline() int { return 2*int(a.kind) + int(min(a.gap, space)) }

// sketch hashes the length and the ends of a word, without regard to ASCII case.
func sketch(word string) uint32 {
	last := len(word) - 1
	ends := uint32(word[0]) | uint32(word[min(1, last)])<<8 | uint32(word[max(0, last-1)])<<16 | uint32(word[last])<<24
	return (ends|0x20202020)*0x9E3779B1 + uint32(last)*0x85EBCA6B
}

func (g *gate) isSuspect(n uint32) bool { return g.suspects[n/8]>>(n%8)&1 != 0 }

// settle gives the atoms of a block their usual roles, and appends the
// positions of those in doubt.
func (g *gate) settle(doubts []int, p paragraph) []int {
	l, pending := lookout{kind: edge}, false
	for i := range p.atoms {
		s, a := l.see(p, i), &p.atoms[i]
		verdict := g.verdicts[s.situation]
		a.assume(verdict)
		doubtful := pending || verdict&unsettled != 0 || g.isSuspect(s.before) || g.isSuspect(s.word)
		if doubtful {
			doubts = append(doubts, i)
		}
		// What follows a mark hangs on whether the mark stands alone.
		pending = doubtful && (a.kind.isTerminal() || a.kind > emoji && a.gap == noGap && p.attached(i+1))
	}
	return doubts
}

func (a *atom) assume(verdict byte) {
	if usual := role(verdict&^unsettled) % roles; usual != a.role {
		a.role, a.contracted = usual, false
	}
}

// How the gate trades accuracy for speed.
const (
	priorVotes       = 3        // the weight of a broader case in a rare one
	maxSituationRisk = 1.0 / 8  // the share of failures that unsettles a situation
	maxWordRisk      = 1.0 / 15 // the share that makes a word a suspect,
	minWordFailures  = 2        // given this many
)

// learnGate finds the usual answers, and where they can be trusted.
func learnGate(examples []example) *gate {
	g := new(gate)
	g.learnVerdicts(examples)
	g.learnSuspects(examples)
	return g
}

// sights calls visit with each atom of the examples and its right label.
func sights(examples []example, visit func(s sight, a atom, right int)) {
	for _, e := range examples {
		l := lookout{kind: edge}
		for i, a := range e.atoms {
			visit(l.see(e.paragraph, i), a, e.labels[i])
		}
	}
}

// votes counts the right roles, and last the contractions that the rules miss.
type votes [roles + 1]float64

// shares returns the votes as fractions, after adding a few that follow the prior.
func (v votes) shares(prior votes) votes {
	total := 0.0
	for r := range v {
		v[r] += priorVotes * prior[r]
		total += v[r]
	}
	for r := range v {
		v[r] /= total
	}
	return v
}

// learnVerdicts lets a rare situation follow its boundary, and a rare boundary the rules.
func (g *gate) learnVerdicts(examples []example) {
	byBoundary, bySituation := make([]votes, boundaries), make([]votes, situations)
	sights(examples, func(s sight, a atom, right int) {
		var gold atom
		if gold.setLabel(right); gold.contracted != a.contracted {
			gold.role = roles
		}
		byBoundary[s.boundary][gold.role]++
		bySituation[s.situation][gold.role]++
	})
	for n, v := range bySituation {
		var rules votes
		usual := n / sequels % int(roles)
		rules[usual] = 1
		shares := v.shares(byBoundary[n/sequels].shares(rules))
		for r := range int(roles) {
			if shares[r] > shares[usual] {
				usual = r
			}
		}
		if g.verdicts[n] = byte(usual); 1-shares[usual] > maxSituationRisk {
			g.verdicts[n] |= unsettled
		}
	}
}

func (g *gate) learnSuspects(examples []example) {
	tried, failed := make([]int, suspectBits), make([]int, suspectBits)
	sights(examples, func(s sight, a atom, right int) {
		verdict := g.verdicts[s.situation]
		if a.assume(verdict); verdict&unsettled != 0 {
			return
		}
		for _, n := range []uint32{s.before, s.word} {
			if tried[n]++; a.label() != right {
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
