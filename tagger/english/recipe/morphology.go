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
	parts, err := readTreebanks(r.data, withMorphology)
	if err != nil {
		return nil, err
	}
	layers := []string{"feats", "lemma"}
	t, err := tagger.Train(ctx, r.taught(parts...), tagger.TrainOptions{Labels: layers, Pretrained: pos, OnRequest: true})
	if err != nil {
		return nil, err
	}
	for i := 0; r.holdOut && i < len(layers); i++ {
		e, err := t.Evaluate(ctx, parts[0].heldOut, tagger.EvalOptions{Label: layers[i]})
		if err != nil {
			return nil, err
		}
		log.Printf("%s on %s: %.2f", layers[i], parts[0].name, 100*e.Report.Accuracy)
	}
	if t, err = t.With(tagger.Options{Layers: layers}); err != nil {
		return nil, err
	}
	return tagger.Combine(pos, t)
}

// withMorphology leaves out the lemma of a word that is written in pieces. The
// first piece has that of the whole, so "Robert" would get an e-mail address.
func withMorphology(s *corpus.Sentence) []corpus.Layer {
	const lemmaColumn, featsColumn, relationColumn = 2, 5, 7
	lemmas := slices.Clone(s.Columns[lemmaColumn])
	for t, relation := range s.Columns[relationColumn] {
		if relation == "goeswith" && t > 0 {
			lemmas[t-1] = "_"
		}
	}
	return append(withTags(s), corpus.Layer{Name: "feats", Labels: s.Columns[featsColumn]}, corpus.Layer{Name: "lemma", Labels: lemmas})
}
