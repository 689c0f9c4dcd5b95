//go:build ignore

// This trains a model with the options that the command lacks: a lexicon, and a tokenizer with clitics and templates.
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
	ctx, sentences := context.Background(), must(corpus.ReadFile(os.Args[1], corpus.Options{}))
	tokenizer := must(tokenize.Train(ctx, sentences, tokenize.Options{
		Clitics:   []tokenize.Clitics{{Hosts: map[string]string{"sail": "sail"}, Endings: map[string][]string{"ing": {"", "ing"}}}},
		Templates: "prefix(word, 2)[1]",
	}))
	model := must(tagger.Train(ctx, sentences, tagger.TrainOptions{
		Templates: must(features.Parse("plain", "bias\nlower(word)[-1..1]\nsuffix(word, 2)")),
		Labels:    []string{"upos", "feats", "lemma"}, Tokenizer: tokenizer,
		Lexicon: []tagger.LexiconEntry{{Form: "bought", UPOS: "VERB", Lemma: "buy"}, {Form: "flew", UPOS: "VERB", Lemma: "fly"}},
	}))
	if err := model.Save(os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
