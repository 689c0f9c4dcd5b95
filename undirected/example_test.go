package undirected_test

import (
	"context"
	"fmt"
	"log"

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
