package rbm_test

import (
	"context"
	"fmt"
	"log"

	"github.com/chaintag/chaintag/rbm"
)

func Example() {
	// Either the left two units are on, or the right two.
	data := &rbm.Matrix{Columns: 4, Values: []float32{
		1, 1, 0, 0,
		0, 0, 1, 1,
	}}
	ctx := context.Background()
	model, err := rbm.Train(ctx, rbm.Spec{Kind: rbm.Binary, Hidden: 4}, data,
		rbm.Options{Method: rbm.Contrastive, Epochs: 2000})
	if err != nil {
		log.Fatal(err)
	}
	score, err := model.Score(ctx, data, rbm.ScoreOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("log-likelihood %.0f, against %.0f for independent units\n", score.LogLikelihood, score.Independent)
	// Output: log-likelihood -1, against -3 for independent units
}

func ExampleNew() {
	model, err := rbm.New(rbm.Spec{Visible: 3, Hidden: 2}, rbm.Parameters{
		Weights:     []float32{1, -0.5, 0.5, 1, -1, 0.25},
		VisibleBias: []float32{0.1, -0.2, 0.3},
		HiddenBias:  []float32{-0.1, 0.2},
	})
	if err != nil {
		log.Fatal(err)
	}
	hidden, _ := model.HiddenProbabilities([]float32{1, 0, 1})
	score, _ := model.Score(context.Background(), &rbm.Matrix{Columns: 3, Values: []float32{1, 0, 1}}, rbm.ScoreOptions{})
	fmt.Printf("%.3f, log Z = %.3f\n", hidden, score.Partition.LogZ)
	// Output: [0.475 0.488], log Z = 4.152
}
