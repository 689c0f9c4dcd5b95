// Package morph chooses each word's morphological features and lemma, given its
// part of speech. Both have far too many values to be the labels of a CRF, so
// each word gets a few candidates, and a log-linear model ranks those.
package morph

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/chaintag/chaintag/crf"
)

// None is the label of a word without features, and of one whose lemma is not known.
const None = "_"

// NewLattice returns a lattice whose labels are the slots in a list of candidates.
func NewLattice(slots int) *crf.Lattice {
	model, _ := crf.NewModel(slots, nil, func(func(crf.Weight) bool) {}) // it has no weights that could be wrong
	return model.NewLattice()
}

// Options say how to train.
type Options struct {
	Seed uint64
	// Progress is told after each pass the loss in it, and the fraction done. It may be nil.
	Progress func(pass int, loss, done float64)
}

// runPasses calls learn for each of n examples, in a new order each time.
func (o Options) runPasses(ctx context.Context, passes, n int, learn func(i int) (loss float64)) error {
	random := rand.New(rand.NewPCG(o.Seed, 0))
	for pass := 1; pass <= passes; pass++ {
		loss := 0.0
		for _, i := range random.Perm(n) {
			if err := ctx.Err(); err != nil {
				return err
			}
			loss += learn(i)
		}
		if o.Progress != nil {
			o.Progress(pass, loss, float64(pass)/float64(passes))
		}
	}
	return nil
}

// An ftrl learns sparse weights online, by FTRL-Proximal (McMahan et al. 2013).
// With the sum n of a weight's squared gradients, and their sum z less the pull
// of its earlier values,
//
//	w = −sign(z)·max(|z| − l1, 0) / ((1 + √n)/rate + l2)
type ftrl struct {
	rate, l1, l2 float32
	weights      []float32
	sums         []struct{ z, n float32 }
}

func newFTRL(size int, rate, l1, l2 float32) *ftrl {
	return &ftrl{rate, l1, l2, make([]float32, size), make([]struct{ z, n float32 }, size)}
}

// negligible is a gradient that is not worth a step.
const negligible = 1e-3

func (f *ftrl) step(i int, gradient float32) {
	s := &f.sums[i]
	before := sqrt(s.n)
	s.n += gradient * gradient
	after := sqrt(s.n)
	s.z += gradient - (after-before)/f.rate*f.weights[i]
	f.weights[i] = (min(max(s.z, -f.l1), f.l1) - s.z) / ((1+after)/f.rate + f.l2)
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
