package tagger

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
)

func inScheme(scheme corpus.Scheme) []*corpus.Sentence {
	sentences := sentencesOf("a/B-X b/I-X c/O a/B-Y", "a/B-X a/B-X b/O", "c/O b/B-Y a/I-Y b/I-Y", "b/B-Y c/B-X")
	for _, s := range sentences {
		s.Columns[1] = scheme.Convert(s.Columns[1])
	}
	return sentences
}

// Summing over all paths gives every other result, in any scheme inside and out.
func TestAnalysisAgainstAllPaths(t *testing.T) {
	for _, scheme := range []corpus.Scheme{corpus.IO, corpus.IOB1, corpus.IOB2, corpus.BIOES, corpus.BILOU} {
		for _, setting := range []string{"", "set scheme = bioes", "set scheme = iob2"} {
			t.Run(fmt.Sprint(scheme, " ", setting), func(t *testing.T) {
				tagger := trained(t, inScheme(scheme), TrainOptions{Templates: templatesOf(t, "word[0..1]\n"+setting)})
				require.Equal(t, scheme, tagger.Models()[0].Description().Scheme)
				a, err := tagger.Analyse(sentencesOf("a b a")[0], "")
				require.NoError(t, err)
				labels, seen, total := a.Labels(), map[string]bool{}, 0.0
				spans, marginals := map[corpus.Span]float64{}, make([]float64, len(labels))
				for path := range a.Paths() {
					text := strings.Join(path.Labels, " ")
					require.False(t, seen[text], "%s comes twice", text)
					seen[text] = true
					total += path.Probability
					if setting != "" {
						require.Equal(t, scheme.Convert(path.Labels), path.Labels, "ill-formed")
					}
					marginals[slices.Index(labels, path.Labels[1])] += path.Probability
					for _, span := range corpus.AppendSpans(nil, path.Labels) {
						spans[span] += path.Probability
					}
				}
				require.InDelta(t, 1, total, 1e-5)
				require.InDeltaSlice(t, marginals, a.Marginals(1), 1e-5)
				for span, want := range spans {
					require.InDelta(t, want, a.Confidence(span), 1e-5, "%v", span)
				}
				s, err := tagger.TagWords("a", "b", "a")
				require.NoError(t, err)
				require.NotEmpty(t, s.Entities)
				for _, e := range s.Entities {
					require.InDelta(t, spans[corpus.Span{Type: e.Type, Start: e.FirstToken, End: e.EndToken}], e.Confidence, 1e-5)
				}
			})
		}
	}
}

func TestAllow(t *testing.T) {
	a, err := trained(t, inScheme(corpus.IOB2), TrainOptions{}).Analyse(sentencesOf("c c")[0], "")
	require.NoError(t, err)
	require.ErrorContains(t, a.Allow(0, "B-Z"), `no label "B-Z"`)
	require.NoError(t, a.Allow(1, "I-X"))
	best, err := a.Best()
	require.NoError(t, err)
	require.Equal(t, []string{"B-X", "I-X"}, best.Labels)
	require.InDelta(t, 1, best.Probability, 1e-5)
	require.NoError(t, a.Allow(0, "O", "B-Y"))
	_, err = a.Best()
	require.ErrorIs(t, err, crf.ErrNoPath)
}

func TestExplanationAddsUpToTheLogOdds(t *testing.T) {
	tagger := trained(t, sentencesOf("Osk/N rows/V", "rows/N sink/V", "they/P row/V"), TrainOptions{Templates: templatesOf(t, "word\nshape(word)")})
	for _, text := range []string{"Osk", "they rows Osk"} {
		a, err := tagger.Analyse(sentencesOf(text)[0], "")
		require.NoError(t, err)
		explanations, err := a.Explain()
		require.NoError(t, err)
		for _, e := range explanations {
			sum := e.Context
			for _, reason := range e.Reasons {
				sum += reason.Weight
			}
			require.InDelta(t, math.Log(e.Probability/e.RunnerUpProbability), sum, 1e-5)
			last := math.Inf(1)
			for _, statement := range e.InWords {
				require.LessOrEqual(t, math.Abs(statement.Weight), last, "the strongest comes first")
				sum, last = sum-statement.Weight, math.Abs(statement.Weight)
			}
			require.InDelta(t, 0, sum, 1e-9, "the words say the same")
		}
		if text == "Osk" {
			require.InDelta(t, 0, explanations[0].Context, 1e-5, "a lone word has no neighbours")
			require.Len(t, explanations[0].Reasons, 2)
		}
	}
}
