package train

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger/internal/corpora"
)

func TestAnIOB1LabelIsReadBesideTheOneBefore(t *testing.T) {
	sentence := func(labels ...string) *corpus.Sentence {
		return corpus.NewSentence(slices.Repeat([]string{"a"}, len(labels)), nil, corpus.Layer{Labels: labels})
	}
	data := []*corpus.Sentence{sentence("I-X", "B-X", "O", "I-X", "O"), sentence("I-X", "I-X", "?"), sentence("I-X", "I-X", "I-X", "?")}
	tr, err := newCRFTrainer(t.Context(), corpora.Of(data), &Options{})
	require.NoError(t, err)
	labels, err := tr.reader.read(data[1])
	require.NoError(t, err)
	var second []string
	for _, y := range tr.reader.allowedLabels(labels)[1] {
		second = append(second, tr.model.Labels.Inner[y])
	}
	require.ElementsMatch(t, []string{"I-X", "E-X"}, second, "it goes on from the first")
}
