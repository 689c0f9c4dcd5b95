package english

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/tagger"
)

func TestModelFitsItsBudget(t *testing.T) {
	require.LessOrEqual(t, len(model), 20_000_000)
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

func readCase(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile("../../corpus/testdata/cases/" + name)
	require.NoError(t, err)
	return string(text)
}

// wordsOf returns each sentence's words, with spaces between them.
func wordsOf(text string) (sentences []string) {
	for _, s := range Tagger().Tag(text) {
		sentences = append(sentences, strings.Join(s.Corpus().Words(), " "))
	}
	return sentences
}

func TestSentenceEndsAfterAbbreviations(t *testing.T) {
	assert.Equal(t, []string{
		"The ferry sails at 7 p.m.", "Dr. Osk will be aboard .",
		"The ferry sails at 7 p.m.", "Tilda will be aboard .",
		"The ferry sails at 7 p.m.", "Passengers must be aboard by then .",
		"She teaches in the Mech. & Elec. building on Fridays .",
		"Send it to Purch. & Acct. before noon .",
	}, wordsOf(readCase(t, "51-sentence-ends.txt")))
	for _, text := range []string{
		"The ferry sails at 7 p.m. Friday from the north pier.",
		"The call starts at 9 a.m. New York time and lasts an hour.",
		"At 7 p.m. Tilda went aboard.",
		"He left the Dept. of Agric. after ten years.",
	} {
		assert.Len(t, wordsOf(text), 1, text)
	}
}

func TestLettersKeepTheirDigits(t *testing.T) {
	assert.Equal(t, []string{"We run python3 on win10 boxes with mp3 files .", "It plays mp3 / mp4 / flac ."},
		wordsOf(readCase(t, "51-letters-digits.txt")))
}

func TestInvisibleCharactersHideNoNames(t *testing.T) {
	text := readCase(t, "50-invisible.txt")
	visible := strings.NewReplacer("\u00AD", "", "\u200B", "", "\u200E", "", "\u200F", "").Replace
	var found []string
	for _, s := range Tagger().Tag(text) {
		for _, e := range s.Entities {
			found = append(found, visible(text[e.Start:e.End])+"/"+e.Type)
		}
	}
	assert.Equal(t, []string{
		"Washington/LOC", "London/LOC", "Susan Miller/PER", "Susan Miller/PER", "Chicago/LOC", "Washington/LOC", "London/LOC",
	}, found)
}

func TestWarmTaggerDoesNotAllocate(t *testing.T) {
	var b tagger.Buffer
	tag := func() { Tagger().TagInto(&b, "Susan Miller flew to New York. Miller stayed.") }
	tag() // a word enters the cache when it comes again
	require.Zero(t, testing.AllocsPerRun(10, tag))
}
