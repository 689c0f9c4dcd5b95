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
	blocks     []block
	candidates []int    // positions of segments in one block
	sequences  []int    // those of all blocks
	settled    []uint32 // by place in the sequences, as in labeller.Input
	path       []int    // the best labels of one
}

// A block's sequence is its candidates, and the segments within templateReach of
// them, whose labels are settled. So each sees just what it would in the whole block.
type block struct {
	paragraph
	start, end int // of its sequence
}

// relabel has a model revise the roles that the rules gave to some paragraphs. All
// their blocks are scored together, which is quicker than one by one.
func (c *classifier) relabel(m *model, p *paragraph) {
	if c.model != m {
		c.bind(m)
	}
	c.findBlocks(p)
	c.columns.reset(len(c.sequences))
	for i := range c.blocks {
		b := &c.blocks[i]
		c.columns.add(&b.paragraph, c.sequences[b.start:b.end])
	}
	input := c.columns.input
	input.Settled = c.settled
	err := c.scorer.Begin(input) // only templates that read numbers can fail
	for i := range c.blocks {
		if b := &c.blocks[i]; err == nil && b.start < b.end {
			c.labelCandidates(b)
		}
		c.model.mend(&c.blocks[i].paragraph)
	}
	clear(c.blocks) // they would keep the text alive
}

// findBlocks filters each block, and lists its sequence.
func (c *classifier) findBlocks(p *paragraph) {
	c.blocks, c.sequences, c.settled = c.blocks[:0], c.sequences[:0], c.settled[:0]
	for start := 0; start < len(p.segments); {
		end := start + 1
		for end < len(p.segments) && p.segments[end].gap != hardBreak {
			end++
		}
		// Treebanks have nothing to teach about markup.
		if b := (block{paragraph: *p.slice(start, end), start: len(c.sequences)}); !b.isMarkup() {
			c.candidates = c.model.filter.apply(c.candidates[:0], &b.paragraph)
			c.appendSequence(&b.paragraph)
			b.end = len(c.sequences)
			c.blocks = append(c.blocks, b)
		}
		start = end
	}
}

// appendSequence appends, in order and once each, the positions that are within templateReach of a candidate.
func (c *classifier) appendSequence(p *paragraph) {
	next := 0
	for _, candidate := range c.candidates {
		next = max(next, candidate-templateReach)
		for ; next <= candidate+templateReach && next < len(p.segments); next++ {
			c.sequences = append(c.sequences, next)
			c.settled = append(c.settled, uint32(1+p.segments[next].label()))
		}
		c.settled[len(c.settled)-(next-candidate)] = 0
	}
}

func (c *classifier) bind(m *model) {
	c.model = m
	c.scorer = m.labeller.NewScorer()
	c.lattice = m.labeller.Chain.NewLattice()
	c.columns.bind(m)
}

// mend sees to it that, whatever the CRF says, a block starts a sentence, and most gaps end a token.
func (m *model) mend(p *paragraph) {
	p.segments[0].role = startsSentence
	for i := range p.segments {
		s := &p.segments[i]
		if s.role != continues || s.gap == noGap {
			continue
		}
		if !m.spacedWords || !p.gapFitsInWord(i) {
			s.role = startsToken
		}
	}
}

// labelCandidates decodes a block's sequence. If that fails, the roles stay as they are.
func (c *classifier) labelCandidates(b *block) {
	if err := c.scorer.Fill(c.lattice, b.start, b.end); err != nil {
		return
	}
	c.constrain(b)
	path, err := c.lattice.Best(c.path)
	if err != nil {
		return
	}
	c.path = path
	for t, i := range c.sequences[b.start:b.end] {
		b.segments[i].role, b.segments[i].contracted = splitLabel(path[t])
	}
}

// constrain holds the neighbours in the lattice to their labels, and applies
// runOnPenalty to the candidates.
func (c *classifier) constrain(b *block) {
	emissions, stride := c.lattice.Scores()
	for t, i := range c.sequences[b.start:b.end] {
		if c.settled[b.start+t] != 0 {
			c.lattice.Allow(t, b.segments[i].label())
		} else if c.model.punctuated && b.wouldStartRunOn(i) {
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
