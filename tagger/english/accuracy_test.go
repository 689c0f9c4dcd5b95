package english

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/corpus/score"
	"github.com/chaintag/chaintag/internal/shared"
	"github.com/chaintag/chaintag/tagger"
)

func readShared(t *testing.T, name string) []*corpus.Sentence {
	t.Helper()
	sentences, err := corpus.ReadFile(shared.Path(t, "data/"+name), corpus.Options{})
	require.NoError(t, err)
	return sentences
}

// The floors in these tests lie just under the figures in docs/english.md.

func TestAccuracyFromGoldTokens(t *testing.T) {
	for _, c := range []struct {
		file, layer string
		floor       float64
	}{
		{"ewt/test.conllu.gz", "upos", 0.961},
		{"ewt/test.conllu.gz", "xpos", 0.954},
		{"uner-ewt/test.iob2.gz", "ner", 0.805},
		{"wikigold/wikigold.conll.txt.gz", "ner", 0.8},
	} {
		options := tagger.EvalOptions{Label: c.layer, Score: score.Options{Ignore: []string{"MISC"}}}
		evaluation, err := Tagger().Evaluate(t.Context(), readShared(t, c.file), options)
		require.NoError(t, err)
		if c.layer == "ner" {
			logTypes(t, c.file, evaluation.Report)
		}
		// Where every word has a tag, F1 is accuracy.
		assert.Greater(t, evaluation.Report.F1, c.floor, "%s of %s", c.layer, c.file)
	}
}

func TestTokenizerAccuracy(t *testing.T) {
	gold := readShared(t, "ewt/test.conllu.gz")
	var text strings.Builder
	for _, s := range gold {
		if s.NewParagraph {
			text.WriteString("\n\n")
		}
		text.WriteString(s.Text() + " ")
	}
	var found []*corpus.Sentence
	for _, s := range Tagger().Tag(text.String()) {
		found = append(found, s.Corpus())
	}
	report, err := score.Align(gold, found, nil, score.Options{})
	require.NoError(t, err)
	assert.Greater(t, report.Alignment.Words.F1, 0.990)
	assert.Greater(t, report.Alignment.Sentences.F1, 0.885)
}

// With -v it prints the table in docs/english.md.
func TestConfidenceIsCalibrated(t *testing.T) {
	limits := []float64{0.5, 0.7, 0.9, 0.99, 1}
	bins := make([]struct{ entities, confidence, right float64 }, len(limits))
	sentences := readShared(t, "uner-ewt/test.iob2.gz")
	document := tagCorpus(t, sentences)
	for n, s := range sentences {
		tagged := document[n]
		labels, err := s.Column("ner")
		require.NoError(t, err)
		gold := corpus.AppendSpans(nil, labels)
		for _, e := range tagged.Entities {
			i, _ := slices.BinarySearch(limits, min(e.Confidence, 1))
			bins[i].entities++
			bins[i].confidence += e.Confidence
			if slices.Contains(gold, corpus.Span{Type: e.Type, Start: e.FirstToken, End: e.EndToken}) {
				bins[i].right++
			}
		}
	}
	var gap, entities float64
	for i, b := range bins {
		t.Logf("up to %.2f: %3.0f entities, mean confidence %.3f, right %.3f", limits[i], b.entities, b.confidence/b.entities, b.right/b.entities)
		gap, entities = gap+math.Abs(b.confidence-b.right), entities+b.entities
	}
	t.Logf("expected calibration error %.3f", gap/entities)
	require.Less(t, gap/entities, 0.03)
}

func tagCorpus(t *testing.T, sentences []*corpus.Sentence) (tagged []tagger.Sentence) {
	for document := range corpus.Documents(slices.Values(sentences)) {
		some, err := Tagger().TagSentences(document)
		require.NoError(t, err)
		tagged = append(tagged, some...)
	}
	return tagged
}
