package main

import (
	"context"
	"log"
	"slices"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

const plainText = "text/*.txt.gz"

type recipe struct {
	data     folder
	sources  []source // of names
	wordFile string
	holdOut  bool
	threads  int
}

// A material is what the models learn from.
type material struct {
	tokenizer        *tokenize.Tokenizer
	treebanks, names []part
	lexicon          *lexicon
	learnt           *features.WordTable // the RBM's alone
	table            *features.WordTable
	usages           []usage // by row of the table
}

// A part is the sentences of one corpus.
type part struct {
	name           string
	train, heldOut []*corpus.Sentence
}

// taught returns the sentences that models may learn from.
func (r recipe) taught(parts ...part) (sentences []*corpus.Sentence) {
	for _, p := range parts {
		sentences = append(sentences, p.train...)
		if !r.holdOut {
			sentences = append(sentences, p.heldOut...)
		}
	}
	return sentences
}

func (r recipe) build(ctx context.Context) (*tagger.Tagger, error) {
	m, err := r.prepare(ctx)
	if err != nil {
		return nil, err
	}
	var models []*tagger.Tagger
	for _, learn := range []func(context.Context, material) (*tagger.Tagger, error){r.learnPOS, r.learnNames, r.learnExtra} {
		model, err := learn(ctx, m)
		if err != nil {
			return nil, err
		}
		models = append(models, model)
	}
	return tagger.Combine(models...)
}

// prepare reads the corpora and the lists, and makes the tokenizer and the word table.
func (r recipe) prepare(ctx context.Context) (m material, err error) {
	if m.treebanks, err = readTreebanks(r.data, withTags); err != nil {
		return m, err
	}
	lists, err := readLists(r.data)
	if err != nil {
		return m, err
	}
	m.lexicon = newLexicon(lists)
	if m.tokenizer, err = r.learnTokenizer(ctx); err != nil {
		return m, err
	}
	if m.learnt, err = r.learnWords(ctx); err != nil {
		return m, err
	}
	vocabulary, err := newVocabulary(r.data, m.learnt, m.lexicon)
	if err != nil {
		return m, err
	}
	if m.table, err = vocabulary.table(); err != nil {
		return m, err
	}
	draft, err := r.learnDrafts(ctx, &m)
	if err != nil {
		return m, err
	}
	log.Print("surveying the plain text")
	if m.usages, err = survey(ctx, r.data, plainText, draft, m.table, r.threads); err != nil {
		return m, err
	}
	vocabulary.levels = append(vocabulary.levels, usageLevels(m.table, m.usages)...)
	m.table, err = vocabulary.table()
	return m, err
}

// learnDrafts returns quick models, and on the way reads the corpora of names, which needs one.
func (r recipe) learnDrafts(ctx context.Context, m *material) (*tagger.Tagger, error) {
	pos, err := r.learn(ctx, draftPOS, *m, m.treebanks, r.taggedSentences(*m))
	if err != nil {
		return nil, err
	}
	if m.names, err = readNames(r.data, r.sources, pos); err != nil {
		return nil, err
	}
	ner, err := r.learn(ctx, draftNER, *m, m.names, r.taught(m.names...))
	if err != nil {
		return nil, err
	}
	return tagger.Combine(pos, ner)
}

func (r recipe) taggedSentences(m material) []*corpus.Sentence {
	return withWebForms(foldRarePairs(r.taught(m.treebanks...)))
}

func (r recipe) learnPOS(ctx context.Context, m material) (*tagger.Tagger, error) {
	pos, err := r.learn(ctx, finalPOS, m, m.treebanks, r.taggedSentences(m))
	if err != nil {
		return nil, err
	}
	return r.learnMorphology(ctx, pos)
}

func (r recipe) learnNames(ctx context.Context, m material) (*tagger.Tagger, error) {
	const listedCopies, neutralCopies, frameCopies, weight = 22_000, 15_000, 2_000, 0.45
	drugs, err := readDrugs(m, r.data)
	if err != nil {
		return nil, err
	}
	hosts := slices.DeleteFunc(slices.Clone(m.names), func(p part) bool {
		return !slices.Contains([]string{"uner-ewt", "gum", "masc", "silver"}, p.name)
	})
	return r.learn(ctx, finalNER, m, m.names, slices.Concat(
		r.taught(m.names...),
		variations(r.taught(m.names[0])), // of Universal NER
		withListedNames(m, r.taught(hosts...), listedCopies, weight),
		withNeutralNames(m, r.taught(hosts...), neutralCopies, weight),
		withFrames(m, drugs, frameCopies, weight),
	))
}

func (r recipe) learnExtra(ctx context.Context, m material) (*tagger.Tagger, error) {
	const variedCopies, variedWeight, thingWeight = 12_000, 0.4, 0.3
	silver, err := readSilver(r.data)
	if err != nil {
		return nil, err
	}
	sentences := r.taught(silver...)
	sentences = append(sentences, withOtherAmounts(sentences, m.tokenizer, variedCopies, variedWeight)...)
	draft, err := r.learn(ctx, draftExtra, m, silver, sentences)
	if err != nil {
		return nil, err
	}
	things, err := readThings(r.data, draft, thingWeight)
	if err != nil {
		return nil, err
	}
	return r.learn(ctx, finalExtra, m, silver, append(sentences, things.train...))
}
