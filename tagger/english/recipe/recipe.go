package main

import (
	"cmp"
	"context"
	"log"
	"slices"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

const (
	plainText  = "text/*.txt.gz"
	recentNews = "text-en-news/*.txt.gz"
	silverUNER = "silver-uner/*.conll.gz" // model-labelled with tags and names, in our conventions
)

type recipe struct {
	data     folder
	sources  []source // of names
	wordFile string
	baseFile string // models to keep, so that only the layer "personal" is learnt
	holdOut  bool
	threads  int
}

// resources are what the models learn from.
type resources struct {
	tokenizer        *tokenize.Tokenizer
	treebanks, names []dataset
	lexicon          *lexicon
	rbmTable         *features.WordTable // with the RBM's classes alone
	table            *features.WordTable // with all levels
	usages           []usage             // by row of the table
}

// A dataset is the sentences of one corpus.
type dataset struct {
	name           string
	train, heldOut []*corpus.Sentence
}

// readDatasets returns a dataset for each source. read is called for its files, and then for those that it holds out.
func readDatasets(sources []source, read func(from source, files string) ([]*corpus.Sentence, error)) (datasets []dataset, err error) {
	for _, from := range sources {
		train, trainErr := read(from, from.files)
		heldOut, heldOutErr := read(from, from.heldOut)
		if err := cmp.Or(trainErr, heldOutErr); err != nil {
			return nil, err
		}
		datasets = append(datasets, dataset{from.name, train, heldOut})
	}
	return datasets, nil
}

// trainingSet returns the sentences that models may learn from.
func (r recipe) trainingSet(datasets ...dataset) (sentences []*corpus.Sentence) {
	for _, d := range datasets {
		sentences = append(sentences, d.train...)
		if !r.holdOut {
			sentences = append(sentences, d.heldOut...)
		}
	}
	return sentences
}

func (r recipe) build(ctx context.Context) (*tagger.Tagger, error) {
	if r.baseFile != "" {
		base, err := tagger.Load(r.baseFile, "upos", "xpos", "feats", "lemma", "ner", "extra")
		if err != nil {
			return nil, err
		}
		return r.addPersonal(ctx, base)
	}
	res, err := r.prepare(ctx)
	if err != nil {
		return nil, err
	}
	var models []*tagger.Tagger
	for _, learn := range []func(context.Context, resources) (*tagger.Tagger, error){r.learnPOS, r.learnNames, r.learnExtra} {
		model, err := learn(ctx, res)
		if err != nil {
			return nil, err
		}
		models = append(models, model)
	}
	base, err := tagger.Combine(models...)
	if err != nil {
		return nil, err
	}
	return r.addPersonal(ctx, base)
}

// prepare reads the corpora and the lists, and makes the tokenizer and the word table.
func (r recipe) prepare(ctx context.Context) (res resources, err error) {
	res.treebanks, err = readTreebanks(r.data, withTags)
	if err != nil {
		return res, err
	}
	lists, err := readLists(r.data)
	if err != nil {
		return res, err
	}
	res.lexicon = newLexicon(lists)
	res.tokenizer, err = r.learnTokenizer(ctx)
	if err != nil {
		return res, err
	}
	res.rbmTable, err = r.learnWords(ctx)
	if err != nil {
		return res, err
	}
	vocabulary, err := newVocabulary(r.data, res.rbmTable, res.lexicon)
	if err != nil {
		return res, err
	}
	res.table, err = vocabulary.table()
	if err != nil {
		return res, err
	}
	draft, err := r.learnDrafts(ctx, &res)
	if err != nil {
		return res, err
	}
	log.Print("counting usages in the plain text")
	res.usages, err = countUsages(ctx, r.data, plainText+" "+recentNews, draft, res.table, r.threads)
	if err != nil {
		return res, err
	}
	vocabulary.levels = append(vocabulary.levels, usageLevels(res.table, res.usages)...)
	res.table, err = vocabulary.table()
	return res, err
}

// learnDrafts returns quick models, and on the way reads the corpora of names, which needs one.
func (r recipe) learnDrafts(ctx context.Context, res *resources) (*tagger.Tagger, error) {
	pos, err := r.learn(ctx, draftPOS, *res, res.treebanks, r.taggedSentences(*res, nil))
	if err != nil {
		return nil, err
	}
	res.names, err = readNames(r.data, r.sources, pos)
	if err != nil {
		return nil, err
	}
	ner, err := r.learn(ctx, draftNER, *res, res.names, r.trainingSet(res.names...))
	if err != nil {
		return nil, err
	}
	return tagger.Combine(pos, ner)
}

// taggedSentences returns those of the treebanks, and some more.
func (r recipe) taggedSentences(res resources, more []*corpus.Sentence) []*corpus.Sentence {
	gold := r.trainingSet(res.treebanks...)
	pairs := keptPairs(gold)
	return append(withWebForms(withPairs(pairs, gold)), withPairs(pairs, more)...)
}

func (r recipe) learnPOS(ctx context.Context, res resources) (*tagger.Tagger, error) {
	silver, err := readSilverTags(r.data)
	if err != nil {
		return nil, err
	}
	pos, err := r.learn(ctx, finalPOS, res, res.treebanks, r.taggedSentences(res, silver))
	if err != nil {
		return nil, err
	}
	return r.learnMorphology(ctx, res, pos)
}

func (r recipe) learnNames(ctx context.Context, res resources) (*tagger.Tagger, error) {
	const listedCopies, neutralCopies, frameCopies, weight = 22_000, 15_000, 4_000, 0.45
	drugs, err := readDrugs(res, r.data)
	if err != nil {
		return nil, err
	}
	carriers := r.trainingSet(keep(res.names, func(d dataset) bool { return setOf("uner-ewt gum masc silver")[d.name] })...)
	return r.learn(ctx, finalNER, res, res.names, slices.Concat(
		r.trainingSet(res.names...),
		variations(r.trainingSet(res.names[0])), // of Universal NER
		withListedNames(res, carriers, listedCopies, weight),
		withNeutralNames(res, carriers, neutralCopies, weight),
		withFrames(res, drugs, frameCopies, weight),
	))
}

func (r recipe) learnExtra(ctx context.Context, res resources) (*tagger.Tagger, error) {
	const variedCopies, variedWeight, fewNERDWeight = 12_000, 0.4, 0.3
	silver, err := readSilver(r.data)
	if err != nil {
		return nil, err
	}
	sentences := r.trainingSet(silver...)
	sentences = append(sentences, withOtherAmounts(sentences, res.tokenizer, variedCopies, variedWeight)...)
	draft, err := r.learn(ctx, draftExtra, res, silver, sentences)
	if err != nil {
		return nil, err
	}
	fewNERD, err := readLawsAndLanguages(r.data, draft, fewNERDWeight)
	if err != nil {
		return nil, err
	}
	return r.learn(ctx, finalExtra, res, silver, append(sentences, fewNERD...))
}
