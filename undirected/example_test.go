package undirected_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/chaintag/chaintag/undirected"
)

// Three friends tend to vote alike, and Ann votes yes.
func Example() {
	var m undirected.Model
	ann, bob, cat := m.AddVariable("Ann", 2), m.AddVariable("Bob", 2), m.AddVariable("Cat", 2)
	alike := []float64{3, 1, 1, 3} // no-no, no-yes, yes-no, yes-yes
	m.AddTable(alike, ann, bob)
	m.AddTable(alike, bob, cat)
	votes, err := m.Marginals(context.Background(), undirected.Evidence{ann: 1}, undirected.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f %v\n", votes.P[cat], votes.Exact)
	// Output: [0.375 0.625] true
}

// Two coins that agree in three throws out of four have a weight of log 3.
func ExampleFit() {
	var m undirected.Model
	agree := new(undirected.Weight)
	m.AddFeature(agree, []float64{1, 0, 0, 1}, m.AddVariable("left", 2), m.AddVariable("right", 2))

	var examples []undirected.Example
	for _, states := range [][]int{{0, 0}, {1, 1}, {1, 1}, {0, 1}} {
		examples = append(examples, undirected.Example{Model: &m, States: states})
	}
	if _, err := undirected.Fit(context.Background(), examples, undirected.FitOptions{}); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.4f\n", agree.Value)
	// Output: 1.0986
}

// A conditional random field has a model for each input, and they share weights.
// This one labels readings taken around a ring as low or high.
func ExampleFit_conditional() {
	trust, smooth := new(undirected.Weight), new(undirected.Weight)
	field := func(readings ...float64) *undirected.Model {
		m := new(undirected.Model)
		for _, x := range readings {
			m.AddFeature(trust, []float64{0, x}, m.AddVariable("", 2))
		}
		n := undirected.Var(len(readings))
		for v := range n {
			m.AddFeature(smooth, []float64{1, 0, 0, 1}, v, (v+1)%n)
		}
		return m
	}
	ctx := context.Background()
	_, err := undirected.Fit(ctx, []undirected.Example{
		{Model: field(2, 1, -0.5, 1), States: []int{1, 1, 1, 1}},
		{Model: field(-1, -2, 0.3, -1, 2, 2), States: []int{0, 0, 0, 0, 1, 1}},
	}, undirected.FitOptions{C2: 0.1})
	if err != nil {
		log.Fatal(err)
	}
	best, err := field(2, -0.2, 2, -3, -3).MostProbable(ctx, nil, undirected.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(best.States)
	// Output: [1 1 1 0 0]
}

// One program fits a weight and saves it. Another builds the same model and
// loads the weight into it.
func ExampleWeights() {
	coins := func() (*undirected.Model, undirected.Weights) {
		m, agree := new(undirected.Model), new(undirected.Weight)
		m.AddFeature(agree, []float64{1, 0, 0, 1}, m.AddVariable("left", 2), m.AddVariable("right", 2))
		return m, undirected.Weights{"agree": agree}
	}
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	ctx, path := context.Background(), filepath.Join(dir, "coins.weights")

	m, weights := coins()
	var examples []undirected.Example
	for _, states := range [][]int{{0, 0}, {1, 1}, {1, 1}, {0, 1}} {
		examples = append(examples, undirected.Example{Model: m, States: states})
	}
	if _, err := undirected.Fit(ctx, examples, undirected.FitOptions{}); err != nil {
		log.Fatal(err)
	}
	if err := weights.Save(path); err != nil {
		log.Fatal(err)
	}

	m, weights = coins()
	saved, err := undirected.LoadWeights(path)
	if err != nil {
		log.Fatal(err)
	}
	if err := weights.Set(saved); err != nil {
		log.Fatal(err)
	}
	throws, err := m.Marginals(ctx, undirected.Evidence{0: 1}, undirected.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", throws.P[1])
	// Output: [0.25 0.75]
}

// A conditional random field with a weight for each word of its training data
// learns from the file which words those were.
func ExampleLoadWeights() {
	weights, err := undirected.LoadWeights("testdata/v1.weights")
	if err != nil {
		log.Fatal(err)
	}
	var m undirected.Model
	for _, word := range []string{"good", "unheard-of", "naïve"} {
		v := m.AddVariable("", 2)
		if w, known := weights["word="+word]; known {
			m.AddFeature(w, []float64{0, 1}, v)
		}
		if v > 0 {
			m.AddFeature(weights["agree"], []float64{1, 0, 0, 1}, v-1, v)
		}
	}
	praise, err := m.Marginals(context.Background(), nil, undirected.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", praise.P)
	// Output: [[0.13 0.87] [0.48 0.52] [0.77 0.23]]
}
