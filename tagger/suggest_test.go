package tagger

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger/internal/corpora"
)

func TestSuggestionsAreUncertainAndUnlikeEachOther(t *testing.T) {
	tagger := trained(t, sentencesOf("a/X", "b/Y"), TrainOptions{Templates: templatesOf(t, "word"), C2: new(0.001)})
	pool := sentencesOf("a b", "p q r", "p q r", "r q p", "s t a")
	suggested := func(o SuggestOptions) (texts []string) {
		chosen, err := tagger.Suggest(t.Context(), corpora.Of(pool), o)
		require.NoError(t, err)
		for _, s := range chosen {
			texts = append(texts, s.Text())
			assert.Equal(t, []string{"word", "pos"}, s.Layout.Names)
		}
		return texts
	}
	assert.Equal(t, []string{"p q r", "s t a", "r q p", "a b"}, suggested(SuggestOptions{}))
	assert.Equal(t, []string{"r q p"}, suggested(SuggestOptions{Count: 1, Except: sentencesOf("p/X q/X r/X")}))
}

func TestCrossCheckPutsSpoiltSpansFirst(t *testing.T) {
	sentences := readSample(t, "train.conll")
	var spoilt []int // lines
	for i := 7; i < len(sentences); i += 40 {
		s := sentences[i]
		spans := corpus.AppendSpans(nil, s.Columns[1])
		if len(spans) == 0 {
			continue
		}
		spoilt = append(spoilt, s.LineOf(spans[0].Start))
		if len(spoilt)%2 == 0 {
			spans = spans[1:]
		} else {
			spans[0].Type = map[string]string{"PER": "ORG", "ORG": "LOC", "LOC": "PER"}[spans[0].Type]
		}
		s.Columns[1] = corpus.IOB2.Encode(spans, s.Len())
	}
	require.GreaterOrEqual(t, len(spoilt), 4)
	doubts, err := CrossCheck(t.Context(), sentences, 4, TrainOptions{})
	require.NoError(t, err)
	var first []int
	for _, d := range doubts[:len(spoilt)] {
		first = append(first, d.Line)
	}
	assert.Equal(t, spoilt, slices.Sorted(slices.Values(first)))
}
