package main

import (
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger/english"
)

func TestPersonalGrammarDefinesWhatItUses(t *testing.T) {
	fromLists := regexp.MustCompile(`^(?:(?:en|de|es|fr|it|nl|pt)_\w+|(?:common_)?(?:given|family)|company|place|city_word|word|ordinary|usaddress|street_types|unit_types_numbered)$`)
	g, amounts := parseGrammar(personalRules), parseGrammar(amountRules)
	for name, choices := range g {
		assert.NotContains(t, amounts, name)
		for _, used := range placeholder.FindAllString(strings.ReplaceAll(strings.Join(choices, " "), "#", ""), -1) {
			used, style, _ := strings.Cut(strings.Trim(used, "{}"), ":")
			_, isLiteral := literals[used]
			assert.True(t, isLiteral || g[used] != nil || amounts[used] != nil || fromLists.MatchString(used), "%s in %s", used, name)
			assert.Contains(t, append(slices.Collect(maps.Keys(styles)), ""), style, name)
		}
	}
}

func TestFieldsKeepTheirSpansInEachLayout(t *testing.T) {
	g := parseGrammar("field = {key}¦{ID.short}\nkey = pin\nID.short = {hash}\n\t{hash}\n")
	for style, want := range map[string]string{"colon": "pin: #", "bold": "**pin:** #", "row": "| pin | # |", "xml": "<pin>#</pin>"} {
		pieces := generator{grammar: g, random: rand.New(rand.NewPCG(1, 1))}.expand("{field:" + style + "}")
		assert.Equal(t, want, strings.ToLower(joined(pieces)))
		assert.Contains(t, pieces, piece{"#", "ID"})
	}
}

func TestMarkedTextsBecomeLabels(t *testing.T) {
	record := markedText{"Mr Zoë Li of Leeds has no. 19124", []markedSpan{{27, 32, "CODE"}, {0, 9, "PERSON"}, {13, 18, "CITY"}}}
	sentences := sentencesOf(record.pieces(), english.Tagger().Tokenizer(), 1)
	require.Len(t, sentences, 1)
	assert.Equal(t, "Mr Zoë Li of Leeds has no. 00000", strings.Join(sentences[0].Words(), " "))
	assert.Equal(t, "O B-PER I-PER O ? O O B-ID", strings.Join(labelsOf(sentences[0]), " "))
}

func TestOrdinaryTextKeepsPeopleAndHandles(t *testing.T) {
	s := labelled(strings.Fields("@ann met Bo Li at Acme X"), 1, corpus.Layer{Name: "ner", Labels: strings.Fields("O O B-PER I-PER O B-ORG B-PER|B-ORG")})
	assert.Equal(t, "B-USER O B-PER I-PER O O ?", strings.Join(peopleAndHandles(s), " "))
}
