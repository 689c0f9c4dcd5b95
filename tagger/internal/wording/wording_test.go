package wording

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/extract"
)

// phraseOf words a template at a token of "We joined Dr. Susan Jones in 2024 . Jones left", which are two sentences.
func phraseOf(t *testing.T, dialect features.Dialect, template string, token int) Phrase {
	table, err := features.NewWordTable(features.WordEntries{
		Words:   []string{"because", "joined", "saw", "Smith", "Susan", "Jones", "Brown", "jones"},
		Names:   []string{"person", "mood", ""},
		Classes: [][]int{{0, 0, 0, 1, 2, 1, 1, 1}, {0, 1, 1, 2, 2, 2, 2, 2}, {0, 1, 1, 2, 3, 2, 2, 2}},
	})
	require.NoError(t, err)
	templates, err := features.ParseAs(dialect, "test", template)
	require.NoError(t, err)
	plan, err := templates.Compile(features.Environment{Words: table, Gazetteers: []features.Gazetteer{{Name: "staff", Phrases: []string{"Susan Jones"}}}})
	require.NoError(t, err)
	window := extract.Window{Ends: []int{8, 10}}
	for _, name := range plan.Columns() {
		cells := "PRON VERB NOUN PROPN PROPN ADP NUM PUNCT PROPN VERB"
		if name == "word" || name == "0" {
			cells = "We joined Dr. Susan Jones in 2024 . Jones left"
		}
		column := new(extract.Column)
		column.Set(strings.Fields(cells))
		window.Columns = append(window.Columns, column)
	}
	program, at := extract.ProgramOf(plan), extract.Place{End: 8, T: token}
	if token >= 8 {
		at = extract.Place{Start: 8, End: 10, T: token - 8}
	}
	extractor := program.NewExtractor()
	extractor.Begin(window)
	return New(plan).Phrase(extractor, program.Rules[0], at)
}

func TestTemplatesAreSaidByTheirParts(t *testing.T) {
	for _, row := range []struct {
		template string
		token    int
		want     string
	}{
		{`bias`, 0, "how common the label is in general"},
		{`lower(straight(zero(word)))[-1]`, 3, "the word before is “Dr.”"},
		{`zero(word)[2]`, 4, "the word 2 places after is written like “2024”"},
		{`word[-1] & shape(word)[-1]`, 8, "it starts the sentence"},
		{`word[3]`, 6, "it is near the end of the sentence"},
		{`suffix(lower(word), 2) & title(word) & prefix(word, 1)[1]`, 4, "it ends in “es” and starts with a capital, and the next word starts with “i”"},
		{`shape(word) & length(word, 3)`, 2, "it has the shape of “Dr.” and has 3 or more characters"},
		{`length(word, 3)`, 7, "it has 1 character"},
		{`test(word, "^\d+$")`, 6, `it matches “^\d+$”`},
		{`column("upos")[-1] & column(1)`, 2, "the upos of the word before is “VERB”, and its value in column 1 is “NOUN”"},
		{`casing(word)[1]`, 2, "the next word has a capital in mid-sentence"},
		{`listed(word)`, 4, "it ends a name on the list “staff”"},
		{`elsewhere(word)`, 8, "it has a capital elsewhere in the text"},
		{`class(leader(word), "person")`, 8, "“Susan”, which comes before it elsewhere, is usually a first name"},
		{`class(follower(word), 4) & shape(follower(word))`, 1, "it is not linked to a fuller name in the text"},
		{`class(word, "person")`, 4, "it is usually a surname"},
		{`class(word, 4)`, 4, "it is used like “Smith” or “Brown”"},
		{`class(lower(word), 4)`, 4, "it is used like “Smith” or “Brown” (as “jones”)"},
		{`class(word, 4)`, 3, "it is a word of a rare kind"},
		{`class(word, 4)`, 6, "it is a rare word"},
		{`class(match(word, "x"), 4)`, 4, "it does not match “x”"},
		{`class(word, "mood")`, 1, "it is in the same class of “mood” as “saw”"},
		{`suffix(shape(word), 1)`, 2, "it gives “.” for suffix(shape(word),1)"},
	} {
		assert.Equal(t, row.want, phraseOf(t, features.Chaintag, row.template, row.token).Text, row.template)
	}
}

func TestOtherToolsTemplatesAreSaidToo(t *testing.T) {
	assert.Equal(t, "the word before is “Dr.”, and its value in column 1 is “PROPN”", phraseOf(t, features.CRFPP, "U1:%x[-1,0]/%x[0,1]", 3).Text)
	assert.Equal(t, "word 2 of the sentence is “joined”", phraseOf(t, features.Wapiti, "u:%x[@2,0]", 3).Text)
	assert.Regexp(t, "^it gives “true” for ", phraseOf(t, features.Wapiti, `u:%t[0,0,"^S"]`, 3).Text)
}

func TestAGistLeavesOutExamplesAndSpellings(t *testing.T) {
	gist := func(template string) string { return phraseOf(t, features.Chaintag, template, 4).Gist }
	assert.Equal(t, gist("class(word, 4)"), gist("class(lower(word), 4)"))
	assert.NotEqual(t, gist("class(word, 4)"), gist("class(word, 4)[-3]"))
}

func TestTypicalWordsThatShareAClassGiveItNoMeaning(t *testing.T) {
	table, err := features.NewWordTable(features.WordEntries{Words: []string{"Susan"}, Classes: [][]int{{0}}})
	require.NoError(t, err)
	g := classGlossary{table: table}
	assert.Empty(t, g.index("name", func(string) string { return "0" }).meanings["0"])
}
