package words

import (
	"context"

	"github.com/chaintag/chaintag/rbm"
)

// windows shows an RBM each sampled occurrence of a word, among its neighbours.
// Shapes take the first numbers of the vocabulary.
type windows struct {
	rows   []token
	around []neighbours
}

func (w *windows) Len() int   { return len(w.rows) }
func (w *windows) Width() int { return 2*contextRadius + 1 }

func (w *windows) Row(i int, dst []float32) {
	around := w.around[i]
	for place, t := range [...]token{around[0], around[1], w.rows[i], around[2], around[3]} {
		dst[place] = float32(t + token(shapes))
	}
}

// learnWindows returns the word embeddings of a word-observation RBM.
func learnWindows(ctx context.Context, s *sample, dimensions int, opts rbm.Options) ([]float32, error) {
	var data windows
	for row, occurrences := range s.occurrences {
		data.around = append(data.around, occurrences...)
		for range occurrences {
			data.rows = append(data.rows, token(row))
		}
	}
	spec := rbm.Spec{Kind: rbm.WordWindow, Vocabulary: len(s.words) + int(shapes), Embedding: dimensions, Hidden: 128}
	m, err := rbm.Train(ctx, spec, &data, opts)
	if m == nil {
		return nil, err
	}
	vectors := m.Parameters().Embeddings[int(shapes)*dimensions:]
	normalise(vectors, dimensions, len(s.words))
	return vectors, nil
}
