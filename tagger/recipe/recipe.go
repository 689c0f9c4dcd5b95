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

// A recipe builds the model of one language.
type recipe struct {
	language
	data, teacher            string // folders
	keptWords, keptTokenizer string // files of an earlier run
	holdOut                  bool
	scripts                  *scripts // nil but for Chinese
}

const tolerance = 2e-3 // by then the scores have stopped moving

// The templates are leaner than the presets, which makes for a smaller and faster model.
//
//go:embed *.template
var templates embed.FS

func (r recipe) build(ctx context.Context) (t *tagger.Tagger, err error) {
	if r.traditional {
		r.scripts, err = r.readScripts()
		if err != nil {
			return nil, err
		}
	}
	treebank, err := r.readTreebank()
	if err != nil {
		return nil, err
	}
	taught, err := r.readTaught()
	if err != nil {
		return nil, err
	}
	common := tagger.TrainOptions{Tolerance: tolerance, Language: r.code, Licence: "CC-BY-SA-4.0", Note: r.note()}
	common.Tokenizer, err = r.tokenizer(ctx, treebank.train)
	if err != nil {
		return nil, err
	}
	common.Words, err = r.wordTable(ctx, treebank.train, common.Tokenizer)
	if err != nil {
		return nil, err
	}
	lexicon, err := r.readLexicon(treebank.train, common.Words)
	if err != nil {
		return nil, err
	}
	common.Words, err = withLevels(common.Words, lexicon.readingsLevel())
	if err != nil {
		return nil, err
	}
	common.Pretrained, err = r.learnTags(ctx, treebank.train, taught, common)
	if err != nil {
		return nil, err
	}
	morphology, err := r.learnMorphology(ctx, treebank.train, taught, lexicon, common)
	if err != nil {
		return nil, err
	}
	t, err = tagger.Combine(common.Pretrained, morphology)
	if err != nil {
		return nil, err
	}
	if err := r.score(ctx, t, treebank.heldOut, true); err != nil {
		return nil, err
	}
	if r.entities == "" && taught == nil {
		log.Printf("%s: the model gets no ner, as only the teacher has its names; give -teacher", r.name)
		return t, nil
	}
	ner, err := r.learnEntities(ctx, taught, common)
	if err != nil {
		return nil, err
	}
	return tagger.Combine(t, ner)
}

func (r recipe) note() string {
	if r.teacher != "" {
		return "Trained on " + r.credits + ", and on text that a tuned XLM-RoBERTa labelled; see NOTICE"
	}
	return "Trained on " + r.credits + "; see NOTICE"
}

// tokenizer keeps an earlier one, or learns one.
func (r recipe) tokenizer(ctx context.Context, treebank []*corpus.Sentence) (*tokenize.Tokenizer, error) {
	if r.keptTokenizer != "" {
		earlier, err := tagger.Load(r.modelPath(r.keptTokenizer), "upos")
		if err != nil {
			return nil, err
		}
		return earlier.Tokenizer(), nil
	}
	listed, err := r.wordList()
	if err != nil {
		return nil, err
	}
	log.Printf("%s: learning the tokenizer", r.name)
	return r.learnTokenizer(ctx, treebank, tokenize.Options{Words: listed, C1: r.tokenizerC1})
}

func (r recipe) learnTags(ctx context.Context, treebank, taught []*corpus.Sentence, o tagger.TrainOptions) (*tagger.Tagger, error) {
	sentences := treebank
	if r.doubtsProperNouns {
		sentences = withDoubtfulProperNouns(sentences)
	}
	for _, source := range r.extra {
		extra, err := r.read(source)
		if err != nil {
			return nil, err
		}
		if r.doubtsProperNouns {
			extra = withDoubtfulProperNouns(extra)
		}
		sentences = slices.Concat(sentences, extra)
	}
	o.Labels, o.C1, o.Partial = []string{"upos"}, &r.tags.c1, true
	return r.learn(ctx, slices.Concat(sentences, lessons(taught, "upos", r.tags.teacher)), o)
}

func (r recipe) learnMorphology(ctx context.Context, treebank, taught []*corpus.Sentence, lexicon *lexicon, o tagger.TrainOptions) (*tagger.Tagger, error) {
	o.Labels = []string{"feats", "lemma"}
	if r.noFeats {
		o.Labels = o.Labels[1:]
	}
	if r.code == "de" {
		lexicon.mendGermanFeats(treebank)
	}
	lexicon.mendLemmas(withSingleLemmas(treebank))
	o.Lexicon = lexicon.entries(treebank)
	return r.learn(ctx, slices.Concat(treebank, featsLessons(taught, r.teacherFeats)), o)
}

func (r recipe) learnEntities(ctx context.Context, taught []*corpus.Sentence, o tagger.TrainOptions) (*tagger.Tagger, error) {
	names, err := r.readEntities()
	if err != nil {
		return nil, err
	}
	o.Labels, o.C1 = []string{"ner"}, &r.names.c1
	o.Bias = map[string]float64{"O": -0.3} // or recall lags behind precision
	fromTeacher := lessons(taught, "ner", r.names.teacher)
	if names.train == nil {
		fromTeacher = withWrittenTokens(fromTeacher)
	}
	t, err := r.learn(ctx, slices.Concat(withOwnWords(names.train, o.Tokenizer), fromTeacher), o)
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
