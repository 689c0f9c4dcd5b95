// Recipe rebuilds the English models from the published corpora:
//
//	go run ./tagger/english/recipe -o tagger/english/english.model FOLDER
package main

import (
	"context"
	"flag"
	"log"
	"path/filepath"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
)

func main() {
	output := flag.String("o", "english.model", "the model `file` to write")
	flag.Parse()
	if err := build(context.Background(), flag.Arg(0), *output); err != nil {
		log.Fatal(err)
	}
}

func build(ctx context.Context, folder, output string) error {
	var parts []*tagger.Tagger
	for i, file := range []string{"ewt/train.conllu.gz", "uner-ewt/train.iob2.gz"} {
		sentences, err := corpus.ReadFile(filepath.Join(folder, file), corpus.Options{})
		if err != nil {
			return err
		}
		part, err := tagger.Train(ctx, sentences, tagger.TrainOptions{
			Labels: [][]string{{"upos", "xpos"}, {"ner"}}[i], C1: new(0.2), MaxIterations: 40, Threads: 1,
		})
		if err != nil {
			return err
		}
		parts = append(parts, part)
	}
	whole, err := tagger.Combine(parts...)
	if err != nil {
		return err
	}
	return whole.Save(output)
}
