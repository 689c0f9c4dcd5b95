package main

import (
	"context"
	"log"
	"slices"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
)

// learnMorphology adds feats and lemma to the tags of pos, as layers on request.
func (r recipe) learnMorphology(ctx context.Context, pos *tagger.Tagger) (*tagger.Tagger, error) {
	log.Print("learning feats and lemma")
	datasets, err := readTreebanks(r.data, withMorphology)
	if err != nil {
		return nil, err
	}
	layers := []string{"feats", "lemma"}
	t, err := tagger.Train(ctx, r.trainingSet(datasets...), tagger.TrainOptions{Labels: layers, Pretrained: pos, OnRequest: true})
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
