package labeller

import (
	"fmt"
	"math"

	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/vec"
)

// A Scorer turns sequences into lattices. It sums each shared set of attributes
// into a row of scores once, so a known word costs a few vector additions. It
// is not safe for concurrent use.
type Scorer struct {
	model     *Model
	lattice   *crf.Lattice
	extractor *features.Extractor
	rows      vec.Matrix // by shared set
	maxSets   int
}

// The rows that a Scorer keeps are bounded in number and in bytes.
const (
	maxSets      = 320_000
	maxRowsBytes = 64 << 20
)

// NewScorer returns a scorer that knows no words yet.
func (m *Model) NewScorer() *Scorer {
	s := &Scorer{model: m, lattice: m.CRF.NewLattice(), rows: vec.NewMatrix(0, m.CRF.Labels())}
	if m.Plan != nil {
		s.maxSets = min(maxSets, maxRowsBytes/(4*s.rows.Stride))
		s.extractor = m.Plan.NewExtractor(m.Dictionary, features.ExtractorOptions{MaxSets: s.maxSets})
	}
	return s
}

// define sums the sets that are new.
func (s *Scorer) define(found *features.Extraction) {
	for _, set := range found.NewSets {
		for int(set) >= s.rows.Rows {
			s.grow()
		}
		clear(s.rows.Row(int(set)))
	}
	s.model.CRF.AddScores(s.rows.Data, s.rows.Stride, found.Members...)
}

// grow takes few steps, as the pages of a large matrix cost nothing until used.
func (s *Scorer) grow() {
	old, rows := s.rows, s.rows.Rows*3/2
	for _, step := range []int{s.maxSets + s.maxSets/16, s.maxSets / 16, s.maxSets / 256} {
		if step > old.Rows {
			rows = step
		}
	}
	s.rows = vec.NewMatrix(rows, old.Stride)
	copy(s.rows.Data, old.Data)
}

// Score returns the lattice of a sequence, which is valid until the next call.
func (s *Scorer) Score(in Input) (*crf.Lattice, error) { return s.lattice, s.Fill(s.lattice, in) }

// Fill is like Score, but puts the sequence in the caller's lattice.
func (s *Scorer) Fill(l *crf.Lattice, in Input) error {
	l.Reset(in.Len)
	for t, attributes := range in.Attributes {
		for _, a := range attributes {
			if !(math.Abs(a.Value) <= crf.MaxValue) {
				return &features.ValueError{Token: t, Err: fmt.Errorf("%q has the value %g; give one within ±%g", a.Name, a.Value, crf.MaxValue)}
			}
			l.Add(t, s.model.Dictionary.ID(a.Name), float32(a.Value))
		}
	}
	if s.extractor == nil {
		return nil
	}
	found, err := s.extractor.Extract(in.Columns, in.Len)
	if s.define(found); err != nil {
		return err
	}
	scores, stride := l.Scores()
	vec.GatherRows(vec.Matrix{Data: scores, Rows: in.Len, Stride: stride}, s.rows, found.Sets)
	s.model.CRF.AddScores(scores, stride, found.Singles...)
	for _, hit := range found.Pairs {
		l.AddPair(int(hit.At), int(hit.ID), hit.Value)
	}
	return nil
}
