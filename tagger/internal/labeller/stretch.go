package labeller

import (
	"slices"
	"sort"
	"unsafe"

	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/vec"
)

// A stretch is some sentences of a window whose sums are made together, so that
// loops are long and reads of memory overlap. They lie side by side, each with the
// program's reach of outside positions on either side.
type stretch struct {
	first, end int // its sentences
	furthest   int // the greatest end in this window
	cells      []uint32
	demand     demand
	runs       vec.Runs
}

// maxStretchCells keeps a stretch's sums in the processor's cache.
const maxStretchCells = 8 << 10

func (s *Scorer) startOf(sentence int) int {
	if sentence == 0 {
		return 0
	}
	return s.input.Ends[sentence-1]
}

// placeOf returns where in the stretch a sentence starts, or would.
func (s *Scorer) placeOf(sentence int) int {
	return s.startOf(sentence) - s.startOf(s.first) + 2*s.program.Reach*(sentence-s.first)
}

// sumsFrom returns the cells from those of the sentence that starts at a token.
func (s *Scorer) sumsFrom(start int) []uint32 {
	sentence := sort.SearchInts(s.input.Ends, start+1)
	if sentence < s.first || sentence >= s.end {
		s.first, s.end = sentence, sentence+1
		readsAhead := sentence >= s.furthest && !s.needsLoneSentences // one that is wanted again comes alone
		for readsAhead && s.end < len(s.input.Ends) && s.placeOf(s.end+1)*s.stride <= maxStretchCells {
			s.end++
		}
		s.furthest = max(s.furthest, s.end)
		s.sum()
	}
	return s.cells[s.placeOf(sentence)*s.stride:]
}

// sum sets the cells of the stretch's tokens that are not settled.
func (s *Scorer) sum() {
	n := s.placeOf(s.end) - 2*s.program.Reach
	s.cells = vec.Resize(s.cells, n*s.stride)
	clear(s.cells)
	for i := range s.tables {
		s.pad(&s.tables[i], n)
	}
	if s.program.Candidates == nil && s.input.Settled == nil {
		s.demand.all(n)
	} else {
		s.demand.none()
		for i := s.first; i < s.end; i++ {
			s.demand.add(s.settled[s.startOf(i):s.input.Ends[i]], s.placeOf(i))
		}
	}
	s.findSpanning(s.spanning, n) // first, so that their postings arrive while the rows are added
	s.addRows(s.cells)
	s.addSpanning(s.cells, s.spanning)
}

// appendUnsettled appends the places of those tokens, counted from first.
func appendUnsettled(dst, settled []uint32, first int) []uint32 {
	count := len(dst)
	dst = slices.Grow(dst, len(settled))[:count+len(settled)]
	for t, label := range settled { // without branches
		dst[count] = uint32(first + t)
		count += int(1 - min(label, 1))
	}
	return dst[:count]
}

// pad sets a table's ids along a stretch of n places.
func (s *Scorer) pad(t *table, n int) {
	reach, outside := s.program.Reach, len(t.column.Words)
	t.padded = vec.Resize(t.padded, n+2*reach)
	rest := t.padded
	for i := s.first; i < s.end; i++ {
		length := copy(rest[reach:], t.column.IDs[s.startOf(i):s.input.Ends[i]])
		for k := range reach {
			rest[k], rest[reach+length+k] = int32(outside+k), int32(outside+reach+k)
		}
		rest = rest[length+2*reach:]
	}
}

// addRows adds each word's row to the tokens that can see the word.
func (s *Scorer) addRows(cells []uint32) {
	s.runs.Reset(s.arithmetic, cells)
	reach := s.program.Reach
	for i, source := range s.sources {
		t := &s.tables[i]
		if source.rowLength == 0 {
			continue
		}
		ids, width := t.padded[reach+source.low:], source.high-source.low
		for _, p := range s.demand.positions(width) {
			if row := t.rows[ids[p]]; row != nil {
				s.runs.Add((int(p)-width)*s.stride, unsafe.Slice(row, source.rowLength))
			}
		}
	}
	s.runs.Flush()
}

// findSpanning sets the places to the postings of each family in turn, where they are in demand in a stretch of n places.
func (s *Scorer) findSpanning(families []*family, n int) {
	s.keys, s.places = s.keys[:0], s.places[:0]
	for _, f := range families {
		first, positions := len(s.places), s.demand.positions(f.high-f.low)
		s.places = slices.Grow(s.places, len(positions))[:first+len(positions)]
		if f.grid == nil {
			s.hashTerms(s.newKeys(f, len(positions)), positions, f, n)
		} else {
			s.numberTerms(s.places[first:], positions, f, n)
			s.readGrid(f, s.places[first:])
		}
	}
	s.index.GetAll(s.places, s.keys)
	vec.Prefetch(s.postings, s.places, 1)
}

// idsOf returns the words that a family's term reads at each position, from its lowest offset on.
func (s *Scorer) idsOf(x extract.Term, f *family, n int) []int32 {
	ids := s.tables[x.Source].padded[s.program.Reach+x.Position(f.low-firstOffset(f.rule), n):]
	if x.Absolute {
		return slices.Repeat(ids[:1], n+f.high-f.low)
	}
	return ids
}

// hashTerms extends the key for each position by the family's terms.
func (s *Scorer) hashTerms(keys []uint64, positions []uint32, f *family, n int) {
	for term, x := range f.rule.Terms {
		digests, literal := s.tables[x.Source].digests[f.kept[term]], f.literals[term]
		ids := s.idsOf(x, f, n)
		for i, p := range positions[:len(keys)] {
			keys[i] = literal.After(digests[ids[p]].After(keys[i]))
		}
	}
}

// numberTerms sets the cell of the family's grid for each position.
func (s *Scorer) numberTerms(cells, positions []uint32, f *family, n int) {
	clear(cells)
	for term, x := range f.rule.Terms {
		numbers, radix := s.tables[x.Source].numbers[f.kept[term]], f.grid.radices[term]
		ids := s.idsOf(x, f, n)
		for i, p := range positions[:len(cells)] {
			cells[i] = cells[i]*radix + numbers[ids[p]]
		}
	}
}

func (s *Scorer) addSpanning(cells []uint32, families []*family) {
	places := s.places
	for _, f := range families {
		positions := s.demand.positions(f.high - f.low)
		s.postings.Add(s.arithmetic, cells, places[:len(positions)], positions, (f.low-f.high)*f.width, f.width)
		places = places[len(positions):]
	}
}
