// Package rbm trains, scores and samples restricted Boltzmann machines.
//
// An RBM gives a row of visible values v the probability Σₕ exp(−E(v,h))/Z,
// where h is a layer of binary hidden units. The kinds listed under [Kind]
// differ in what v holds; all are trained by [Train] and used as a [Model].
package rbm

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/chaintag/chaintag/internal/parallel"
)

// A Model is an RBM of any kind. It is immutable and safe for concurrent use.
// Its methods take and give values in the data's own units.
type Model struct {
	spec        Spec
	family      family
	mean, scale []float32 // empty unless values are standardised
	baseBias    []float32 // the visible bias of the model that annealing starts from
	names       []string  // of the columns that it was trained on, if they had any
}

// Spec returns the model's kind and size, with the defaults filled in.
func (m *Model) Spec() Spec {
	s := m.spec
	s.Filters = slices.Clone(s.Filters)
	return s
}

func (m *Model) standardise(v []float32) {
	for i, mean := range m.mean {
		v[i] = (v[i] - mean) / m.scale[i]
	}
}

// restore undoes standardise.
func (m *Model) restore(v []float32) {
	for i, mean := range m.mean {
		v[i] = v[i]*m.scale[i] + mean
	}
}

// observe returns a batch of the one row v, with its hidden layer inferred.
func (m *Model) observe(v []float32) (batch, error) {
	if len(v) != m.spec.Visible {
		return batch{}, wrongLength("the visible layer", len(v), m.spec.Visible)
	}
	if err := m.spec.check(v, false); err != nil {
		return batch{}, err
	}
	b := m.newBatch(1)
	copy(b.v.Data, v)
	m.standardise(b.v.Data)
	m.infer(b)
	return b, nil
}

func (m *Model) checkHidden(h []float32) error {
	if len(h) != m.spec.Hidden {
		return wrongLength("the hidden layer", len(h), m.spec.Hidden)
	}
	if j := slices.IndexFunc(h, func(x float32) bool { return !(0 <= x && x <= 1) }); j >= 0 {
		return fmt.Errorf("hidden unit %d is %v; it must be from 0 to 1", j+1, h[j])
	}
	return nil
}

// Energy returns E(v,h). A spike-and-slab model takes a slab for each hidden
// unit, or nil to integrate them out; other kinds take nil.
func (m *Model) Energy(v, h, slabs []float32) (float64, error) {
	b, err := m.observe(v)
	err = cmp.Or(err, m.checkHidden(h))
	if err != nil {
		return 0, err
	}
	energy := m.family.base(b.v.Data[:len(v)]) - dot(b.z.Data, h)
	if slabs == nil {
		return energy, nil
	}
	s, ok := m.family.(*spikeSlab)
	if !ok {
		return 0, fmt.Errorf("a %v model has no slabs; pass nil", m.spec.Kind)
	}
	if len(slabs) != len(h) {
		return 0, wrongLength("the layer of slabs", len(slabs), len(h))
	}
	return energy + s.slabEnergy(b, h, slabs), nil
}

// FreeEnergy returns F(v), for which p(v) = exp(−F(v))/Z. For a
// ReplicatedSoftmax that is the probability of the words in any one order.
func (m *Model) FreeEnergy(v []float32) (float64, error) {
	b, err := m.observe(v)
	if err != nil {
		return 0, err
	}
	return m.freeEnergy(b, 0), nil
}

// freeEnergy is that of a row on which up has been called. It overwrites the row's z.
func (m *Model) freeEnergy(b batch, row int) float64 {
	return m.family.base(b.v.Row(row)[:m.spec.Visible]) - softplusSum(b.z.Row(row)[:m.spec.Hidden])
}

// HiddenProbabilities returns p(hⱼ=1|v) for each hidden unit. For many rows,
// [Model.Transform] is faster.
func (m *Model) HiddenProbabilities(v []float32) ([]float32, error) {
	b, err := m.observe(v)
	if err != nil {
		return nil, err
	}
	return b.q.Data[:m.spec.Hidden], nil
}

// maxCovariance is the most visible units whose covariance is ever written out.
const maxCovariance = 4096

// VisibleMeans returns E[v|h]. For a ReplicatedSoftmax that is each word's
// probability, and for a WordWindow the same for one place after another.
func (m *Model) VisibleMeans(h []float32) ([]float32, error) {
	if err := m.checkHidden(h); err != nil {
		return nil, err
	}
	if m.spec.Kind.hasSlabs() && m.spec.Visible > maxCovariance {
		return nil, fmt.Errorf("the means of a spike-and-slab model are limited to %d visible units; use Sample", maxCovariance)
	}
	v := m.family.means(h, m.blank(1))
	m.restore(v)
	return v, nil
}

// blank returns a valid row in which each bag, if there are any, has so many words.
func (m *Model) blank(length int) []float32 {
	v := make([]float32, m.spec.Visible)
	for bag := range m.spec.Bags {
		v[bag*len(v)/m.spec.Bags] = float32(length)
	}
	return v
}

// TransformOptions adjust [Model.Transform].
type TransformOptions struct {
	// Inputs gives each hidden unit's input, the log-odds of its being on.
	Inputs  bool
	Threads int
}

// Transform returns the hidden probabilities for each row of data.
func (m *Model) Transform(ctx context.Context, data Data, opts TransformOptions) (*Matrix, error) {
	out := &Matrix{Values: make([]float32, data.Len()*m.spec.Hidden), Columns: m.spec.Hidden}
	err := m.eachBatch(ctx, data, false, opts.Threads, func(b batch, first int) {
		m.infer(b)
		result := b.q
		if opts.Inputs {
			result = b.z
		}
		for i := range b.rows {
			copy(out.row(first+i), result.Row(i))
		}
	})
	if err != nil {
		return nil, err
	}
	return out, nil
}

// batchRows is the size of a batch outside training: enough to keep the matrix
// kernels busy, unless that would take much memory.
func (m *Model) batchRows() int { return min(64, max(1, 1<<21/m.floatsPerRow())) }

// eachBatch checks and standardises the rows of data, and passes them to do in
// parallel, in batches that do may overwrite.
func (m *Model) eachBatch(ctx context.Context, data Data, whole bool, threads int, do func(b batch, first int)) error {
	if err := cmp.Or(m.spec.checkWidth(data), m.checkNames(data)); err != nil {
		return err
	}
	size := min(m.batchRows(), max(1, data.Len()))
	batches, errs := make([]batch, parallel.Threads(threads)), make([]error, (data.Len()+size-1)/size)
	parallel.For(threads, len(errs), func(worker, k int) {
		errs[k] = ctx.Err()
		if errs[k] != nil {
			return
		}
		if batches[worker].rows == nil {
			batches[worker] = m.newBatch(size)
		}
		b := batches[worker].slice(0, min(size, data.Len()-k*size))
		for i := range b.rows {
			v := b.v.Row(i)[:m.spec.Visible]
			errs[k] = m.spec.read(data, k*size+i, v, whole)
			if errs[k] != nil {
				return
			}
			m.standardise(v)
		}
		do(b, k*size)
	})
	return cmp.Or(cmp.Or(errs...), ctx.Err())
}
