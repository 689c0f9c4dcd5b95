package tokenize

import (
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/tagger/internal/labeller"
)

// The CRF's label for a segment is its role, and whether it ends a contraction.
const labels = 2 * int(roles)

func labelOf(r role, contracted bool) int {
	if contracted {
		return int(r + roles)
	}
	return int(r)
}

func splitLabel(label int) (r role, contracted bool) {
	return role(label) % roles, role(label) >= roles
}

func (s segment) label() int { return labelOf(s.role, s.contracted) }

// templateReach is how many segments the templates see on each side.
const templateReach = 2

// runOnPenalty is taken from the emission score of a sentence start with no stop
// before it. Most of those in a treebank once followed a line end, which it did
// not keep; real text has its line ends, so such starts are rarer there.
const runOnPenalty = 1.5

// A classifier labels candidate boundaries with a model's CRF. It is working
// memory, for one goroutine.
type classifier struct {
	model      *model
	scorer     *labeller.Scorer
	lattice    *crf.Lattice
	columns    columns
	candidates []int    // positions of segments
	sequence   []int    // the candidates, and the segments within templateReach of them
	scored     []uint32 // the candidates' places in the sequence
	path       []int    // the best labels of the sequence
}

// relabel has a model revise the roles that the rules gave to a paragraph.
func (c *classifier) relabel(m *model, p *paragraph) {
	if c.model != m {
		c.bind(m)
	}
	for start := 0; start < len(p.segments); {
		end := start + 1
		for end < len(p.segments) && p.segments[end].gap != hardBreak {
			end++
		}
		// Treebanks have nothing to teach about markup.
		if block := p.slice(start, end); !block.isMarkup() {
			c.relabelBlock(block)
		}
		start = end
	}
}

func (c *classifier) bind(m *model) {
	c.model = m
	c.scorer = m.labeller.NewScorer()
	c.lattice = m.labeller.Chain.NewLattice()
	c.columns.bind(m)
}

func (c *classifier) relabelBlock(p *paragraph) {
	c.candidates = c.model.filter.apply(c.candidates[:0], p)
	if len(c.candidates) > 0 {
		c.labelCandidates(p)
	}
	// Whatever the model says, a block starts a sentence, and most gaps end a token.
	p.segments[0].role = startsSentence
	for i := range p.segments {
		s := &p.segments[i]
		if s.role != continues || s.gap == noGap {
			continue
		}
		if !c.model.spacedWords || !p.gapFitsInWord(i) {
			s.role = startsToken
		}
	}
}

// labelCandidates decodes the candidates as one sequence with their neighbours,
// whose labels are constrained. So each sees just what it would in the whole
// block. If scoring or decoding fails, the roles stay as they are.
func (c *classifier) labelCandidates(p *paragraph) {
	c.sequence = appendWithNeighbours(c.sequence[:0], c.candidates, len(p.segments))
	if err := c.scorer.Begin(c.columns.fill(p, c.sequence)); err != nil {
		return // only templates that read numbers can fail
	}
	c.scored = c.scored[:0]
	for t, i := range c.sequence {
		if k := len(c.scored); k < len(c.candidates) && c.candidates[k] == i {
			c.scored = append(c.scored, uint32(t))
		}
	}
	if err := c.scorer.FillOnly(c.lattice, 0, len(c.sequence), c.scored); err != nil {
		return
	}
	c.constrain(p)
	path, err := c.lattice.Best(c.path)
	if err != nil {
		return
	}
	c.path = path
	for t, i := range c.sequence {
		p.segments[i].role, p.segments[i].contracted = splitLabel(path[t])
	}
}

// appendWithNeighbours appends, in order and once each, the positions below n
// that are within templateReach of a candidate.
func appendWithNeighbours(dst, candidates []int, n int) []int {
	next := 0
	for _, candidate := range candidates {
		next = max(next, candidate-templateReach)
		for ; next <= candidate+templateReach && next < n; next++ {
			dst = append(dst, next)
		}
	}
	return dst
}

// constrain holds the neighbours in the lattice to their labels, and applies
// runOnPenalty to the candidates.
func (c *classifier) constrain(p *paragraph) {
	candidates := c.candidates
	emissions, stride := c.lattice.Scores()
	for t, i := range c.sequence {
		if len(candidates) == 0 || candidates[0] != i {
			c.lattice.Allow(t, p.segments[i].label())
			continue
		}
		candidates = candidates[1:]
		if c.model.punctuated && p.wouldStartRunOn(i) {
			emissions[t*stride+labelOf(startsSentence, false)] -= runOnPenalty
			emissions[t*stride+labelOf(startsSentence, true)] -= runOnPenalty
		}
	}
}

// wouldStartRunOn reports whether a sentence that started at segment i would be
// new to the rules, and follow neither a stop nor an emoji.
func (p *paragraph) wouldStartRunOn(i int) bool {
	return p.segments[i].role != startsSentence && !p.endsInStop(i-1) && p.kind(i-1) != emoji
}

// gapFitsInWord reports whether the gap before segment i is a single space,
// breaking or not, as in "10 000".
func (p *paragraph) gapFitsInWord(i int) bool {
	gap := p.text[p.segments[i-1].end:p.segments[i].start]
	return gap == " " || gap == "\u00A0" || gap == "\u202F"
}
