package tokenize

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/perfect"
	"github.com/chaintag/chaintag/internal/vec"
	"github.com/chaintag/chaintag/tagger/internal/labeller"
)

// The CRF's label for an atom is its role, and whether it ends a contraction.
const labels = 2 * int(roles)

func (a atom) label() int {
	if a.contracted {
		return int(a.role + roles)
	}
	return int(a.role)
}

func (a *atom) setLabel(label int) {
	a.role, a.contracted = role(label)%roles, role(label) >= roles
}

// reach is how many atoms the templates see on each side.
const reach = 2

// runOnPenalty is taken from the score of a sentence that starts with no stop
// before it. Most of those in a treebank once followed a line end, which it did
// not keep; real text has its line ends, so such starts are rarer there.
const runOnPenalty = 1.5

// A judge has the CRF revise what the rules decided.
type judge struct {
	model   *model
	scorer  *labeller.Scorer
	lattice *crf.Lattice
	table   table
	doubts  []int // atoms
	kept    []int // those, and the atoms within reach of them
	path    []int
}

// revise relabels the doubtful atoms of a paragraph.
func (j *judge) revise(m *model, p paragraph) {
	if j.model != m {
		j.model, j.scorer, j.lattice = m, m.labeller.NewScorer(), m.labeller.Chain.NewLattice()
		j.table.bind(m)
	}
	for len(p.atoms) > 0 {
		n := 1
		for n < len(p.atoms) && p.atoms[n].gap != hardBreak {
			n++
		}
		// Treebanks have nothing to teach about markup.
		if block := (paragraph{p.text, p.atoms[:n]}); !block.isMarkup() {
			j.reviseBlock(block)
		}
		p.atoms = p.atoms[n:]
	}
}

// reviseBlock labels the atoms between two hard breaks.
func (j *judge) reviseBlock(p paragraph) {
	j.doubts = j.model.gate.settle(j.doubts[:0], p)
	if len(j.doubts) > 0 {
		j.decide(p)
	}
	p.atoms[0].role = startsSentence
	for i := range p.atoms {
		if a := &p.atoms[i]; a.role == continues && a.gap != noGap && (!j.model.spacedWords || !p.spaceWithinWord(i)) {
			a.role = startsToken
		}
	}
}

// decide labels the doubtful atoms. They form one sequence with their
// neighbours, whose labels are held fixed; so each sees just what it would in
// the whole block.
func (j *judge) decide(p paragraph) {
	j.kept = j.kept[:0]
	next := 0
	for _, doubt := range j.doubts {
		for next = max(next, doubt-reach); next <= doubt+reach && next < len(p.atoms); next++ {
			j.kept = append(j.kept, next)
		}
	}
	lattice := j.lattice
	if j.scorer.Begin(j.table.describe(p, j.kept)) != nil || j.scorer.Fill(lattice, 0, len(j.kept)) != nil {
		return // only templates that read numbers can fail; the rules stand
	}
	doubts := j.doubts
	scores, stride := lattice.Scores()
	for t, i := range j.kept {
		if len(doubts) == 0 || doubts[0] != i {
			lattice.Allow(t, p.atoms[i].label())
			continue
		}
		if doubts = doubts[1:]; j.model.punctuated && p.atoms[i].role != startsSentence && !p.endsInStop(i-1) && p.kind(i-1) != emoji {
			scores[t*stride+int(startsSentence)] -= runOnPenalty
			scores[t*stride+int(startsSentence+roles)] -= runOnPenalty
		}
	}
	path, err := lattice.Best(j.path)
	if err != nil {
		return
	}
	j.path = path
	for t, i := range j.kept {
		p.atoms[i].setLabel(j.path[t])
	}
}

// spaceWithinWord reports whether the gap before atom i could be part of a word.
func (p paragraph) spaceWithinWord(i int) bool {
	gap := p.text[p.atoms[i-1].end:p.atoms[i].start]
	return gap == " " || gap == "\u00A0" || gap == "\u202F"
}

