package tagger_test

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
)

// neighbours returns sentences with touching spans of one type, written as asked.
func neighbours(scheme corpus.Scheme, spelling corpus.Spelling) (sentences []*corpus.Sentence) {
	spans := []corpus.Span{{Type: "PER", Start: 1, End: 4}, {Type: "PER", Start: 4, End: 5}, {Type: "LOC", Start: 6, End: 8}}
	for range 10 {
		labels := scheme.Encode(spans, 9)
		for t, label := range labels {
			labels[t] = spelling.Respell(label)
		}
		words := strings.Fields("give Ann May Lee Osk to Port Quenby now")
		sentences = append(sentences, corpus.NewSentence(words, nil, corpus.Layer{Labels: labels}))
	}
	return sentences
}

func TestModelsWriteLabelsAsTheyCame(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model")
	for scheme := corpus.IOB1; scheme <= corpus.IOE2; scheme++ {
		for _, spelling := range []corpus.Spelling{{}, {Underscore: true}, {Suffix: true}, {Lower: true, LowerO: true}} {
			gold := neighbours(scheme, spelling)
			trained, err := tagger.Train(t.Context(), gold, tagger.TrainOptions{MaxIterations: 20})
			require.NoError(t, err)
			require.NoError(t, trained.Save(path))
			loaded, err := tagger.Load(path)
			require.NoError(t, err)
			require.Equal(t, scheme, loaded.Models()[0].Description().Scheme)

			layers, err := loaded.Label(gold[0])
			require.NoError(t, err)
			require.Equal(t, gold[0].Columns[1], layers[0].Labels)
			s, err := loaded.TagWords(gold[0].Words()...)
			require.NoError(t, err)
			require.Len(t, s.Entities, 3)
			require.Equal(t, "Ann May Lee/PER", s.Entities[0].String())

			e, err := loaded.Evaluate(t.Context(), neighbours(corpus.BILOU, corpus.Spelling{Suffix: true, Underscore: true}), tagger.EvalOptions{})
			require.NoError(t, err)
			require.Equal(t, []float64{1, 1}, []float64{e.Report.F1, e.Report.Accuracy}, "%v %+v", scheme, spelling)
			require.Equal(t, 30, e.Report.Gold)
			require.Empty(t, e.UnknownLabels)
		}
	}
}

func TestEvaluateTagsEachDocumentApart(t *testing.T) {
	gold := neighbours(corpus.IOB2, corpus.Spelling{})
	model, err := tagger.Train(t.Context(), gold, tagger.TrainOptions{})
	require.NoError(t, err)
	sentencesFound := func() int {
		e, err := model.Evaluate(t.Context(), gold, tagger.EvalOptions{Raw: true})
		require.NoError(t, err)
		return e.Report.Alignment.Sentences.Found
	}
	require.Equal(t, 1, sentencesFound(), "nothing marks where these sentences end")
	gold[3].NewDocument, gold[7].NewDocument = true, true
	require.Equal(t, 3, sentencesFound())
}

func TestEvaluateRefuses(t *testing.T) {
	gold := neighbours(corpus.IOB2, corpus.Spelling{})
	model, err := tagger.Train(t.Context(), gold, tagger.TrainOptions{})
	require.NoError(t, err)

	_, err = model.Evaluate(t.Context(), nil, tagger.EvalOptions{})
	require.ErrorContains(t, err, "no words to score")
	_, err = model.Evaluate(t.Context(), gold, tagger.EvalOptions{Label: "nre"})
	require.ErrorContains(t, err, `no column "nre"`)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = model.Evaluate(ended, gold, tagger.EvalOptions{})
	require.ErrorIs(t, err, context.Canceled)

	gold[2].Columns[1][0] = "0"
	_, err = model.Evaluate(t.Context(), gold, tagger.EvalOptions{})
	require.ErrorIs(t, err, corpus.ErrStrayLabel)
	_, err = tagger.Train(t.Context(), gold, tagger.TrainOptions{})
	require.ErrorIs(t, err, corpus.ErrStrayLabel)
	e, err := model.Evaluate(t.Context(), gold, tagger.EvalOptions{AllowStrays: true})
	require.NoError(t, err)
	require.Equal(t, []string{"0"}, e.UnknownLabels)
}
