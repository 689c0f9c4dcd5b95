package main

import (
	"context"
	"embed"
	"log"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/tagger"
)

//go:embed templates
var templates embed.FS

const note = "CC BY-SA 4.0; chaintag's NOTICE file credits the data"

// A modelConfig says how to train one model. The iterations are few, as stopping
// early scores better on the dev files.
type modelConfig struct {
	template string
	options  tagger.TrainOptions
	copies   caseCopies
}

var (
	tagLayers, nameLayer, extraLayer = []string{"upos", "xpos"}, []string{"ner"}, []string{"extra"}

	draftPOS   = modelConfig{"draft-pos", tagger.TrainOptions{Labels: tagLayers, MaxIterations: 40}, caseCopies{}}
	draftNER   = modelConfig{"draft-ner", tagger.TrainOptions{Labels: nameLayer, MaxIterations: 40}, caseCopies{}}
	draftExtra = modelConfig{"extra", tagger.TrainOptions{Labels: extraLayer, MaxIterations: 40}, caseCopies{}}
	finalPOS   = modelConfig{"pos", tagger.TrainOptions{Labels: tagLayers, MaxIterations: 70}, caseCopies{lower: 0.05, upper: 0.03, headline: 0.02}}
	finalNER   = modelConfig{"ner", tagger.TrainOptions{Labels: nameLayer, MaxIterations: 100, Temperature: 1.1}, caseCopies{lower: 0.08, upper: 0.03, headline: 0.02}}
	finalExtra = modelConfig{
		"extra", tagger.TrainOptions{Labels: extraLayer, MaxIterations: 70, OnRequest: true, Avoids: "ner", Patterns: patternTypes, Bias: rareTypeBias},
		caseCopies{lower: 0.04, upper: 0.01, headline: 0.01},
	}
	finalPersonal = modelConfig{
		"personal", tagger.TrainOptions{Labels: []string{"personal"}, MaxIterations: 80, OnRequest: true, Patterns: personalPatterns},
		caseCopies{lower: 0.04},
	}
)

// rareTypeBias buys precision for the types that have few examples.
var rareTypeBias = map[string]float64{"LAW": -0.3, "LANGUAGE": -2}

// learn trains a model on the sentences. With -hold-out it scores it on the datasets.
func (r recipe) learn(ctx context.Context, config modelConfig, res resources, datasets []dataset, sentences []*corpus.Sentence) (*tagger.Tagger, error) {
	log.Print("learning ", config.template)
	source, err := templates.ReadFile("templates/" + config.template + ".template")
	if err != nil {
		return nil, err
	}
	o := config.options
	o.Words, o.Tokenizer = res.table, res.tokenizer
	if res.lexicon != nil {
		o.Gazetteers = res.lexicon.gazetteers()
	}
	o.Partial, o.Threads = true, r.threads
	o.Language, o.Licence, o.Note = "en", "CC-BY-SA-4.0", note
	o.Templates, err = features.Parse("english "+config.template, string(source))
	if err != nil {
		return nil, err
	}
	t, err := tagger.Train(ctx, config.copies.addTo(sentences), o)
	if err != nil || !r.holdOut {
		return t, err
	}
	return t, report(t, datasets)
}