// The columns that templates may read.
const (
	wordColumn = iota
	formColumn
	ruleColumn
	placeColumn
	startsColumn
	endsColumn
	crossesColumn
	pairColumn
)

var columnNames = [...]string{"word", "form", "rule", "place", "starts", "ends", "crosses", "pair"}

// columnSizes says how many numbers each column but the first can hold.
var columnSizes = [...]int{
	formColumn: int(gaps) * int(kinds), ruleColumn: labels, placeColumn: 2 * distances * distances,
	startsColumn: longestListed + 1, endsColumn: longestListed + 1, crossesColumn: longestListed + 1, pairColumn: bands,
}

// A table describes atoms to the templates.
type table struct {
	columns [len(columnNames)]*extract.Column
	input   labeller.Input
	lexicon *perfect.Table
	search  lexiconSearch
}

// Distances are told to the templates as powers of two, up to this many.
const distances = 6

func (t *table) bind(m *model) {
	t.lexicon = m.lexicon
	t.columns[wordColumn] = new(extract.Column)
	for c := formColumn; c < len(t.columns); c++ {
		t.columns[c] = extract.NewClosed(numerals(columnSizes[c]))
	}
	t.input.Columns = nil
	for _, name := range m.program.Columns {
		t.input.Columns = append(t.input.Columns, t.columns[slices.Index(columnNames[:], name)])
	}
}

// numerals spells the numbers below n.
func numerals(n int) []string {
	words := make([]string, n)
	for i := range words {
		words[i] = strconv.Itoa(i)
	}
	return words
}

// describe returns the input for some atoms of a block, given in order.
func (t *table) describe(p paragraph, atoms []int) labeller.Input {
	t.columns[wordColumn].Reset(len(atoms))
	for _, c := range t.columns[formColumn:] {
		c.IDs = vec.Resize(c.IDs, len(atoms))
	}
	start, end, stopped := 0, 0, 0 // of the sentence that holds the atom before
	for row, i := range atoms {
		for end < max(i, 1) {
			for start, end = end, end+1; end < len(p.atoms) && p.atoms[end].role != startsSentence; {
				end++
			}
			if stopped = 0; p.endsInStop(end - 1) {
				stopped = 1
			}
		}
		a := &p.atoms[i]
		t.columns[wordColumn].Add(p.spelling(i))
		t.columns[formColumn].IDs[row] = int32(a.gap)*int32(kinds) + int32(a.kind)
		t.columns[ruleColumn].IDs[row] = int32(a.label())
		t.columns[placeColumn].IDs[row] = int32((distance(i-start)*distances+distance(end-i))*2 + stopped)
	}
	if t.lexicon != nil {
		t.describeListings(p, atoms)
	}
	t.input.Ends = append(t.input.Ends[:0], len(atoms))
	return t.input
}

func (t *table) describeListings(p paragraph, atoms []int) {
	listings := t.search.run(t.lexicon, p)
	for row, i := range atoms {
		l := listings[i]
		t.columns[startsColumn].IDs[row], t.columns[endsColumn].IDs[row] = l.starts, l.ends
		t.columns[crossesColumn].IDs[row], t.columns[pairColumn].IDs[row] = l.crosses, l.pair
	}
}

// spelling is the word that templates see. Links, and whole numbers of a length,
// are all alike, which keeps them from crowding the cache of words.
func (p paragraph) spelling(i int) string {
	const zeros = "00000000"
	switch word := p.word(i); {
	case p.atoms[i].kind == link:
		return "://"
	case p.atoms[i].kind == number && len(word) > 1 && !strings.ContainsAny(word, ".,:"):
		return zeros[:min(len(word), len(zeros))]
	default:
		return word
	}
}

func distance(atoms int) int { return min(bits.Len(uint(atoms)), distances-1) }
