package tokenize

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
)

func TestAListFindsWordsThatTheTreebankLacks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	var words []string
	for range 600 {
		var word []rune
		for range 2 + random.IntN(3) {
			word = append(word, rune(0x4E00+random.IntN(300)))
		}
		words = append(words, string(word))
	}
	var sentences []*corpus.Sentence
	for i := 0; i < 590; i += 5 {
		sentences = append(sentences, sentence(strings.Join(words[i:i+5], "|")+"|。"))
	}
	learnt, err := Train(t.Context(), sentences, Options{Words: words})
	require.NoError(t, err)
	data, err := learnt.MarshalBinary()
	require.NoError(t, err)
	learnt, err = Parse(data)
	require.NoError(t, err)

	var found []string
	for _, word := range learnt.Split(strings.Join(words[590:], ""))[0].Words {
		found = append(found, word.Text)
	}
	assert.Equal(t, words[590:], found)
}
