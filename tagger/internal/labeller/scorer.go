package labeller

import (
	"fmt"
	"math"
	"slices"
	"unsafe"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/polyhash"
	"github.com/chaintag/chaintag/internal/vec"
)

// An Input is a window to label or to learn from.
type Input struct {
	extract.Window
	Attributes [][]corpus.Attribute // that come with each token; may be nil
}

// Clone returns an input that does not change when the memory of this one is used again.
func (in Input) Clone() Input {
	clone := Input{extract.Window{Ends: slices.Clone(in.Ends)}, slices.Clone(in.Attributes)}
	for _, c := range in.Columns {
		clone.Columns = append(clone.Columns, &extract.Column{IDs: slices.Clone(c.IDs), Words: slices.Clone(c.Words), Keys: slices.Clone(c.Keys)})
	}
	return clone
}

// A Scorer turns the sentences of a window into lattices. It is working memory,
// in proportion to the window, and is not safe for concurrent use.
type Scorer struct {
	entryMaker
	input       Input
	tables      []table // by source
	markerInput extract.MarkerInput
	entries     []*entry
	runs        vec.Runs
	cells       []uint32 // the sums of a sentence, unless those are its scores
	demand      demand
}

// A table is a source's words in this window. Its lists go by their ids, and
// then have the positions outside a sentence.
type table struct {
	column  *extract.Column
	rows    []*uint32           // the first score of each; nil where a word has no weights
	digests [][]polyhash.Digest // by kept node
	numbers [][]uint32          // by kept node, and then the notes by marker
	scratch []uint64            // the entries of words that the cache does not take
	padded  []int32             // the ids along this sentence, and the program's reach on either side
}

// NewScorer returns a scorer that has no window yet.
func (m *Model) NewScorer() *Scorer {
	s := &Scorer{entryMaker: entryMaker{Model: m}, tables: make([]table, len(m.sources))}
	for i, source := range m.sources {
		s.tables[i].digests = make([][]polyhash.Digest, source.digestCount)
		s.tables[i].numbers = make([][]uint32, source.numberCount)
	}
	return s
}

// Begin starts on a window. Here and in Fill, an error is an *[extract.ValueError].
func (s *Scorer) Begin(in Input) error {
	s.input = in
	for i, source := range s.sources {
		if source.Marker == nil {
			if err := s.fillTable(i, in.Columns[source.Column]); err != nil {
				return err
			}
		}
		for k, marked := range source.markers {
			if err := s.runMarker(marked, &s.tables[i], k); err != nil {
				return err
			}
		}
	}
	return nil
}

// fillTable looks up the words of a column for source i.
func (s *Scorer) fillTable(i int, column *extract.Column) error {
	source, t := s.sources[i], &s.tables[i]
	if column == t.column && column.IsClosed() {
		return nil
	}
	// A pointer left past the end of a list would keep a slab of an old cache alive.
	clear(s.entries)
	clear(t.rows)
	t.column = nil // until the table is whole
	s.entries = vec.Resize(s.entries, len(column.Words))
	if err := s.lookUp(s.entries, source, column, &t.scratch); err != nil {
		return err
	}
	t.column = column
	s.entries = append(s.entries, source.outside...)
	t.rows = vec.Resize(t.rows, len(s.entries))
	for id, e := range s.entries { // a short loop, so that many reads are under way at once
		t.rows[id] = e.firstScore()
	}
	for k := range t.digests {
		digests := vec.Resize(t.digests[k], len(t.rows))
		for id, e := range s.entries {
			digests[id] = source.digests(e)[k]
		}
		t.digests[k] = digests
	}
	for k := range t.numbers {
		numbers := vec.Resize(t.numbers[k], len(t.rows))
		for id, e := range s.entries {
			numbers[id] = source.numbers(e)[k]
		}
		t.numbers[k] = numbers
	}
	return nil
}

// runMarker runs the marker of source i, which is the k-th of those on a table.
func (s *Scorer) runMarker(i int, read *table, k int) error {
	marker, column := s.sources[i].Marker, s.tables[i].column
	if column == nil {
		column = marker.NewColumn()
	}
	words, source := len(read.column.Words), s.sources[marker.Source]
	s.markerInput.Ends = s.input.Ends
	s.markerInput.Notes = read.numbers[len(source.keptNumbers)+k][:words]
	s.markerInput.Digests = read.digests[slices.Index(source.keptDigests, marker.Node)][:words]
	marker.Run(column, read.column, &s.markerInput)
	return s.fillTable(i, column)
}

