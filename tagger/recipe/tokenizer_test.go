package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/shared"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

func TestRewritesKeepTheRestOfTheSentence(t *testing.T) {
	tags := corpus.Layer{Name: "upos", Labels: strings.Fields("PRON VERB DET NOUN PUNCT")}
	treebank := []*corpus.Sentence{corpus.NewSentence(strings.Fields("Il voit un chat ."), nil, tags)}
	for w, want := range map[rewrite][2]string{
		{"VERB", "@|%", "-il", 1}:      {"Il voit-il un chat .", "Il voit -il un chat ."},
		{"NOUN", "^% @", "au=à+le", 1}: {"Au chat .", "à le chat ."},
		{"VERB", "@ %$", "p._ex.", 1}:  {"Il voit p. ex.", "Il voit p. ex."},
		{"", "«|@|!|» dit|-il", "", 1}: {"«Il voit un chat!» dit-il", "« Il voit un chat ! » dit -il"},
	} {
		s := generate(treebank, []rewrite{w})[0]
		assert.Equal(t, want, [2]string{s.Text(), strings.Join(s.Words(), " ")})
	}
}

// In the words, "¦" starts a sentence.
func TestTokenizersLearnWhatTreebanksLack(t *testing.T) {
	if testing.Short() {
		t.Skip("it trains")
	}
	for code, cases := range map[string]map[string]string{
		"de": {"Am 9. August kam z. B. Obst. Er aß es.": "An dem 9. August kam z. B. Obst . ¦ Er aß es ."},
		"fr": {"« Prends-tu du sucre ? » Au fond, non.": "« Prends -tu de le sucre ? » ¦ À le fond , non ."},
		"es": {"• 1. Al lavarlo, dáselo a Carlos.": "• 1. A el lavar lo , da se lo a Carlos ."},
	} {
		r := recipe{data: shared.Path(t, "data")}
		r.code = code
		treebank, err := corpus.ReadFile(shared.Path(t, "data/ud-"+code+"/dev.conllu.gz"), corpus.Options{})
		require.NoError(t, err)
		tokenizer, err := r.learnTokenizer(t.Context(), treebank, tokenize.Options{})
		require.NoError(t, err)
		for text, want := range cases {
			var words []string
			for _, s := range tokenizer.Split(text) {
				words = append(words, "¦")
				for _, word := range s.Words {
					words = append(words, word.Text)
				}
			}
			assert.Equal(t, want, strings.Join(words[1:], " "))
		}
	}
}
