//go:build ignore

// This adds to a model a layer with the options that the command lacks.
package main

import (
	"context"
	"log"
	"os"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

func main() {
	sentences := must(corpus.ReadFile("docs/examples/tickets.jsonl", corpus.Options{Tokenize: tokenize.Sentences}))
	extra := must(tagger.Train(context.Background(), sentences, tagger.TrainOptions{
		Templates: must(features.Parse("extra", "bias\nshape(word)[-1..1]\nlower(word)")),
		Name:      "extra", OnRequest: true, Avoids: "ner", Patterns: []string{"EMAIL", "URL", "PHONE"},
		Bias: map[string]float64{"O": -1}, Temperature: 1.5,
	}))
	if err := must(tagger.Combine(must(tagger.Load(os.Args[1])), extra)).Save(os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
