package view

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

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
