package score

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
)

func TestFeatsAndLemmasAreScoredAsInUD(t *testing.T) {
	for layer, labels := range map[string][2]string{
		"feats": {"Case=Nom|Number=Sing Typo=Yes Case=Nom _", "Number=Sing|Case=Nom _ Case=Acc ExtPos=ADV"},
		"lemma": {"O _ B-side E-mail", "O any b-side E-mail"},
	} {
		words, gold, predicted := strings.Fields("a b c d"), strings.Fields(labels[0]), strings.Fields(labels[1])
		scorer := New(Options{Layer: layer})
		require.NoError(t, scorer.Add(words, gold, predicted))
		sentence := func(labels []string) []*corpus.Sentence {
			return []*corpus.Sentence{corpus.NewSentence(words, nil, corpus.Layer{Name: layer, Labels: labels})}
		}
		aligned, err := Align(sentence(gold), sentence(predicted), []string{layer}, Options{})
		require.NoError(t, err)
		for _, r := range []*Report{scorer.Report(), aligned} {
			assert.Equal(t, Counts{4, 4, 3, 0.75, 0.75, 0.75}, r.Counts, layer)
			assert.InDelta(t, 0.75, r.Accuracy, 0, layer)
		}
	}
}
