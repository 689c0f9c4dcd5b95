package features

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/internal/extract"
)

// marked returns each word of a document to which an expression gives a value, with that value.
func marked(t *testing.T, expression string, sentences ...string) (values []string) {
	t.Helper()
	program := extract.ProgramOf(compile(t, expression, Environment{}))
	window := extract.Window{Columns: []*extract.Column{{}}}
	var words []string
	for _, sentence := range sentences {
		words = append(words, strings.Fields(sentence)...)
		window.Ends = append(window.Ends, len(words))
	}
	window.Columns[0].Set(words)
	extractor := program.NewExtractor()
	extractor.Begin(window)
	for i, word := range words {
		if value, _ := extractor.Value(program.Rules[0].Terms[0], extract.Place{End: len(words), T: i}); value != "" {
			values = append(values, word+"="+value)
		}
	}
	return values
}

func TestElsewhereTellsOfOtherPlacesOnly(t *testing.T) {
	assert.Equal(t, []string{"Rain=lower", "Osk=capital"},
		marked(t, "elsewhere(word)", "Rain fell on Osk .", "Osk likes rain , Ann says ."))
	assert.Equal(t, []string{"Bill=both", "bill=capital", "Bill=lower"},
		marked(t, "elsewhere(word)", "Bill paid the bill for Ann .", "We thank Bill , too ."))
	assert.Empty(t, marked(t, "elsewhere(word)", "Heavy Rain Floods Quiet Town", "Rain fell ."), "a headline's capitals say nothing")
}

func TestLeaderAndFollower(t *testing.T) {
	document := []string{"When Miller came , Susan left .", "We thanked Susan Miller of Osk Rail .", "Miller runs Osk ."}
	assert.Equal(t, []string{"Miller=susan"}, marked(t, "lower(leader(word))", document...))
	assert.Equal(t, []string{"Susan=Miller", "Osk=Rail"}, marked(t, "follower(word)", document...))
	assert.Empty(t, marked(t, "leader(word)", "We saw Susan", "Miller came .", "Miller left ."), "sentences part words")

	_, err := Parse("test", "leader(lower(word))")
	assert.ErrorContains(t, err, "as in lower(leader(word))")
}

func TestOptionalLinesNeedDocuments(t *testing.T) {
	const source = "word\noptional: lower(leader(word))\noptional: set agreement = 2"
	with, without := extract.ProgramOf(compile(t, source, Environment{Documents: true})), extract.ProgramOf(compile(t, source, Environment{}))
	require.Len(t, with.Rules, 2)
	require.InDelta(t, 2, with.Agreement, 0)
	require.Len(t, without.Rules, 1)
	require.Zero(t, without.Agreement)

	_, err := Parse("test", "word\noptional: set c1 = 2")
	require.ErrorContains(t, err, "only the setting agreement")
}
