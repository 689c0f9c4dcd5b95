package main

import (
	"encoding/json"
	"flag"
	"math"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/shared"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// testFiles has each language's treebank, and its file of entities.
var testFiles = map[string][2]string{
	"english": {"ewt", "uner-ewt/test.iob2.gz"},
}

var update = flag.Bool("update", false, "write scores.json")

func TestScoresAreThoseOfTheModels(t *testing.T) {
	measured := map[string]map[string]float64{}
	for _, l := range languages {
		measured[l.name] = measure(t, l)
	}
	data, err := json.MarshalIndent(measured, "", "\t")
	require.NoError(t, err)
	if *update {
		require.NoError(t, os.WriteFile("scores.json", append(data, '\n'), 0o600))
		return
	}
	assert.JSONEq(t, string(data), string(scoresFile), "run this test with -update")
}

func measure(t *testing.T, l language) map[string]float64 {
	model, err := l.load()
	require.NoError(t, err)
	read := func(name string) []*corpus.Sentence {
		sentences, err := corpus.ReadFile(shared.Path(t, "data/"+name), corpus.Options{Tokenize: tokenize.Sentences})
		require.NoError(t, err)
		return sentences
	}
	rounded := func(f1 float64) float64 { return math.Round(1e4*f1) / 1e4 }
	files := testFiles[l.name]
	e, err := model.Evaluate(t.Context(), read(files[0]+"/test.conllu.gz"), tagger.EvalOptions{Raw: true})
	require.NoError(t, err)
	aligned := e.Report.Alignment
	scores := map[string]float64{"words": rounded(aligned.Words.F1), "sentences": rounded(aligned.Sentences.F1)}
	for _, layer := range aligned.Layers {
		scores[layer.Name] = rounded(layer.F1)
	}
	if len(model.Types()) > 0 {
		e, err = model.Evaluate(t.Context(), read(files[1]), tagger.EvalOptions{Label: "ner"})
		require.NoError(t, err)
		scores["ner"] = rounded(e.Report.F1)
		assert.GreaterOrEqual(t, e.Report.F1, 0.70, "%s is not good enough at entities to ship them", l.name)
	}
	return scores
}
