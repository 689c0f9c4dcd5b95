package words

import (
	"context"
	"math"

	"github.com/chaintag/chaintag/internal/vec"
	"github.com/chaintag/chaintag/rbm"
)

const (
	maxBagOccurrences = 2000   // occurrences of a word; more hardly change its bags
	ownUnitWords      = 1500   // neighbours that have a unit of their own
	trainedWords      = 50_000 // the RBM learns from these; rarer words' bags are mostly noise
)

// bagLengths weighs the neighbours at each offset.
var bagLengths = [2 * contextRadius]float32{20, 40, 40, 20}

// bags shows an RBM each word as one bag of neighbours for each offset.
type bags struct {
	*sample
	rows  int
	units []int32 // by token + shapes: the unit that stands for it in a bag
	width int     // of a bag
}

func newBags(s *sample) bags {
	own := min(len(s.words), ownUnitWords)
	b := bags{sample: s, rows: len(s.words), width: vec.Pad(int(shapes) + own)}
	for form := shapes - 1; form >= 0; form-- {
		b.units = append(b.units, int32(form))
	}
	for row, word := range s.words {
		unit := int(shapes) + row
		if row >= own {
			unit = int(shapeOf(word))
		}
		b.units = append(b.units, int32(unit))
	}
	return b
}

func (b bags) Len() int   { return b.rows }
func (b bags) Width() int { return len(bagLengths) * b.width }

// Row takes the square roots of the counts, so that "the" and "," do not dominate,
// and scales each bag to a fixed length, so that frequency does not show.
func (b bags) Row(row int, dst []float32) {
	clear(dst)
	used := make([]int32, 0, maxBagOccurrences)
	for offset, length := range bagLengths {
		bag := dst[offset*b.width:][:b.width]
		used = used[:0]
		for _, around := range b.occurrences[row] {
			unit := b.units[around[offset]+token(shapes)]
			bag[unit]++
			if bag[unit] == 1 {
				used = append(used, unit)
			}
		}
		var total float32
		for _, unit := range used {
			bag[unit] = float32(math.Sqrt(float64(bag[unit])))
			total += bag[unit]
		}
		for _, unit := range used {
			bag[unit] *= length / total
		}
	}
}

// learnBags returns the input that each word gives the hidden units of a
// replicated softmax.
func learnBags(ctx context.Context, s *sample, dimensions int, opts rbm.Options) ([]float32, error) {
	all := newBags(s)
	common := all
	common.rows = min(all.rows, trainedWords)
	m, err := rbm.Train(ctx, rbm.Spec{Kind: rbm.ReplicatedSoftmax, Bags: len(bagLengths), Hidden: dimensions}, common, opts)
	if m == nil {
		return nil, err
	}
	inputs, err := m.Transform(context.WithoutCancel(ctx), all, rbm.TransformOptions{Inputs: true, Threads: opts.Threads})
	if err != nil {
		return nil, err
	}
	normalise(inputs.Values, dimensions, common.rows)
	return inputs.Values, nil
}
