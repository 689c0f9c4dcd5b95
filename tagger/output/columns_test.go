package output_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/input"
	"github.com/chaintag/chaintag/tagger/output"
)

func trainedWith(t *testing.T, source string) *tagger.Tagger {
	t.Helper()
	templates, err := features.Parse("t", source)
	require.NoError(t, err)
	sentences, err := corpus.NewReader(strings.NewReader("Osk 1 B-PER\nran 0 O\n"), "f", corpus.Options{}).ReadAll()
	require.NoError(t, err)
	trained, err := tagger.Train(t.Context(), sentences, tagger.TrainOptions{Templates: templates})
	require.NoError(t, err)
	return trained
}

func TestWhatMayUseTheDocument(t *testing.T) {
	require.True(t, trainedWith(t, "word[0]\nelsewhere(word)[0]").UsesDocument())
	require.True(t, trainedWith(t, "word[0]\nset agreement = 1").UsesDocument())
	plain := trainedWith(t, "word[-1..1]")
	require.False(t, plain.UsesDocument())
	withRule, err := plain.With(tagger.Options{Rules: []tagger.Rule{tagger.Names("PER", "Osk")}})
	require.NoError(t, err)
	require.True(t, withRule.UsesDocument())
}

func TestSentencesLabelledTogetherAreWrittenUpToAFault(t *testing.T) {
	const sentences = 100
	trained := trainedWith(t, "word[0]\nnumber(column(1))[0]")
	var out strings.Builder
	w, err := output.NewWriter(&out, trained, output.Options{})
	require.NoError(t, err)
	file := strings.Repeat("Osk 1\nran 0\n\n", sentences) + "Osk one\n\nran 0\n"
	f, err := input.Open(strings.NewReader(file), "f.conll", input.Options{Tagger: trained})
	require.NoError(t, err)
	require.ErrorContains(t, w.Write(t.Context(), f), "f.conll:301:")
	require.Equal(t, strings.Repeat("Osk 1 B-PER\nran 0 O\n\n", sentences), out.String())
}
