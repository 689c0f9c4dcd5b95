// Package words learns a word table from plain text with a restricted
// Boltzmann machine. Words that occur in like contexts get near vectors and the
// same classes, which lets a tagger treat a word that its training file lacks
// like those that it has.
package words

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/kmeans"
	"github.com/chaintag/chaintag/internal/vec"
	"github.com/chaintag/chaintag/rbm"
)

// A Method says how text is shown to the RBM.
type Method int

const (
	// Bags shows each word once, as bags of its neighbours, to a replicated
	// softmax. A word's vector is the input that it gives the hidden units.
	Bags Method = iota
	// Windows shows runs of five words to a word-observation RBM. A word's
	// vector is its embedding there.
	Windows
)

// A recipe is a method's way of learning vectors, and its defaults.
type recipe struct {
	learn                         func(ctx context.Context, s *sample, dimensions int, opts rbm.Options) ([]float32, error)
	maxPerWord                    int64 // the most occurrences to sample
	dimensions, epochs, batchSize int
}

var recipes = map[Method]recipe{
	Bags:    {learn: learnBags, maxPerWord: maxBagOccurrences, dimensions: 128, epochs: 8, batchSize: 128},
	Windows: {learn: learnWindows, maxPerWord: 60, dimensions: 48, epochs: 1, batchSize: 256},
}

// Options adjust [Train]. The zero value gives the defaults.
type Options struct {
	Method     Method
	MinCount   int   // times that a word must occur; default 2
	MaxWords   int   // the commonest so many are kept; default 250,000
	Dimensions int   // of the vectors; default 128 for Bags and 48 for Windows
	Classes    []int // at each granularity; default 32, 128, 512 and 2,048
	Epochs     int   // default 8 for Bags and 1 for Windows

	Threads  int // 0 means all cores; the table does not depend on it
	Seed     uint64
	Progress func(Progress)
}

// Progress says what training is about to do or has just done.
type Progress struct {
	Stage       string // "sampling", "training" or "clustering"
	Done, Total int    // epochs of training
}

// Check reports whether [Train] would accept o, so that a mistake can be found
// before the text is read.
func (o Options) Check() error {
	_, err := o.complete()
	return err
}

func (o Options) complete() (Options, error) {
	o.MinCount = cmp.Or(o.MinCount, 2)
	o.MaxWords = cmp.Or(o.MaxWords, 250_000)
	o.Dimensions = cmp.Or(o.Dimensions, recipes[o.Method].dimensions)
	o.Epochs = cmp.Or(o.Epochs, recipes[o.Method].epochs)
	o.Classes = slices.Sorted(slices.Values(o.Classes))
	if len(o.Classes) == 0 {
		o.Classes = []int{32, 128, 512, 2048}
	}
	if o.Progress == nil {
		o.Progress = func(Progress) {}
	}
	within := func(what string, n, low, high int) error {
		if n < low || n > high {
			return fmt.Errorf("%s is %d; it must be from %d to %d", what, n, low, high)
		}
		return nil
	}
	return o, cmp.Or(
		within("the method", int(o.Method), int(Bags), int(Windows)),
		within("the minimum count", o.MinCount, 1, 1<<30),
		within("the number of words", o.MaxWords, 2, maxTypes),
		within("the number of dimensions", o.Dimensions, 1, 1024),
		within("the number of epochs", o.Epochs, 1, 1<<20),
		within("a number of classes", o.Classes[0], 1, 1<<16),
		within("a number of classes", slices.Max(o.Classes), 1, 1<<16),
	)
}

// Train learns a table of the corpus's words, commonest first. Case is kept;
// all digits are alike, as are curly and straight quotes. If the context ends
// once training has begun, it makes the table from what has been learnt, and
// returns it along with the context's error.
func Train(ctx context.Context, corpus *Corpus, opts Options) (*features.WordTable, error) {
	opts, err := opts.complete()
	if err != nil {
		return nil, err
	}
	opts.Progress(Progress{"sampling", 0, opts.Epochs})
	s, err := corpus.sample(ctx, opts)
	if err != nil {
		return nil, err
	}
	recipe, entries := recipes[opts.Method], features.WordEntries{Words: s.words, Fold: true}
	training := rbm.Options{Epochs: opts.Epochs, BatchSize: recipe.batchSize, Threads: opts.Threads, Seed: opts.Seed}
	training.Progress = func(p rbm.Progress) { opts.Progress(Progress{"training", p.Done, p.Total}) }
	entries.Vectors, err = recipe.learn(ctx, s, opts.Dimensions, training)
	if err != nil {
		return nil, err
	}
	opts.Progress(Progress{"clustering", opts.Epochs, opts.Epochs})
	entries.Classes = kmeans.Cluster(entries.Vectors, opts.Dimensions, opts.Classes, kmeans.Options{Threads: opts.Threads, Seed: opts.Seed})
	table, err := features.NewWordTable(entries)
	return table, cmp.Or(err, ctx.Err())
}

// normalise takes the mean of the first so many vectors from each, and scales
// it to unit length.
func normalise(vectors []float32, dimensions, first int) {
	mean := make([]float32, dimensions)
	for v := range slices.Chunk(vectors[:first*dimensions], dimensions) {
		vec.Axpy(mean, 1/float32(first), v)
	}
	for v := range slices.Chunk(vectors, dimensions) {
		vec.Axpy(v, -1, mean)
		kmeans.Normalise(v)
	}
}
