package tokenize

import "golang.org/x/text/unicode/norm"

// A gate settles the easy atoms, so that the CRF can skip most of a text. It
// knows the treebank's usual answer in each situation. An atom is in doubt if
// that answer has failed for its word or the one before, or often fails anyway.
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

// newGate returns a gate that agrees with the rules and doubts nothing.
func newGate() *gate {
	g := new(gate)
	for n := range g.verdicts {
		g.verdicts[n] = byte(n / sequels % int(roles))
	}
	return g
}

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
	before, word := l.sketch, p.text[a.start:a.end]
	if a.decomposed {
		word = norm.NFC.String(word)
	}
	*l = lookout{a.kind, sketch(word)}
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
		if a.firm {
			pending = false
			continue
		}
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
