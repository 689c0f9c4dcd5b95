package tagger_test

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// byRules marks the entities of these tests, so that they do not hang on a model's labels.
func byRules(t *testing.T) *tagger.Tagger {
	ruled, err := names().With(tagger.Options{Rules: []tagger.Rule{
		tagger.Names("PER", "Susan Miller", "Miller", "Ann Lee", "Bob Lee", "Lee"),
		tagger.Names("ORG", "Centers for Disease Control and Prevention", "CDC"),
		tagger.Pattern("MONEY", regexp.MustCompile(`[$€][\d.]+\d`)),
	}})
	require.NoError(t, err)
	return ruled
}

func namesIn(entities []tagger.Entity) map[string]string {
	found := map[string]string{}
	for _, e := range entities {
		found[e.Text] = e.Name
	}
	return found
}

func TestNamesAreLinkedAcrossWindows(t *testing.T) {
	text := "so Miller, Lee and Ann Lee left the Centers for Disease Control and Prevention (CDC).\n\n" +
		strings.Repeat("it rained and rained.\n\n", tokenize.MaxPieceBytes/20) + "so Susan  Miller and Bob Lee joined the CDC."
	ruled := byRules(t)

	var tagged []tagger.Entity
	for _, s := range ruled.Tag(text) {
		tagged = append(tagged, s.Entities...)
	}
	document, err := ruled.TagDocument(t.Context(), tagger.Source{Text: text})
	require.NoError(t, err)
	var line bytes.Buffer
	require.NoError(t, tagger.NewEncoder(&line).Tag(t.Context(), ruled, tagger.Source{Reader: strings.NewReader(text)}))
	var encoded tagger.Document
	require.NoError(t, json.Unmarshal(line.Bytes(), &encoded))

	for _, entities := range [][]tagger.Entity{tagged, document.Entities, encoded.Entities} {
		assert.Subset(t, namesIn(entities), map[string]string{"Miller": "Susan Miller", "Lee": "Lee", "CDC": "Centers for Disease Control and Prevention"})
	}
	for s, err := range ruled.Stream(strings.NewReader(text)) {
		require.NoError(t, err)
		assert.Subset(t, namesIn(s.Entities), map[string]string{"Miller": "Miller", "Lee": "Ann Lee"}, "a stream knows its window")
		break
	}
}

func TestAModelOfNoLanguageDoesNotKnowWhoseDollarsAreMeant(t *testing.T) {
	values := map[string]string{}
	for _, e := range byRules(t).Tag("it was €2.50, or $2.70")[0].Entities {
		values[e.Text] = e.Value
	}
	assert.Subset(t, values, map[string]string{"€2.50": "2.5 EUR", "$2.70": ""})
}
