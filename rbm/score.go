package rbm

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/chaintag/chaintag/internal/vec"
)

// A Score says how well a model fits some data. Logarithms are natural, and
// means are over rows. A document's probability is that of its words in one order.
type Score struct {
	LogLikelihood float64 `json:"log_likelihood"`
	// Independent is the log-likelihood of the model that training began from,
	// in which each unit is on its own. LogLikelihood should be well above it.
	Independent float64 `json:"independent"`
	// Perplexity is that of a word, for the kinds that have words.
	Perplexity          float64 `json:"perplexity,omitempty"`
	PseudoLikelihood    float64 `json:"pseudo_likelihood"`
	ReconstructionError float64 `json:"reconstruction_error"`
	// Partition is the Z that was used. For documents of several lengths it is
	// the least certain one.
	Partition Partition `json:"partition"`
}

// Score measures the fit to data, whose counts must be whole numbers. For a
// ReplicatedSoftmax it has to find Z once for each length of document.
// [Model.PseudoLikelihood] needs no Z.
func (m *Model) Score(ctx context.Context, data Data, opts ScoreOptions) (Score, error) {
	s, err := m.likelihood(ctx, data, opts)
	if err == nil {
		s.PseudoLikelihood, err = m.PseudoLikelihood(ctx, data, opts)
	}
	if err == nil {
		s.ReconstructionError, err = m.reconstructionError(ctx, data, opts)
	}
	return s, err
}

func (m *Model) likelihood(ctx context.Context, data Data, opts ScoreOptions) (Score, error) {
	start, err := m.independent()
	if err != nil {
		return Score{}, err
	}
	baseEnergy, lengths := make([]float64, data.Len()), make([][]float32, data.Len())
	free, err := m.meanOverRows(ctx, data, true, opts, func(b batch, first int, scores []float64) {
		m.family.up(b)
		for i := range scores {
			v := b.v.Row(i)[:m.spec.Visible]
			scores[i], baseEnergy[first+i], lengths[first+i] = m.freeEnergy(b, i), start.family.base(v), m.lengths(v)
		}
	})
	if err != nil {
		return Score{}, err
	}
	rows := float64(data.Len())
	l, words := Score{LogLikelihood: -free, Independent: -sum(baseEnergy)/rows - m.logVolume()}, 0.0
	slices.SortFunc(lengths, slices.Compare)
	distinct := slices.CompactFunc(slices.Clone(lengths), slices.Equal)
	for i, length := range distinct {
		like, share := m.blank(0), 0.0
		for bag, n := range length {
			like[bag*len(like)/len(length)] = n
		}
		for ; len(lengths) > 0 && slices.Equal(lengths[0], length); lengths = lengths[1:] {
			share += 1 / rows
		}
		p, err := m.partition(ctx, like, opts.forPart(i, len(distinct)), len(distinct))
		if err != nil {
			return Score{}, err
		}
		if i == 0 || p.StandardError > l.Partition.StandardError {
			l.Partition = p
		}
		l.LogLikelihood -= share * p.LogZ
		l.Independent -= share * start.family.logMass(make([]float32, m.spec.Hidden), like)
		words += share * sum(length)
	}
	if m.spec.Kind == WordWindow {
		words = float64(m.spec.Visible)
	}
	if words > 0 {
		l.Perplexity = math.Exp(-l.LogLikelihood / words)
	}
	return l, nil
}

// forPart makes Progress count through several annealings as one.
func (o ScoreOptions) forPart(i, parts int) ScoreOptions {
	if report := o.Progress; report != nil {
		o.Progress = func(p Progress) {
			if parts == 1 || p.Done == p.Total {
				report(Progress{Done: i*p.Total + p.Done, Total: parts * p.Total})
			}
		}
	}
	return o
}

// independent returns a model that, with its hidden units off, is where training began.
func (m *Model) independent() (*Model, error) {
	start, err := m.withBaseBias()
	if err == nil && m.spec.Kind.hasSlabs() {
		start.family.(*spikeSlab).lambda.fill(func() float32 { return 1 })
	}
	return start, err
}

// lengths returns the number of words in each bag, if there are bags.
func (m *Model) lengths(v []float32) (lengths []float32) {
	for bag := range m.spec.Bags {
		size := len(v) / m.spec.Bags
		lengths = append(lengths, float32(sum(v[bag*size:][:size])))
	}
	return lengths
}

// meanOverRows averages the scores that score gives to the rows of seeded batches.
func (m *Model) meanOverRows(ctx context.Context, data Data, whole bool, opts ScoreOptions, score func(b batch, first int, scores []float64)) (float64, error) {
	if data.Len() == 0 {
		return 0, errNoData
	}
	scores := make([]float64, data.Len())
	err := m.eachBatch(ctx, data, whole, opts.Threads, func(b batch, first int) {
		b.seed(opts.Seed, first)
		score(b, first, scores[first:][:len(b.rows)])
	})
	if err != nil {
		return 0, err
	}
	mean := sum(scores) / float64(len(scores))
	if math.IsNaN(mean) || math.IsInf(mean, 0) {
		return 0, fmt.Errorf("the score is %v; the data lies far outside the range that the model was trained on", mean)
	}
	return mean, nil
}

// reconstructionError returns the mean squared difference, for each unit,
// between a row and the visible means given a draw of its hidden units. For a
// WordWindow it is the share of words that a Gibbs step changes. It is quick,
// but a low value does not show that the model is good.
func (m *Model) reconstructionError(ctx context.Context, data Data, opts ScoreOptions) (float64, error) {
	return m.meanOverRows(ctx, data, false, opts, func(b batch, first int, scores []float64) {
		m.infer(b)
		m.drawHidden(b)
		m.family.down(b, true)
		gap := make([]float32, m.spec.Visible)
		for i := range scores {
			data.Row(first+i, gap)
			m.restore(b.v.Row(i))
			vec.Axpy(gap, -1, b.v.Row(i)[:len(gap)])
			for _, x := range gap {
				if m.spec.Kind == WordWindow {
					x = min(abs(x), 1)
				}
				scores[i] += float64(x) * float64(x) / float64(len(gap))
			}
		}
	})
}
