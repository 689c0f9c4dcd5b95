package tagger_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/shared"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/english"
	"github.com/chaintag/chaintag/tagger/french"
	"github.com/chaintag/chaintag/tagger/german"
)

const (
	inGerman = "Der Vorstand traf sich gestern in München und sprach über die neuen Pläne."
	inPolish = "Wczoraj pani Małgorzata Wiśniewska pojechała do Krakowa i rozmawiała z dyrektorem banku."
)

func ExampleTagger_WithLanguages() {
	t, err := english.Tagger().WithLanguages(tagger.Languages{"de": german.Tagger, "fr": french.Tagger})
	if err != nil {
		panic(err)
	}
	for _, text := range []string{"Thanks, Pierre!", "Sie wohnt seit gestern in Berlin."} {
		d, err := t.TagDocument(context.Background(), tagger.Source{Text: text})
		if err != nil {
			panic(err)
		}
		fmt.Println(d.Language, d.Entities)
	}
	// Output:
	// en [Pierre/PER]
	// de [Berlin/LOC]
}

func englishOrGerman(t testing.TB) *tagger.Tagger {
	unwanted := func() *tagger.Tagger {
		t.Error("French was loaded")
		return french.Tagger()
	}
	both, err := english.Tagger().WithLanguages(tagger.Languages{"de": german.Tagger, "fr": unwanted})
	require.NoError(t, err)
	return both
}

func TestAnotherLanguageKeepsTheLayersAndOptions(t *testing.T) {
	both, err := englishOrGerman(t).With(tagger.Options{
		Layers: []string{"xpos", "lemma", "ner", "extra"},
		Bias:   map[string]float64{"NNP": 1},
		Rules:  []tagger.Rule{tagger.Pattern("ORDER", regexp.MustCompile(`PO\d+`))},
	})
	require.NoError(t, err)
	s := both.Tag("Die Kinder schrieben wegen PO17 gestern an info@example.org und warteten.")[0]
	assert.Equal(t, "Kinder/_/Kind/O/O", s.Tokens[1].String())
	assert.Contains(t, fmt.Sprint(s.Entities), "PO17/ORDER")
	assert.Contains(t, fmt.Sprint(s.Entities), "info@example.org/EMAIL")

	blank, err := both.With(tagger.Options{Layers: []string{"xpos"}})
	require.NoError(t, err)
	assert.Equal(t, "Der/_", blank.Tag(inGerman)[0].Tokens[0].String())
}

func TestEachWayInGivesADocumentOneLanguage(t *testing.T) {
	both := englishOrGerman(t)
	// The title is a window of its own, since the paragraph after it does not fit.
	for _, text := range []string{inGerman, "Report\n\n" + strings.Repeat(inGerman+"\n", 900)} {
		d, err := both.TagDocument(t.Context(), tagger.Source{Text: text})
		require.NoError(t, err)
		assert.Equal(t, "de", d.Language)
		assert.Equal(t, "_", d.Sentences[0].Tokens[0].Label("xpos"))
		assert.Equal(t, german.Tagger().Tag(text)[0].Tokens[0].Label("upos"), both.Tag(text)[0].Tokens[0].Label("upos"))

		var streamed bytes.Buffer
		require.NoError(t, tagger.NewEncoder(&streamed).Tag(t.Context(), both, tagger.Source{Reader: strings.NewReader(text)}))
		whole, err := d.MarshalJSON()
		require.NoError(t, err)
		assert.True(t, string(whole)+"\n" == streamed.String())
		var read tagger.Document
		require.NoError(t, json.Unmarshal(whole, &read))
		assert.Equal(t, "de", read.Language)
	}
	for s, err := range both.Stream(strings.NewReader(inGerman)) {
		require.NoError(t, err)
		assert.Equal(t, "_", s.Tokens[0].Label("xpos"))
	}
}

func TestALanguageWithoutAModelIsRefusedBeforeAnyOutput(t *testing.T) {
	both := englishOrGerman(t)
	var out bytes.Buffer
	err := tagger.NewEncoder(&out).Tag(t.Context(), both, tagger.Source{Text: strings.Repeat(inPolish+"\n", 2000)})
	require.ErrorIs(t, err, tagger.ErrLanguage)
	assert.ErrorContains(t, err, "Polish")
	redactor, err := both.NewRedactor()
	require.NoError(t, err)
	assert.ErrorIs(t, redactor.Redact(t.Context(), &out, tagger.Source{Text: "See the note below.\n\n" + inPolish}), tagger.ErrLanguage)
	assert.Empty(t, out.String())
	assert.Equal(t, english.Tagger().Tag(inPolish), both.Tag(inPolish))
}

func TestLanguagesAreChecked(t *testing.T) {
	_, err := english.Tagger().WithLanguages(tagger.Languages{"german": german.Tagger})
	assert.ErrorContains(t, err, `"german" cannot be detected`)
	_, err = english.Tagger().WithLanguages(tagger.Languages{"de": nil})
	assert.ErrorContains(t, err, "is nil")
}

func TestRedactionJudgesEachParagraph(t *testing.T) {
	redactor, err := englishOrGerman(t).NewRedactorWith(tagger.RedactOptions{Replace: tagger.ByNumber})
	require.NoError(t, err)
	var out strings.Builder
	require.NoError(t, redactor.Redact(t.Context(), &out, tagger.Source{Text: `Thomas Becker sent us the note below.
>
> Die Rechnung für die Lieferung ist leider noch offen. Thomas Becker hat sie
> in München bekommen. Das Passwort ist Xy7!kq92z, und er schreibt von tb@example.de.
`}))
	assert.Equal(t, 2, strings.Count(out.String(), "[PER_1]"), out.String())
	assert.Contains(t, out.String(), "Die Rechnung für die Lieferung ist leider noch offen.")
	assert.NotRegexp(t, "München|kq92z|example", out.String())
}

// BenchmarkDetection reports the time to detect the language of short records, as a share of the time to tag them.
func BenchmarkDetection(b *testing.B) {
	sentences, err := corpus.ReadFile(shared.Path(b, "data/ewt/train.conllu.gz"), corpus.Options{})
	require.NoError(b, err)
	both, err := english.Tagger().WithLanguages(tagger.Languages{"de": german.Tagger, "fr": french.Tagger})
	require.NoError(b, err)
	var buffer tagger.Buffer
	var detecting, tagging time.Duration
	for b.Loop() {
		for _, s := range sentences {
			text := s.Text()
			start := time.Now()
			_, _ = both.For(text) // a refusal takes as long
			detecting += time.Since(start)
			english.Tagger().TagInto(&buffer, text)
			tagging += time.Since(start)
		}
	}
	b.ReportMetric(100*detecting.Seconds()/tagging.Seconds(), "%")
}

func TestABorrowedLayerDoesNotReadValuesAsEnglish(t *testing.T) {
	both, err := englishOrGerman(t).With(tagger.Options{Layers: []string{"extra"}})
	require.NoError(t, err)
	entities := both.Tag("Sie zahlte dafür $2,500, weil es nicht anders ging.")[0].Entities
	require.Contains(t, fmt.Sprint(entities), "$2,500/MONEY")
	for _, e := range entities {
		assert.NotEqual(t, "2500 USD", e.Value, "in German the comma marks decimals")
	}
}
