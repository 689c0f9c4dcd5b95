package main

import (
	"context"
	"log"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/tagger"
)

// learnMorphology adds feats and lemma to the tags of pos, as layers on request.
func (r recipe) learnMorphology(ctx context.Context, res resources, pos *tagger.Tagger) (*tagger.Tagger, error) {
	log.Print("learning feats and lemma")
	datasets, err := readTreebanks(r.data, withMorphology)
	if err != nil {
		return nil, err
	}
	sentences := r.trainingSet(datasets...)
	irregular, err := readIrregularForms(r.data, res.table, sentences)
	if err != nil {
		return nil, err
	}
	layers := []string{"feats", "lemma"}
	t, err := tagger.Train(ctx, append(sentences, irregular...), tagger.TrainOptions{Labels: layers, Pretrained: pos, OnRequest: true})
	if err != nil {
		return nil, err
	}
	if r.holdOut {
		for _, layer := range layers {
			e, err := t.Evaluate(ctx, datasets[0].heldOut, tagger.EvalOptions{Label: layer})
			if err != nil {
				return nil, err
			}
			log.Printf("%s on %s: %.2f", layer, datasets[0].name, 100*e.Report.Accuracy)
		}
	}
	t, err = t.With(tagger.Options{Layers: layers})
	if err != nil {
		return nil, err
	}
	return tagger.Combine(pos, t)
}

// withMorphology leaves out the lemma of a word that is split over tokens. The
// first has the lemma of the whole, so "Robert" would get an e-mail address.
func withMorphology(s *corpus.Sentence) []corpus.Layer {
	lemmas := slices.Clone(s.Columns[lemmaColumn])
	for t, relation := range s.Columns[relationColumn] {
		if relation == "goeswith" && t > 0 {
			lemmas[t-1] = "_"
		}
	}
	return append(withTags(s), corpus.Layer{Name: "feats", Labels: s.Columns[featsColumn]}, corpus.Layer{Name: "lemma", Labels: lemmas})
}

var (
	lexiconTags    = map[string]string{"noun": "NOUN", "verb": "VERB", "adj": "ADJ"}
	regularEndings = append(strings.Fields("s es d ed ing er est"), "")
)

// readIrregularForms returns a sentence of one word for each irregular form of the
// lexicon that is in use, and that the treebanks lack.
func readIrregularForms(data folder, table *features.WordTable, treebanks []*corpus.Sentence) (forms []*corpus.Sentence, err error) {
	const weight = 0.01 // they are to be known by heart, and teach nothing of other words
	known := map[[2]string]bool{}
	for _, s := range treebanks {
		for t, upos := range labelsOf(s) {
			known[[2]string{s.Words()[t], upos}] = true
		}
	}
	err = data.eachRow("lexicon-en/lemminflect.tsv.gz", 4, func(cells []string) {
		form, lemma, upos, xpos := cells[0], cells[1], lexiconTags[cells[2]], cells[3]
		isRegular := strings.HasPrefix(form, lemma) && slices.Contains(regularEndings, form[len(lemma):])
		if upos == "" || isRegular || isCapitalised(form) || known[[2]string{form, upos}] || table.Find(form) < 0 {
			return
		}
		known[[2]string{form, upos}] = true
		forms = append(forms, labelled([]string{form}, weight,
			corpus.Layer{Name: "upos", Labels: []string{upos}}, corpus.Layer{Name: "xpos", Labels: []string{xpos}},
			corpus.Layer{Name: "feats", Labels: []string{unknown}}, corpus.Layer{Name: "lemma", Labels: []string{lemma}}))
	})
	return forms, err
}
