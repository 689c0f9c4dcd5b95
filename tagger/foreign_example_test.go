package tagger_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
)

// Train with sklearn-crfsuite or python-crfsuite, and serve in Go: load the
// model as it is, and build the same maps as in Python.
func ExampleFromFeatures() {
	model, err := tagger.Load("testdata/foreign/journeys.crfsuite")
	if err != nil {
		log.Fatal(err)
	}
	var tokens []tagger.FeatureMap
	for _, word := range []string{"Petra", "flew", "to", "Osk"} {
		tokens = append(tokens, tagger.FeatureMap{
			"bias":  tagger.Number(1),
			"word":  tagger.String(strings.ToLower(word)),
			"title": tagger.Bool(word != strings.ToLower(word)),
		})
	}
	layers, err := model.Label(tagger.FromFeatures(tokens))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(layers[0].Labels)
	// Output: [B-PER O O B-LOC]
}

// Train in Go on feature maps, and hand the model to CRFsuite.
func ExampleTagger_MarshalCRFsuite() {
	tokens := []tagger.FeatureMap{{"word": tagger.String("boats")}, {"word": tagger.String("sail")}}
	model, err := tagger.Train(context.Background(), []*corpus.Sentence{tagger.FromFeatures(tokens, "NOUN", "VERB")}, tagger.TrainOptions{})
	if err != nil {
		log.Fatal(err)
	}
	file, err := model.MarshalCRFsuite()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(file[:4]))
	// Output: lCRF
}
