package english

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/shared"
)

func readShared(t *testing.T, name string) []*corpus.Sentence {
	t.Helper()
	sentences, err := corpus.ReadFile(shared.Path(t, "data/"+name), corpus.Options{})
	require.NoError(t, err)
	return sentences
}

func TestAccuracyOnTheTreebank(t *testing.T) {
	var right, total float64
	for _, s := range readShared(t, "ewt/test.conllu.gz") {
		layers, err := Tagger().Label(s)
		require.NoError(t, err)
		gold, err := s.Column("upos")
		require.NoError(t, err)
		for i, label := range gold {
			if total++; label == layers[0].Labels[i] {
				right++
			}
		}
	}
	require.Greater(t, right/total, 0.96)
}

// With -v it prints the table in docs/english.md.
func TestConfidenceIsCalibrated(t *testing.T) {
	limits := []float64{0.5, 0.7, 0.9, 0.99, 1}
	bins := make([]struct{ entities, confidence, right float64 }, len(limits))
	for _, s := range readShared(t, "uner-ewt/test.iob2.gz") {
		tagged, err := Tagger().TagSentence(s)
		require.NoError(t, err)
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
	require.Less(t, gap/entities, 0.08)
}
