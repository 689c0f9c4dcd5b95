package main

import (
	"cmp"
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
	"english":    {"ewt", "uner-ewt/test.iob2.gz"},
	"german":     {"ud-de", "ner-de/test.conll.gz"},
	"french":     {"ud-fr", "ner-fr/test.jsonl.gz"},
	"spanish":    {"ud-es", "ner-es/test.conll.gz"},
	"portuguese": {"ud-pt", "ner-pt/test.conll.gz"},
	"chinese":    {"ud-zh", "uner-zh/test.iob2.gz"},
	"japanese":   {"ud-ja", "ner-ja/test.conll.gz"},
	"italian":    {"ud-it", "ner-it-europarl/test.conll.gz"},
	"dutch":      {"ud-nl", "ner-nl-wikiann/test.conll.gz"},
	"russian":    {"ud-ru", "ner-ru-wikiner/test.conll.gz"},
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
		e, err = model.Evaluate(t.Context(), withOurTypes(t, read(files[1])), tagger.EvalOptions{Label: "ner"})
		require.NoError(t, err)
		scores["ner"] = rounded(e.Report.F1)
		if l.name != "dutch" { // a program labelled its file, often wrongly
			assert.GreaterOrEqual(t, e.Report.F1, 0.70, "%s is not good enough at entities to ship them", l.name)
		}
	}
	return scores
}

// withOurTypes renames the types that are PER, ORG and LOC, and drops the rest.
func withOurTypes(t *testing.T, sentences []*corpus.Sentence) []*corpus.Sentence {
	renamed := map[string]string{"Person": "PER", "Organization": "ORG", "Location": "LOC", "PERSON": "PER", "GPE": "LOC", "FAC": "LOC"}
	for i, s := range sentences {
		labels, err := s.Column("")
		require.NoError(t, err)
		var spans []corpus.Span
		for _, span := range corpus.AppendSpans(nil, labels) {
			span.Type = cmp.Or(renamed[span.Type], span.Type)
			if span.Type == "PER" || span.Type == "ORG" || span.Type == "LOC" {
				spans = append(spans, span)
			}
		}
		sentences[i] = s.WithLayers(corpus.Layer{Name: "ner", Labels: corpus.IOB2.Encode(spans, s.Len())})
	}
	return sentences
}

func TestFurtherLanguagesAreSmall(t *testing.T) {
	for _, l := range languages[1:] {
		info, err := os.Stat("../../tagger/" + l.name + "/" + l.name + ".model")
		require.NoError(t, err)
		assert.LessOrEqual(t, info.Size(), int64(7e6), l.name)
	}
}