// Fill puts in a lattice the sentence of the window from start to end.
func (s *Scorer) Fill(l *crf.Lattice, start, end int) error { return s.FillOnly(l, start, end, nil) }

// FillOnly is like Fill, but the scores are right only for some tokens, which are in
// order and count from start. Nil means all.
func (s *Scorer) FillOnly(l *crf.Lattice, start, end int, tokens []uint32) error {
	l.Reset(end - start)
	if start == end {
		return nil
	}
	scores, stride := l.Scores()
	n, cells := end-start, vec.Cells(scores)
	if s.arithmetic == vec.Shorts || s.program.Candidates != nil {
		s.cells = vec.Resize(s.cells, n*s.stride)
		cells = s.cells
		clear(cells)
	}
	s.pad(start, end)
	if tokens != nil {
		s.demand.only(tokens)
	} else {
		s.settle(scores, stride, n)
	}
	s.findSpanning(s.spanning, n) // first, so that their postings arrive while the rows are added
	s.addRows(cells)
	s.addSpanning(cells, s.spanning)
	s.takeSums(vec.Matrix{Data: scores, Rows: n, Stride: stride})
	if len(s.pairs) > 0 {
		pairs, _ := l.PairScores()
		s.findSpanning(s.pairs, n)
		s.addSpanning(vec.Cells(pairs), s.pairs)
	}
	if s.input.Attributes != nil {
		return s.addGiven(vec.Cells(scores), start, end)
	}
	return nil
}

// settle gives each settled token of a sentence its score, and demands those of the others.
func (s *Scorer) settle(scores []float32, stride, n int) {
	if s.program.Candidates == nil {
		s.demand.all(n)
		return
	}
	t := &s.tables[s.program.Candidates.Terms[0].Source]
	settled, scored, count := t.numbers[len(t.numbers)-1], vec.Resize(s.demand.scored, n), 0
	for token, id := range t.padded[s.program.Reach:][:n] { // without branches, which could not be foreseen
		label := int(settled[id])
		isSettled := min(label, 1)
		scores[token*stride+label-isSettled] += float32(isSettled * crf.CandidateBonus)
		scored[count] = uint32(token)
		count += 1 - isSettled
	}
	s.demand.only(scored[:count])
}

// takeSums adds the sums of the tokens that are not settled to their scores, unless they were made there.
func (s *Scorer) takeSums(scores vec.Matrix) {
	if s.arithmetic == vec.Shorts {
		vec.Widen(scores, s.cells, s.demand.scored, s.unit)
	} else if s.program.Candidates != nil {
		for _, t := range s.demand.scored {
			row := scores.Row(int(t))
			for y, sum := range s.cells[int(t)*s.stride:][:s.stride] {
				row[y] += math.Float32frombits(sum)
			}
		}
	}
}

// pad sets each table's padded ids for a sentence.
func (s *Scorer) pad(start, end int) {
	reach := s.program.Reach
	for i := range s.tables {
		t := &s.tables[i]
		t.padded = vec.Resize(t.padded, end-start+2*reach)
		copy(t.padded[reach:], t.column.IDs[start:end])
		outside := len(t.column.Words)
		for k := range reach {
			t.padded[k], t.padded[reach+end-start+k] = int32(outside+k), int32(outside+reach+k)
		}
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

// findSpanning sets the places to the postings of each family in turn, where they are in demand in a sentence of n tokens.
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

// addGiven adds the attributes that come with the tokens.
func (s *Scorer) addGiven(cells []uint32, start, end int) error {
	given := s.input.Attributes[start:end]
	s.keys = s.keys[:0]
	for t, attributes := range given {
		for _, a := range attributes {
			if !(math.Abs(a.Value) <= crf.MaxValue) {
				return &extract.ValueError{Token: start + t, Err: fmt.Errorf("%q has the value %g; give one within ±%g", a.Name, a.Value, crf.MaxValue)}
			}
			s.keys = append(s.keys, polyhash.Of(a.Name).After(s.singleCatchAll.salt))
		}
	}
	s.places = vec.Resize(s.places, len(s.keys))
	s.index.GetAll(s.places, s.keys)
	vec.Prefetch(s.postings, s.places, 1)
	places := s.places
	for t, attributes := range given {
		for i, a := range attributes {
			s.postings.AddScaled(cells, t*s.stride, places[i], float32(a.Value))
		}
		places = places[len(attributes):]
	}
	return nil
}
