package main

import (
	"context"
	"embed"
	"fmt"
	"log"
	"slices"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

type recipe struct {
	language
	data    string
	holdOut bool
}

const (
	tolerance   = 2e-3 // by then the scores have stopped moving
	extraWeight = 0.3
)

// The templates are leaner than the presets, which makes for a smaller and faster model.
//
//go:embed *.template
var templates embed.FS

func (r recipe) build(ctx context.Context) (*tagger.Tagger, error) {
	treebank, err := r.readPart(r.treebank+"/train.conllu.gz", r.devWeight)
	if err != nil {
		return nil, err
	}
	table, listed, err := r.chooseWords(treebank.train)
	if err != nil {
		return nil, err
	}
	log.Printf("%s: learning the tokenizer", r.name)
	tokenizer, err := r.learnTokenizer(ctx, treebank.train, tokenize.Options{Words: listed, C1: r.tokenizerC1})
	if err != nil {
		return nil, err
	}
	common := tagger.TrainOptions{
		Words: table, Tokenizer: tokenizer, Tolerance: tolerance,
		Language: r.code, Licence: "CC-BY-SA-4.0", Note: "Trained on " + r.credits + "; see NOTICE",
	}
	t, err := r.learnTreebank(ctx, treebank, common)
	if err != nil || r.entities == "" {
		return t, err
	}
	common.Pretrained = t
	ner, err := r.learnEntities(ctx, common)
	if err != nil {
		return nil, err
	}
	return tagger.Combine(t, ner)
}

func (r recipe) learnTreebank(ctx context.Context, treebank part, common tagger.TrainOptions) (*tagger.Tagger, error) {
	sentences := treebank.train
	if r.doubtsProperNouns {
		sentences = withDoubtfulProperNouns(sentences)
	}
	if r.extra != "" {
		extra, err := r.read(r.extra, extraWeight)
		if err != nil {
			return nil, err
		}
		sentences = slices.Concat(sentences, extra)
	}
	o := common
	o.Labels, o.C1, o.MinCount, o.Partial = []string{"upos"}, &r.tagsC1, r.tagsMinCount, true
	tags, err := r.learn(ctx, sentences, o)
	if err != nil {
		return nil, err
	}
	o = common
	o.Labels, o.Pretrained = []string{"feats", "lemma"}, tags
	if r.noFeats {
		o.Labels = o.Labels[1:]
	}
	morphology, err := r.learn(ctx, withSingleLemmas(treebank.train), o)
	if err != nil {
		return nil, err
	}
	t, err := tagger.Combine(tags, morphology)
	if err != nil {
		return nil, err
	}
	return t, r.score(ctx, t, treebank.heldOut, true)
}

func (r recipe) learnEntities(ctx context.Context, o tagger.TrainOptions) (*tagger.Tagger, error) {
	names, err := r.readEntities()
	if err != nil {
		return nil, err
	}
	o.Labels, o.C1 = []string{"ner"}, &r.entitiesC1
	t, err := r.learn(ctx, withOwnWords(names.train, o.Tokenizer), o)
	if err != nil {
		return nil, err
	}
	return t, r.score(ctx, t, names.heldOut, false)
}

// learn uses the templates that are named after the first of the labels.
func (r recipe) learn(ctx context.Context, sentences []*corpus.Sentence, o tagger.TrainOptions) (*tagger.Tagger, error) {
	log.Printf("%s: learning %v", r.name, o.Labels)
	if source, err := templates.ReadFile(o.Labels[0] + ".template"); err == nil { // lemmas have none
		o.Templates, err = features.Parse(o.Labels[0], string(source))
		if err != nil {
			return nil, err
		}
	}
	return tagger.Train(ctx, sentences, o)
}

// score prints F1 for each layer, from raw text or from the sentences' own words.
func (r recipe) score(ctx context.Context, t *tagger.Tagger, heldOut []*corpus.Sentence, raw bool) error {
	if heldOut == nil {
		return nil
	}
	e, err := t.Evaluate(ctx, heldOut, tagger.EvalOptions{Raw: raw})
	if err != nil {
		return err
	}
	scores := fmt.Sprintf("%s %.2f", e.Layer, 100*e.Report.F1)
	if a := e.Report.Alignment; a != nil {
		scores = fmt.Sprintf("words %.2f, sentences %.2f", 100*a.Words.F1, 100*a.Sentences.F1)
		for _, layer := range a.Layers {
			scores += fmt.Sprintf(", %s %.2f", layer.Name, 100*layer.F1)
		}
	}
	log.Printf("%s, held out: %s", r.name, scores)
	return nil
}
