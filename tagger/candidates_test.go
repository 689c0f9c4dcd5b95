package tagger

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/features"
)

// gated knows that "to" and "sailed" are in no name, and that "van" can be.
func gated(t *testing.T) *Tagger {
	sentences := sentencesOf("Osk/B-PER sailed/O to/O Quenby/B-LOC", "Petra/B-PER van/I-PER Thorne/I-PER sailed/O", "a/O van/O drove/O to/O Dravia/B-LOC")
	return reloaded(t, trained(t, sentences, TrainOptions{Name: "ner", Templates: templatesOf(t, "set candidates = 2\nset scheme = bioes\nword[-1..1]\ntitle(word)")}))
}

func candidatesOf(tagger *Tagger) map[string][]string {
	candidates := map[string][]string{}
	for f := range tagger.Models()[0].Features() {
		if word, ok := strings.CutPrefix(f.Attribute, "candidates="); ok {
			candidates[word] = slices.Sorted(slices.Values(append(candidates[word], f.Label)))
		}
	}
	return candidates
}

func TestAFrequentWordKeepsARareSenseButNotASlip(t *testing.T) {
	sentences := slices.Concat(slices.Repeat(sentencesOf("we/P can/A"), 2000), slices.Repeat(sentencesOf("a/D can/N"), 5), sentencesOf("we/P can/P"))
	tags := trained(t, sentences, TrainOptions{Templates: templatesOf(t, "set candidates = 20\nword[-1..0]")})
	require.Equal(t, []string{"A", "N"}, candidatesOf(tags)["can"])
}

func TestCandidatesAreTheLabelsOfFrequentWords(t *testing.T) {
	require.Equal(t, map[string][]string{"sailed": {"O"}, "to": {"O"}}, candidatesOf(gated(t)))

	sentences := sentencesOf("they/P row/V", "a/D row/N", "they/P sink/V")
	tags := trained(t, sentences, TrainOptions{Templates: templatesOf(t, "set candidates = 2\nword[-1..0]")})
	require.Equal(t, map[string][]string{"they": {"P"}, "row": {"N", "V"}}, candidatesOf(tags))
	require.Equal(t, "D N", labelled(t, tags, "a row"))
	require.Equal(t, "P V", labelled(t, tags, "they row"))
	require.Equal(t, "D P", labelled(t, tags, "a they"))
}

func TestProbabilitiesAndExplanationsAgreeWithCandidates(t *testing.T) {
	a, err := gated(t).Analyse(sentencesOf("to")[0], "")
	require.NoError(t, err)
	require.InDelta(t, 1, a.Marginals(0)[slices.Index(a.Labels(), "O")], 1e-6)
	explanations, err := a.Explain()
	require.NoError(t, err)
	e := explanations[0]
	require.Equal(t, []Reason{{Attribute: "candidates=to", Weight: 24}}, e.Reasons)
	require.Len(t, e.InWords, 1)
	require.Equal(t, "this word is always so labelled", e.InWords[0].Text)
	require.InDelta(t, 24, math.Log(e.Probability/e.RunnerUpProbability), 1e-3)
}

func TestASettledWordInANameIsNoSureMistake(t *testing.T) {
	doubts, err := gated(t).Doubts(t.Context(), sentencesOf("Quenby/B-LOC to/I-LOC Dravia/I-LOC"), "")
	require.NoError(t, err)
	require.Len(t, doubts, 1)
	require.Less(t, doubts[0].Score, -math.Log10(0.002))
}

func TestAnyLabelCanBeForcedOnASettledWord(t *testing.T) {
	tagger := gated(t)
	require.Equal(t, "B-PER O O B-LOC", labelled(t, tagger, "Osk sailed to Quenby"))

	a, err := tagger.Analyse(sentencesOf("sailed to sailed to sailed to")[0], "")
	require.NoError(t, err)
	for token := range 6 {
		require.NoError(t, a.Allow(token, "B-LOC"))
	}
	best, err := a.Best()
	require.NoError(t, err)
	require.Equal(t, slices.Repeat([]string{"B-LOC"}, 6), best.Labels)
	require.InDelta(t, 1, best.Probability, 1e-3)

	for _, o := range []Options{{Bias: map[string]float64{"LOC": 30}}, {Rules: []Rule{Names("LOC", "to")}}} {
		forced, err := tagger.With(o)
		require.NoError(t, err)
		entities := forced.Tag("to")[0].Entities
		require.Len(t, entities, 1)
		require.Equal(t, "LOC", entities[0].Type)
	}
}

func TestAdaptingFreesTheWordsOfNewNames(t *testing.T) {
	var sentences []*corpus.Sentence
	for range 10 {
		sentences = append(sentences, sentencesOf("Osk/O likes/O sailed/B-SPORT", "sailed/B-SPORT is/O fun/O")...)
	}
	adapted := reloaded(t, trained(t, sentences, TrainOptions{Adapt: gated(t), Name: "ner"}))
	require.Equal(t, map[string][]string{"to": {"O"}}, candidatesOf(adapted))
	require.Equal(t, "B-SPORT O B-LOC", labelled(t, adapted, "sailed to Quenby"))
}

func TestCandidatesNeedPlainTemplatesOfWords(t *testing.T) {
	for _, source := range []string{"column(1)", "word\npair: word", "word\nnumber(column(1))"} {
		_, err := templatesOf(t, "set candidates = 5\n"+source).Compile(features.Environment{})
		require.ErrorContains(t, err, "leave out that setting", source)
	}
}
