package english

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestModelFitsItsBudget(t *testing.T) {
	require.LessOrEqual(t, len(model), 25_000_000)
	require.Equal(t, []string{"upos", "xpos", "ner"}, Tagger().Layers())
	pos := Tagger().Models()[0]
	require.Len(t, pos.Labels("upos"), 17)
	require.Len(t, pos.Labels("xpos"), 49)
}

func TestNamesInEveryStyle(t *testing.T) {
	for text, want := range map[string]string{
		"Dr. Angela Novak told Reuters that Germany would support Ukraine.": "[Angela Novak/PER Reuters/ORG Germany/LOC Ukraine/LOC]",
		"The French and Canadian teams met in Paris, France, on Tuesday.":   "[Paris/LOC France/LOC]",
		"“We don’t know,” said Ms. O’Neill.":                                "[O’Neill/PER]",
		"Hi Priya,": "[Priya/PER]",
		"im flying to new york on monday with sarah": "[new york/LOC sarah/PER]",
		"FLOODS CLOSE SCHOOLS IN SAN FRANCISCO":      "[SAN FRANCISCO/LOC]",
		"Microsoft Opens New Office in Scotland":     "[Microsoft/ORG Scotland/LOC]",
		"PLEASE DO NOT REPLY TO THIS MESSAGE.":       "[]",
		"## Getting Started":                         "[]",
	} {
		assert.Equal(t, want, fmt.Sprint(Tagger().Tag(text)[0].Entities), text)
	}
}

func TestTagsOfTheWeb(t *testing.T) {
	got := map[string]string{}
	for _, s := range Tagger().Tag("omg @quenby_99 that's so funny 🦊\n\nRun `make` first, and see https://example.com/docs for details.") {
		for _, token := range s.Tokens {
			got[token.Text] = token.Label("upos")
		}
	}
	for word, want := range map[string]string{"omg": "INTJ", "@quenby_99": "PROPN", "🦊": "SYM", "`": "PUNCT", "https://example.com/docs": "PROPN"} {
		assert.Equal(t, want, got[word], word)
	}
}

func TestApostropheAfterSpace(t *testing.T) {
	var words []string
	for _, token := range Tagger().Tag("She said 'so what' and he 's gone.")[0].Tokens {
		words = append(words, token.Text)
	}
	require.Equal(t, []string{"She", "said", "'", "so", "what", "'", "and", "he", "'s", "gone", "."}, words)
}
