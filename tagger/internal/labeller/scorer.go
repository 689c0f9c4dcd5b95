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
	describer
	input  Input
	tables []table // by source
	noted  extract.Noted
	hits   []hit
}

// A table is a source's words in this window. Its lists go by their ids, and
// then have the places outside a sentence.
type table struct {
	column  *extract.Column
	rows    []*entry            // nil where a word has no weights
	digests [][]polyhash.Digest // by kept node
	notes   [][]uint32          // by marker
	padded  []int32             // the ids along this sentence, and the program's reach on either side
}

// A hit is a posting, and where in the scores to add it.
type hit struct {
	at      int
	posting uint32
}

// NewScorer returns a scorer that has no window yet.
func (m *Model) NewScorer() *Scorer {
	s := &Scorer{describer: describer{Model: m}, tables: make([]table, len(m.sources))}
	for i, source := range m.sources {
		s.tables[i].digests, s.tables[i].notes = make([][]polyhash.Digest, len(source.kept)), make([][]uint32, len(source.markers))
	}
	return s
}

// Begin starts on a window. Here and in Fill, an error is an *[extract.ValueError].
func (s *Scorer) Begin(in Input) error {
	s.input = in
	for i, source := range s.sources {
		if source.Marker == nil {
			if err := s.describe(i, in.Columns[source.Column]); err != nil {
				return err
			}
		}
		for k, marked := range source.markers {
			s.mark(marked, &s.tables[i], k)
		}
	}
	return nil
}

// describe fills a source's table.
func (s *Scorer) describe(i int, column *extract.Column) error {
	source, t := s.sources[i], &s.tables[i]
	if column == t.column && column.IsClosed() {
		return nil
	}
	t.column, t.rows = nil, vec.Resize(t.rows, len(column.Words))
	if err := s.lookUp(t.rows, source, column); err != nil {
		return err
	}
	t.column, t.rows = column, append(t.rows, source.outside...)
	for k := range t.digests {
		t.digests[k] = vec.Resize(t.digests[k], len(t.rows))
	}
	for k := range t.notes {
		t.notes[k] = vec.Resize(t.notes[k], len(t.rows))
	}
	for id, e := range t.rows {
		for k, digest := range source.digests(e) {
			t.digests[k][id] = digest
		}
		for k, note := range source.notes(e) {
			t.notes[k][id] = note
		}
		if !e.hasWeights {
			t.rows[id] = nil
		}
	}
	return nil
}

// mark runs the marker of source i, which is the k-th of those on a table.
func (s *Scorer) mark(i int, read *table, k int) {
	marker, t := s.sources[i].Marker, &s.tables[i]
	if t.column == nil {
		_ = s.describe(i, extract.NewClosed(marker.Marks)) // it has no function that can fail
	}
	t.column.IDs = vec.Resize(t.column.IDs, s.input.Len())
	clear(t.column.IDs)
	words, kept := len(read.column.Words), s.sources[marker.Source].keptAt(marker.Node)
	s.noted.IDs, s.noted.Ends = read.column.IDs, s.input.Ends
	s.noted.Notes, s.noted.Digests = read.notes[k][:words], read.digests[kept][:words]
	marker.Mark(t.column.IDs, &s.noted)
}

// Fill puts in a lattice the sentence of the window from start to end.
func (s *Scorer) Fill(l *crf.Lattice, start, end int) error {
	l.Reset(end - start)
	if start == end {
		return nil
	}
	scores, _ := l.Scores()
	s.pad(start, end)
	s.findSpanning(false, end-start) // first, so that their postings arrive while the rows are added
	s.runs.Reset(scores)
	s.addRows()
	s.addHits(scores)
	if s.hasPairs {
		pairs, _ := l.PairScores()
		s.findSpanning(true, end-start)
		s.runs.Reset(pairs)
		s.addHits(pairs)
	}
	if s.input.Attributes != nil {
		return s.addGiven(scores, start, end)
	}
	return nil
}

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
func (s *Scorer) addRows() {
	reach := s.program.Reach
	for i, source := range s.sources {
		t := &s.tables[i]
		if source.rowLength == 0 {
			continue
		}
		at := (source.low - source.high) * s.stride
		for _, id := range t.padded[reach+source.low : len(t.padded)-reach+source.high] {
			if e := t.rows[id]; e != nil {
				s.runs.Add(at, source.row(e))
			}
			at += s.stride
		}
	}
	s.runs.Flush()
}

// findSpanning sets the hits of the spanning families of one kind, in a sentence of n tokens.
func (s *Scorer) findSpanning(pair bool, n int) {
	s.keys = s.keys[:0]
	for _, f := range s.spanning {
		if f.pair == pair {
			s.appendKeys(f, n)
		}
	}
	s.places, s.hits = vec.Resize(s.places, len(s.keys)), vec.Resize(s.hits, len(s.keys))
	s.index.GetAll(s.places, s.keys)
	vec.Prefetch(s.postings, s.places, 1)
	places, hits, found := s.places, s.hits, 0
	for _, f := range s.spanning {
		if f.pair != pair {
			continue
		}
		at := (f.low - f.high) * f.width
		for _, posting := range places[:f.positions(n)] {
			hits[found] = hit{at, posting}
			found += int(min(posting, 1))
			at += f.width
		}
		places = places[f.positions(n):]
	}
	s.hits = hits[:found]
}

// positions returns how many a family reads in a sentence of n tokens, from its lowest offset on.
func (f *family) positions(n int) int { return n + f.high - f.low }

func (s *Scorer) appendKeys(f *family, n int) {
	first := len(s.keys)
	s.keys = append(s.keys, make([]uint64, f.positions(n))...)
	keys := s.keys[first:]
	for p := range keys {
		keys[p] = f.salt
	}
	for term, x := range f.rule.Terms {
		t, literal := &s.tables[x.Source], f.literals[term]
		digests := t.digests[f.kept[term]]
		ids := t.padded[s.program.Reach+x.Position(f.low-anchor(f.rule), n):]
		if x.Absolute {
			for p, key := range keys {
				keys[p] = literal.After(digests[ids[0]].After(key))
			}
			continue
		}
		for p, id := range ids[:len(keys)] {
			keys[p] = literal.After(digests[id].After(keys[p]))
		}
	}
}

func (s *Scorer) addHits(scores []float32) {
	for _, h := range s.hits {
		s.postings.add(scores, &s.runs, h.at, h.posting)
	}
	s.runs.Flush()
}

// addGiven adds the attributes that come with the tokens.
func (s *Scorer) addGiven(scores []float32, start, end int) error {
	given := s.input.Attributes[start:end]
	s.keys = s.keys[:0]
	for t, attributes := range given {
		for _, a := range attributes {
			if !(math.Abs(a.Value) <= crf.MaxValue) {
				return &extract.ValueError{Token: start + t, Err: fmt.Errorf("%q has the value %g; give one within ±%g", a.Name, a.Value, crf.MaxValue)}
			}
			s.keys = append(s.keys, polyhash.Of(a.Name).After(s.singleRemainder.salt))
		}
	}
	s.places = vec.Resize(s.places, len(s.keys))
	s.index.GetAll(s.places, s.keys)
	vec.Prefetch(s.postings, s.places, 1)
	places := s.places
	for t, attributes := range given {
		for i, a := range attributes {
			s.postings.addScaled(scores, t*s.stride, places[i], float32(a.Value))
		}
		places = places[len(attributes):]
	}
	return nil
}
