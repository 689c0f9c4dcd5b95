package labeller

import (
	"fmt"
	"math"
	"slices"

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
	// Settled, if set, stands in for the model's candidates. It has for each token
	// 1 plus its only candidate, or 0.
	Settled []uint32
}

// Clone returns an input that does not change when the memory of this one is used again.
func (in Input) Clone() Input {
	clone := Input{extract.Window{Ends: slices.Clone(in.Ends)}, slices.Clone(in.Attributes), slices.Clone(in.Settled)}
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
	settled     []uint32 // as in Input, for every window
	scored      []uint32 // the tokens of one sentence that are not
	stretch
}

// A table is a source's words in this window. Its lists go by their ids, and
// then have the positions outside a sentence.
type table struct {
	column  *extract.Column
	rows    []*uint32           // the first score of each; nil where a word has no weights
	digests [][]polyhash.Digest // by kept node
	numbers [][]uint32          // by kept node, and then the notes by marker
	scratch []uint64            // the entries of words that the cache does not take
	padded  []int32             // the ids along the stretch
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
	s.input, s.first, s.end, s.furthest = in, 0, 0, 0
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
	s.findSettled()
	return nil
}

func (s *Scorer) findSettled() {
	s.settled = vec.Resize(s.settled, s.input.Len())
	if r := s.program.Candidates; r != nil && s.input.Settled == nil {
		t := &s.tables[r.Terms[0].Source]
		byWord := t.numbers[len(t.numbers)-1]
		for token, id := range t.column.IDs {
			s.settled[token] = byWord[id]
		}
		return
	}
	clear(s.settled)
	copy(s.settled, s.input.Settled)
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
func (s *Scorer) Fill(l *crf.Lattice, start, end int) error {
	l.Reset(end - start)
	if start == end {
		return nil
	}
	scores, stride := l.Scores()
	s.takeSums(vec.Matrix{Data: scores, Rows: end - start, Stride: stride}, s.settled[start:end], s.sumsFrom(start))
	if len(s.pairs) > 0 {
		pairs, _ := l.PairScores()
		s.findSpanning(s.pairs, end-start)
		s.addSpanning(vec.Cells(pairs), s.pairs)
	}
	if s.input.Attributes != nil {
		return s.addGiven(vec.Cells(scores), start, end)
	}
	return nil
}

// takeSums gives each settled token of a sentence its one score, and the others their sums.
func (s *Scorer) takeSums(scores vec.Matrix, settled, cells []uint32) {
	for t, label := range settled { // without branches, which could not be foreseen
		isSettled := min(label, 1)
		scores.Data[t*scores.Stride+int(label-isSettled)] += float32(isSettled * crf.CandidateBonus)
	}
	s.scored = appendUnsettled(s.scored[:0], settled, 0)
	if s.arithmetic == vec.Shorts {
		vec.Widen(scores, cells, s.scored, s.unit)
	} else if len(s.scored) == len(settled) {
		vec.Axpy(scores.Data, 1, vec.FloatsOf(cells))
	} else {
		for _, t := range s.scored {
			vec.Axpy(scores.Row(int(t)), 1, vec.FloatsOf(cells[int(t)*s.stride:]))
		}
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
