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

// A lesson says how to train one model. The iterations are few, as stopping
// early scores better on the dev files.
type lesson struct {
	template string
	options  tagger.TrainOptions
	copies   copies
}

var (
	tagLayers, nameLayer, extraLayer = []string{"upos", "xpos"}, []string{"ner"}, []string{"extra"}

	draftPOS   = lesson{"draft-pos", tagger.TrainOptions{Labels: tagLayers, MaxIterations: 40}, copies{}}
	draftNER   = lesson{"draft-ner", tagger.TrainOptions{Labels: nameLayer, MaxIterations: 40}, copies{}}
	draftExtra = lesson{"extra", tagger.TrainOptions{Labels: extraLayer, MaxIterations: 40}, copies{}}
	finalPOS   = lesson{"pos", tagger.TrainOptions{Labels: tagLayers, MaxIterations: 60}, copies{lower: 0.05, upper: 0.03, headline: 0.02}}
	finalNER   = lesson{"ner", tagger.TrainOptions{Labels: nameLayer, MaxIterations: 100, Temperature: 1.1}, copies{lower: 0.08, upper: 0.03, headline: 0.02}}
	finalExtra = lesson{
		"extra", tagger.TrainOptions{Labels: extraLayer, MaxIterations: 70, OnRequest: true, Avoids: "ner", Patterns: patternTypes, Bias: caution},
		copies{lower: 0.04, upper: 0.01, headline: 0.01},
	}
)

// caution buys precision for the types that have few examples.
var caution = map[string]float64{"LAW": -0.3, "LANGUAGE": -2}

// learn trains a model on the sentences. With -hold-out it scores it on the parts.
func (r recipe) learn(ctx context.Context, l lesson, m material, parts []part, sentences []*corpus.Sentence) (*tagger.Tagger, error) {
	log.Print("learning ", l.template)
	source, err := templates.ReadFile("templates/" + l.template + ".template")
	if err != nil {
		return nil, err
	}
	o := l.options
	o.Words, o.Gazetteers, o.Tokenizer = m.table, m.lexicon.gazetteers(), m.tokenizer
	o.Partial, o.Threads = true, r.threads
	o.Language, o.Licence, o.Note = "en", "CC-BY-SA-4.0", note
	if o.Templates, err = features.Parse("english "+l.template, string(source)); err != nil {
		return nil, err
	}
	t, err := tagger.Train(ctx, l.copies.addTo(sentences), o)
	if err != nil || !r.holdOut {
		return t, err
	}
	return t, report(t, parts)
}
