// Recipe builds the model that detects languages. From the top of the repository:
//
//	go run ./tagger/internal/detect/recipe FOLDER
//
// FOLDER has the corpora that sources.go names.
//
// The model is a CRF over sequences of one word, whose label is the language.
// All languages have the same weight, so its scores are the log likelihoods of
// the word but for a constant, and those of a text's words can be summed.
package main

import (
	"cmp"
	"context"
	"flag"
	"log"
	"maps"
	"os"
	"slices"

	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/tagger/internal/detect"
)

const languages = int(detect.Other) + 1

func main() {
	output := flag.String("o", "tagger/internal/detect/detect.model", "write the model to this `FILE`")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("give one folder of corpora after the flags")
	}
	if err := run(flag.Arg(0), *output); err != nil {
		log.Fatal(err)
	}
}

func run(folder, output string) error {
	var examples []*example
	for l := range detect.Other + 1 {
		lines, err := linesOf(l, folder)
		if err != nil {
			return err
		}
		examples = append(examples, examplesOf(l, lines)...)
	}
	weights, err := train(examples, commonest(examples))
	if err != nil {
		return err
	}
	foldParts(weights, examples)
	return os.WriteFile(output, detect.Encode(weights), 0o644)
}

// An example is a word of a language.
type example struct {
	language detect.Language
	features []detect.Feature // the word, and then its parts
	weight   float64
}

// examplesOf returns the different words of some lines, weighted by their share of them.
func examplesOf(l detect.Language, lines []string) (examples []*example) {
	const weightOfLanguage = 30_000
	byWord, total := map[detect.Feature]*example{}, 0.0
	for _, line := range lines {
		detect.Words(line, func(w detect.Word) {
			e := byWord[w.Feature]
			if e == nil {
				e = &example{language: l, features: w.AppendParts([]detect.Feature{w.Feature})}
				byWord[w.Feature], examples = e, append(examples, e)
			}
			e.weight++
			total++
		})
	}
	if l == detect.Other { // which stands for a language in each script
		total /= float64(len(otherScripts))
	}
	for _, e := range examples {
		e.weight *= weightOfLanguage / total
	}
	return examples
}

// commonest returns, for each row of the model, the feature with the best claim to it.
func commonest(examples []*example) []detect.Feature {
	claims := map[detect.Feature]float64{}
	for _, e := range examples {
		favour := 1.0
		if moreText[e.language.Code()] != nil { // whose rare words are better known
			favour = 5
		}
		for _, f := range e.features {
			claims[f] += favour * e.weight
		}
	}
	owners := make([]detect.Feature, detect.Rows)
	weakestFirst := func(a, b detect.Feature) int { return cmp.Or(cmp.Compare(claims[a], claims[b]), cmp.Compare(a, b)) }
	for _, f := range slices.SortedFunc(maps.Keys(claims), weakestFirst) {
		owners[f.Row()] = f
	}
	return owners
}

// train returns the weights of the features that own a row, by language.
func train(examples []*example, owners []detect.Feature) (map[detect.Feature][]float32, error) {
	data, err := crf.NewDataset(languages, nil)
	if err != nil {
		return nil, err
	}
	for _, e := range examples {
		item := crf.Item{Labels: []int{int(e.language)}}
		for _, f := range e.features {
			if owners[f.Row()] == f {
				item.Attributes = append(item.Attributes, crf.Attribute{ID: int32(f.Row()), Value: 1})
			}
		}
		if err := data.Add([]crf.Item{item}, e.weight); err != nil {
			return nil, err
		}
	}
	model, _, err := crf.Train(context.Background(), data, crf.Options{C2: 0.15, NoTransitions: true, MaxIterations: 50})
	if err != nil {
		return nil, err
	}
	weights := map[detect.Feature][]float32{}
	for w := range model.Weights() {
		f := owners[w.Attribute]
		if weights[f] == nil {
			weights[f] = make([]float32, languages)
		}
		weights[f][w.Label] = w.Value
	}
	return weights, nil
}

// foldParts adds to the weights of each word those of its parts, so that a known word takes one look-up.
func foldParts(weights map[detect.Feature][]float32, examples []*example) {
	folded := map[detect.Feature]bool{}
	for _, e := range examples {
		word := e.features[0]
		if weights[word] == nil || folded[word] {
			continue
		}
		folded[word] = true
		for _, part := range e.features[1:] {
			for l, weight := range weights[part] {
				weights[word][l] += weight
			}
		}
	}
}
