package crf_test

import (
	"context"
	"fmt"
	"log"

	"github.com/chaintag/chaintag/crf"
)

func Example() {
	const (
		dry, wet           = 0, 1 // labels
		sunglasses, brolly = 0, 1 // attributes
	)
	day := func(seen int32, labels ...int) crf.Item {
		return crf.Item{Attributes: []crf.Attribute{{ID: seen, Value: 1}}, Labels: labels}
	}
	data, err := crf.NewDataset(2, nil)
	if err != nil {
		log.Fatal(err)
	}
	week := []crf.Item{day(sunglasses, dry), day(sunglasses, dry), day(brolly), day(brolly, wet), day(brolly, wet)}
	if err := data.Add(week, 1); err != nil { // nobody noted the third day's weather
		log.Fatal(err)
	}
	model, _, err := crf.Train(context.Background(), data, crf.Options{C2: 0.1})
	if err != nil {
		log.Fatal(err)
	}

	lattice := model.NewLattice()
	lattice.Reset(2)
	lattice.Add(0, sunglasses, 1)
	lattice.Add(1, brolly, 1)
	path, _ := lattice.Best(nil)
	fmt.Println(path, lattice.Marginal(1, wet) > 0.5)
	// Output: [0 1] true
}
