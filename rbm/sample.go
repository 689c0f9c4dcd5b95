package rbm

import (
	"cmp"
	"context"
	"math"
)

// SampleOptions adjust [Model.Sample]. The zero value gives the defaults.
type SampleOptions struct {
	Steps int // of Gibbs sampling in each chain; default 1,000
	// Start holds rows for the chains to start at, in turn. Without it they
	// start at noise.
	Start Data
	// Length is the number of words in each bag of a ReplicatedSoftmax when there
	// is no Start; default 100.
	Length int
	// Means ends each chain at the visible layer's mean rather than at a draw,
	// which makes clearer pictures.
	Means bool

	Threads int // 0 means all cores; results do not depend on it
	Seed    uint64
}

// Sample returns the last states of n independent Gibbs chains.
func (m *Model) Sample(ctx context.Context, n int, opts SampleOptions) (*Matrix, error) {
	steps, length := cmp.Or(opts.Steps, 1000), cmp.Or(opts.Length, 100)
	err := cmp.Or(within("the number of samples", n, maxFloats/m.spec.Visible),
		within("the number of Gibbs steps", steps, math.MaxInt32), within("the length of a document", length, 1e6))
	if err != nil {
		return nil, err
	}
	start, err := m.independent()
	if err != nil {
		return nil, err
	}
	blank := m.blank(length)
	starts := cycled{&Matrix{Values: blank, Columns: len(blank)}, n}
	if opts.Start != nil {
		starts.Data = opts.Start
		if opts.Start.Len() == 0 {
			return nil, errNoData
		}
		if err := m.checkNames(opts.Start); err != nil {
			return nil, err
		}
	}
	out := &Matrix{Values: make([]float32, n*m.spec.Visible), Columns: m.spec.Visible, Image: m.spec.Image}
	err = m.eachBatch(ctx, starts, false, opts.Threads, func(b batch, first int) {
		b.seed(opts.Seed, first)
		if opts.Start == nil {
			start.drawUnconnected(b, blank)
		}
		for step := 1; step <= steps && ctx.Err() == nil; step++ {
			m.infer(b)
			m.drawHidden(b)
			m.family.down(b, opts.Means && step == steps)
		}
		for i := range b.rows {
			copy(out.row(first+i), b.v.Row(i))
			m.restore(out.row(first + i))
		}
	})
	if err != nil {
		return nil, err
	}
	return out, nil
}

// cycled repeats or cuts data to a number of rows.
type cycled struct {
	Data
	rows int
}

func (c cycled) Len() int                 { return c.rows }
func (c cycled) Row(i int, dst []float32) { c.Data.Row(i%c.Data.Len(), dst) }
