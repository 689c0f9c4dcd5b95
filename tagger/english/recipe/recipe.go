package main

import (
	"context"
	"embed"
	"io"
	"log"
	"slices"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/rbm/words"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

//go:embed templates
var templates embed.FS

const (
	plainText  = "text/*.txt.gz"
	tableWords = 160_000 // the commonest so many are kept
	note       = "CC BY-SA 4.0; chaintag's NOTICE file credits the data"
)

// A lesson says how to train one model.
type lesson struct {
	template   string
	layers     []string
	iterations int // few, as stopping early scores better on the dev files
	copies     copies
}

var (
	draftPOS = lesson{"draft-pos", []string{"upos", "xpos"}, 40, copies{}}
	draftNER = lesson{"draft-ner", []string{"ner"}, 50, copies{}}
	finalPOS = lesson{"pos", []string{"upos", "xpos"}, 60, copies{lower: 0.05, upper: 0.03, headline: 0.02}}
	finalNER = lesson{"ner", []string{"ner"}, 50, copies{lower: 0.08, upper: 0.03, headline: 0.02}}
)

type recipe struct {
	data     folder
	wordFile string
	holdOut  bool
	threads  int
}

// A material is what the models learn from.
type material struct {
	treebanks, names []part
	table            *features.WordTable
}

func (r recipe) build(ctx context.Context) (*tagger.Tagger, error) {
	tokenizer, err := r.learnTokenizer(ctx)
	if err != nil {
		return nil, err
	}
	m, err := r.prepare(ctx)
	if err != nil {
		return nil, err
	}
	pos, err := r.learn(ctx, finalPOS, m.treebanks, m.table, tokenizer)
	if err != nil {
		return nil, err
	}
	varied := part{train: variations(r.taught(m.names[0]))} // of Universal NER
	ner, err := r.learn(ctx, finalNER, append(m.names, varied), m.table, nil)
	if err != nil {
		return nil, err
	}
	return tagger.Combine(pos, ner)
}

// prepare reads the corpora, and adds to the word table what draft models make
// of the plain text.
func (r recipe) prepare(ctx context.Context) (m material, err error) {
	if m.table, err = r.wordTable(ctx); err != nil {
		return m, err
	}
	if m.treebanks, err = readTreebanks(r.data); err != nil {
		return m, err
	}
	pos, err := r.learn(ctx, draftPOS, m.treebanks, m.table, nil)
	if err != nil {
		return m, err
	}
	if m.names, err = readNames(r.data, pos); err != nil {
		return m, err
	}
	ner, err := r.learn(ctx, draftNER, m.names, m.table, nil)
	if err != nil {
		return m, err
	}
	draft, err := tagger.Combine(pos, ner)
	if err != nil {
		return m, err
	}
	log.Print("surveying the plain text")
	usages, err := survey(ctx, r.data, plainText, draft, m.table, r.threads)
	if err != nil {
		return m, err
	}
	m.table, err = withUsage(m.table, usages)
	return m, err
}

// wordTable returns the RBM's classes for the commonest words.
func (r recipe) wordTable(ctx context.Context) (table *features.WordTable, err error) {
	if r.wordFile != "" {
		table, err = features.LoadWordTable(r.wordFile, "")
	} else {
		table, err = r.learnWords(ctx)
	}
	if err != nil {
		return nil, err
	}
	return features.NewWordTable(entriesOf(table, tableWords))
}

func (r recipe) learnWords(ctx context.Context) (*features.WordTable, error) {
	log.Print("learning the word table")
	var text words.Corpus
	defer text.Close()
	if err := r.data.each(plainText, func(in io.Reader, name string) error { return text.Read(ctx, in, name) }); err != nil {
		return nil, err
	}
	return words.Train(ctx, &text, words.Options{Threads: r.threads})
}

func (r recipe) learn(ctx context.Context, l lesson, parts []part, table *features.WordTable, tokenizer *tokenize.Tokenizer) (*tagger.Tagger, error) {
	log.Print("learning ", l.template)
	source, err := templates.ReadFile("templates/" + l.template + ".template")
	if err != nil {
		return nil, err
	}
	o := tagger.TrainOptions{
		Labels: l.layers, Partial: true, Words: table, MaxIterations: l.iterations,
		Tokenizer: tokenizer, NoTokenizer: true, Note: note, Threads: r.threads,
	}
	if o.Templates, err = features.Parse("english "+l.template, string(source)); err != nil {
		return nil, err
	}
	var sentences []*corpus.Sentence
	for _, p := range parts {
		sentences = append(sentences, r.taught(p)...)
	}
	if len(l.layers) > 1 {
		sentences = withWebForms(foldRarePairs(sentences))
	}
	t, err := tagger.Train(ctx, l.copies.addTo(sentences), o)
	if err != nil || !r.holdOut {
		return t, err
	}
	return t, report(t, parts)
}

// taught returns the sentences of a part that models may learn from.
func (r recipe) taught(p part) []*corpus.Sentence {
	if r.holdOut {
		return p.train
	}
	return slices.Concat(p.train, p.heldOut)
}

func report(t *tagger.Tagger, parts []part) error {
	for _, p := range parts {
		if len(p.heldOut) == 0 {
			continue
		}
		scores, err := scoreOn(t, p.heldOut)
		if err != nil {
			return err
		}
		log.Printf("  %s:%s", p.name, scores)
	}
	return nil
}
