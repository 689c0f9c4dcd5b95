package tagger_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/tagger"
)

func TestAPatternMayMarkOneGroup(t *testing.T) {
	const text = "order PO-12 late"
	for expression, want := range map[string]string{
		`order (\S+)`:               "PO-12",
		`(?i)(?:order|job) (\S+) l`: "PO-12",
		`order (?P<x>PO-\d+|none)`:  "PO-12",
		`order (PO|PA)-\d+`:         "order PO-12",
		`order PO(-\d+)?`:           "order PO-12",
		`(order) (\S+)`:             "order PO-12",
	} {
		ruled, err := names().With(tagger.Options{Rules: []tagger.Rule{tagger.Pattern("X", regexp.MustCompile(expression))}})
		require.NoError(t, err)
		var marked []string
		for _, e := range ruled.Tag(text)[0].Entities {
			if e.Type == "X" {
				marked = append(marked, e.Text)
			}
		}
		assert.Equal(t, []string{want}, marked, expression)

		redactor, err := ruled.NewRedactor("X")
		require.NoError(t, err)
		var out strings.Builder
		require.NoError(t, redactor.Redact(t.Context(), &out, tagger.Source{Text: text}))
		assert.Equal(t, strings.Replace(text, want, "[X]", 1), out.String(), expression)
	}
}

func TestARuleUncoversNothing(t *testing.T) {
	ruled, err := names().With(tagger.Options{Rules: []tagger.Rule{tagger.Names("X", "Thorne")}})
	require.NoError(t, err)
	redactor, err := ruled.NewRedactorWith(tagger.RedactOptions{Types: []string{"PER"}, Threshold: 1})
	require.NoError(t, err)
	var out strings.Builder
	require.NoError(t, redactor.Redact(t.Context(), &out, tagger.Source{Text: "Petra Thorne flew."}))
	assert.Equal(t, "[PER] flew.", out.String())
}

func TestAnUnknownTypeIsRefused(t *testing.T) {
	_, err := names().NewRedactor("PERSON")
	assert.ErrorContains(t, err, `no type "PERSON" to redact, only ADDRESS, CARD`)
}
