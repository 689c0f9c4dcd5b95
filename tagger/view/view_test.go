package view

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
)

func TestAPageHasEverySentence(t *testing.T) {
	var page strings.Builder
	d := &tagger.Document{Sentences: []tagger.Sentence{
		{Tokens: []tagger.Token{{Text: "Osk", Labels: []string{"O"}}}},
		{Tokens: []tagger.Token{{Text: "rows", Labels: []string{"O"}}}},
	}}
	require.NoError(t, WritePage(&page, d))
	require.Regexp(t, `(?s)^<!doctype html>.*Osk.*rows.*</main>\n$`, page.String())
}

func TestAPageShowsTheTextAsWritten(t *testing.T) {
	const source = "<p>Été d<b>u</b> <i>musée</i>,<br>ici"
	d := &tagger.Document{Text: source, Offsets: corpus.Runes, Sentences: []tagger.Sentence{{
		Text: source[3:], Start: 3, End: 37, Tokens: []tagger.Token{
			{Text: "Été", Start: 3, End: 6},
			{Text: "de", Start: 7, End: 12},
			{Text: "le", Start: 7, End: 12, Joined: true},
			{Text: "musée", Start: 20, End: 25},
			{Text: ",", Start: 29, End: 30},
			{Text: "ici", Start: 34, End: 37},
		},
	}}}
	var page strings.Builder
	require.NoError(t, WritePage(&page, d))
	require.Contains(t, page.String(), ">Été du musée, ici</p>")
	require.Equal(t, 7, d.Sentences[0].Tokens[1].Start, "the document is left as it was")
}
