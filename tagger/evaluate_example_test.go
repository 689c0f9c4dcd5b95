package tagger_test

import (
	"context"
	"fmt"
	"log"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
)

func ExampleTagger_Evaluate() {
	gold, err := corpus.ReadFile("../docs/examples/test.conll", corpus.Options{})
	if err != nil {
		log.Fatal(err)
	}
	t := sample()
	for _, raw := range []bool{false, true} { // from the gold words, then from their text
		e, err := t.Evaluate(context.Background(), gold, tagger.EvalOptions{Raw: raw})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s: %v; F1 %.1f\n", e.Layer, e.Layout, e.Report.F1)
	}
	// Output:
	// ner: words in column 0, IOB2 spans in column 1; F1 1.0
	// ner: words in column 0, IOB2 spans in column 1; F1 1.0
}
