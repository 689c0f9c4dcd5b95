package rbm

import (
	"context"
	"errors"
	"fmt"
	"math"
)

// Data is rows of visible values. It need not be held in memory as such.
type Data interface {
	Len() int   // the number of rows
	Width() int // the number of values in each
	// Row sets all of dst to row i. It is called from several goroutines at once.
	Row(i int, dst []float32)
}

var errNoData = errors.New("the data has no rows")

// checkWidth reports whether data has rows of the model's length.
func (s Spec) checkWidth(data Data) error {
	if m, ok := data.(*Matrix); ok && m.Len()*m.Columns != len(m.Values) {
		return fmt.Errorf("%d values do not fill rows of %d", len(m.Values), m.Columns)
	}
	if data.Width() != s.Visible {
		return fmt.Errorf("the data has %d values in a row, but the model has %d visible units", data.Width(), s.Visible)
	}
	return nil
}

func namesOf(data Data) []string {
	if m, ok := data.(*Matrix); ok {
		return m.Names
	}
	return nil
}

// checkNames reports whether a column that the model was trained on has moved. It may have been renamed.
func (m *Model) checkNames(data Data) error {
	places := make(map[string]int, len(m.names))
	for i, name := range m.names {
		places[name] = i
	}
	for i, name := range namesOf(data) {
		if place, known := places[name]; known && (i >= len(m.names) || m.names[i] != name) {
			return fmt.Errorf("the column %.40q is number %d, but was number %d in training; put the columns in that order", name, i+1, place+1)
		}
	}
	return nil
}

// read sets v to row i of data, and checks it.
func (s Spec) read(data Data, i int, v []float32, whole bool) error {
	data.Row(i, v)
	if err := s.check(v, whole); err != nil {
		return fmt.Errorf("row %d: %w", i+1, err)
	}
	return nil
}

// A summary is what training needs to know of the data beforehand.
type summary struct {
	rows         int
	mean         []float64 // of each visible unit, once standardised
	length       float64   // of the mean document, or else 1
	words        []float64 // how often each word of a WordWindow occurs
	shift, scale []float32 // standardise real numbers
}

func summarise(ctx context.Context, spec Spec, data Data) (*summary, error) {
	if err := spec.checkWidth(data); err != nil {
		return nil, err
	}
	s := &summary{rows: data.Len(), mean: make([]float64, spec.Visible), length: 1, words: make([]float64, spec.Vocabulary)}
	v, squares := make([]float32, spec.Visible), make([]float64, spec.Visible)
	for i := range s.rows {
		if err := errors.Join(ctx.Err(), spec.read(data, i, v, false)); err != nil {
			return nil, err
		}
		addToMoments(s.mean, squares, v, i+1)
		if spec.Kind == WordWindow {
			for _, word := range v {
				s.words[int(word)]++
			}
		}
	}
	if spec.Kind == ReplicatedSoftmax {
		s.length = max(1, sum(s.mean))
	}
	if spec.Kind.continuous() {
		s.standardise(squares, spec.Image != Image{})
	}
	return s, nil
}

// addToMoments adds row n to Welford's running mean and sum of squares.
func addToMoments(mean, squares []float64, v []float32, n int) {
	mean, squares, share := mean[:len(v)], squares[:len(v)], 1/float64(n)
	for k, x := range v {
		gap := float64(x) - mean[k]
		mean[k] += gap * share
		squares[k] += gap * (float64(x) - mean[k])
	}
}

// standardise gives each unit mean 0 and variance 1. Pixels share one scale, as
// those at the edge may hardly vary.
func (s *summary) standardise(squares []float64, pixels bool) {
	pooled := sum(squares) / float64(len(squares))
	for k, square := range squares {
		if pixels {
			square = pooled
		}
		scale := math.Sqrt(square / float64(s.rows))
		if scale < 1e-18 {
			scale = 1
		}
		s.shift, s.scale = append(s.shift, float32(s.mean[k])), append(s.scale, float32(scale))
	}
	clear(s.mean)
}
