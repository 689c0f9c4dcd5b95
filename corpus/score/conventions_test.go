package score

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
)

// bothWays scores one sentence by a Scorer and by Align, which must agree.
func bothWays(t *testing.T, gold, predicted string, opts Options) *Report {
	t.Helper()
	words := strings.Repeat("w ", len(strings.Fields(gold)))
	opts.Known = func(string) bool { return true }
	s := New(opts)
	require.NoError(t, s.Add(strings.Fields(words), strings.Fields(gold), strings.Fields(predicted)))
	r := s.Report()
	a, err := Align([]*corpus.Sentence{labelled(words, gold)}, []*corpus.Sentence{labelled(words, predicted)}, []string{"ner"}, opts)
	require.NoError(t, err)
	require.Equal(t, r.Labels, a.Labels)
	require.Equal(t, r.examples, a.examples)
	require.Equal(t, []float64{r.Accuracy, r.Accuracy}, []float64{a.Accuracy, r.Known.Accuracy})
	return r
}

func TestZeroIsNoClassWhereItStandsForO(t *testing.T) {
	for _, c := range [][2]string{
		{"PER 0 0 PER 0", "PER 0 0 0 0"}, {"PER O O PER O", "PER 0 0 0 0"}, {"PER 0 O PER 0", "PER O O O O"},
		{"1 0 0 1 0", "1 0 0 0 0"}, {"1.0 0.0 0.0 1.0 0.0", "1.0 0.0 0.0 0.0 0.0"}, {"B-PER 0 0 B-PER 0", "B-PER 0 0 0 O"},
	} {
		r := bothWays(t, c[0], c[1], Options{})
		require.Equal(t, "2/1/1 100.00/50.00/66.67", brief(r.Counts), c)
		require.Equal(t, 0.8, r.Accuracy, c)
	}
	require.Equal(t, []string{"0", "1", "2"}, bothWays(t, "0 1 2 0", "0 1 2 O", Options{}).labels())
}

func TestPerfectPredictionsInAnySchemeScoreOne(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for range 20 {
		var spans []corpus.Span
		end := 0
		for range 2 + rng.IntN(8) {
			start := end + 1 + rng.IntN(2)
			end = start + 1 + rng.IntN(3)
			spans = append(spans, corpus.Span{Type: []string{"PER", "LOC"}[rng.IntN(2)], Start: start, End: end})
		}
		for gold := corpus.IO; gold <= corpus.IOE2; gold++ {
			for predicted := corpus.IO; predicted <= corpus.IOE2; predicted++ {
				want, got := strings.Join(gold.Encode(spans, end), " "), strings.Join(predicted.Encode(spans, end), " ")
				for _, strict := range []bool{false, true} {
					r := bothWays(t, want, got, Options{Strict: strict})
					require.Equal(t, newCounts(len(spans), len(spans), len(spans)), r.Counts, "%s\n%s", want, got)
					require.Equal(t, 1.0, r.Accuracy, "%s\n%s", want, got)
				}
			}
		}
	}
}

func TestStrictStillDropsIllFormedSpans(t *testing.T) {
	gold, bioes := strings.Repeat("B-PER I-PER O ", 12), strings.Repeat("B-PER E-PER O ", 11)
	for _, predicted := range []string{bioes + "B-PER I-PER PAD", strings.Replace(gold, "I-PER", "E-PER", 1)} {
		require.Equal(t, newCounts(12, 11, 11), bothWays(t, gold, predicted, Options{Strict: true}).Counts, predicted)
	}
}

func TestASingleSpanShowsASchemeOnlyByAForeignPrefix(t *testing.T) {
	for predicted, correct := range map[string]int{"B-PER E-PER": 1, "B-PER L-PER": 1, "I-PER E-PER": 1, "I-PER I-PER": 0} {
		require.Equal(t, correct, bothWays(t, "B-PER I-PER", predicted, Options{Strict: true}).Correct, predicted)
	}
}

func TestIntervalAlwaysHasWidth(t *testing.T) {
	// Wilson's interval for 2 of 3 is 0.2077 to 0.9385.
	one := interval(t, bothWays(t, "B-PER O B-LOC O B-PER", "B-PER O O O B-PER", Options{}))
	require.InDeltaSlice(t, []float64{2 * 0.2077 / 1.2077, 2 * 0.9385 / 1.9385}, []float64{one.Low, one.High}, 1e-4)
	// For 100 of 100 it is 0.9630 to 1.
	perfect := interval(t, oneWordSentences(t, 100, 0, 0))
	require.InDeltaSlice(t, []float64{2 * 0.9630 / 1.9630, 1}, []float64{perfect.Low, perfect.High}, 1e-4)
	require.Equal(t, Interval{0, 1}, interval(t, bothWays(t, "O O", "O O", Options{})))
}
