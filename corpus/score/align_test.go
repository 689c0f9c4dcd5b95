package score

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
)

func labelled(words, labels string) *corpus.Sentence {
	return corpus.NewSentence(strings.Fields(words), nil, corpus.Layer{Name: "ner", Labels: strings.Fields(labels)})
}

func aligned(t *testing.T, gold, system []*corpus.Sentence) *Report {
	t.Helper()
	r, err := Align(gold, system, []string{"ner"}, Options{})
	require.NoError(t, err)
	return r
}

func TestCompareSystemsThatSplitDifferently(t *testing.T) {
	for _, labels := range [][2]string{{"B-LOC", "B-PER"}, {"NNP", "VB"}} {
		right, wrong := labels[0], labels[1]
		// Two losses against eight wins: p = 2·(1 + 10 + 45) / 2¹⁰.
		var gold, cut []*corpus.Sentence
		var joinedWords, joinedLabels string
		scorer := New(Options{})
		for i := range 50 {
			ours, theirs := right, right
			if i < 2 {
				ours = wrong
			} else if i < 10 {
				theirs = wrong
			}
			gold = append(gold, labelled("in Osk", "O "+right))
			cut = append(cut, labelled("i n", "O O"), labelled("Osk", ours))
			joinedWords, joinedLabels = joinedWords+" in Osk", joinedLabels+" O "+theirs
			require.NoError(t, scorer.Add(nil, []string{"O", right}, []string{"O", theirs}))
		}
		joined := aligned(t, gold, []*corpus.Sentence{labelled(joinedWords, joinedLabels)})
		for _, other := range []*Report{joined, scorer.Report()} {
			c, err := Compare(aligned(t, gold, cut), other)
			require.NoError(t, err)
			require.InDelta(t, 112.0/1024, c.P, 0.01)
			require.InDelta(t, 6.0/50, c.Difference, 1e-12)
		}
		require.Equal(t, interval(t, scorer.Report()), interval(t, joined))

		_, err := Compare(joined, aligned(t, cut, gold))
		require.ErrorContains(t, err, "different gold labels")
	}
}

func TestBadArgumentsAreErrors(t *testing.T) {
	sound := []*corpus.Sentence{labelled("a b", "O O")}
	for want, s := range map[string]*corpus.Sentence{
		"is nil":                 nil,
		"1 cells for 2 words":    labelled("a b", "O"),
		"do not cover":           corpus.NewSentence([]string{"a", "b"}, []corpus.Token{{Form: "ab", End: 3}}),
		"the layout needs more ": {Columns: [][]string{{"ab"}}, Layout: &corpus.Layout{Format: corpus.CoNLLU}},
	} {
		_, err := Align(sound, []*corpus.Sentence{s}, []string{""}, Options{})
		require.ErrorContains(t, err, want)
		_, err = Align([]*corpus.Sentence{s}, sound, []string{""}, Options{})
		require.ErrorContains(t, err, want)
	}
	require.Error(t, (*Scorer)(nil).Add(nil, []string{"O"}, []string{"O"}))
	for _, r := range []*Report{nil, {}} {
		_, err := Bootstrap(r)
		require.Error(t, err)
		_, err = Compare(aligned(t, sound, sound), r)
		require.Error(t, err)
	}
	for _, write := range []func(*Report, io.Writer) error{(*Report).WriteJSON, (*Report).WriteTable, (*Report).WriteHTML, (*Report).WriteConlleval} {
		require.Error(t, write(nil, io.Discard))
		require.Error(t, write(new(Report), nil))
		require.NoError(t, write(new(Report), io.Discard))
	}
}

func TestABlankTokenCostsNoOtherWord(t *testing.T) {
	sentence := func(words ...string) []*corpus.Sentence {
		return []*corpus.Sentence{corpus.NewSentence(words, nil)}
	}
	plain, blank := sentence("Osk", "ran"), sentence("Osk", " ", "ran")
	for _, sides := range [][2][]*corpus.Sentence{{plain, blank}, {blank, plain}} {
		r, err := Align(sides[0], sides[1], nil, Options{})
		require.NoError(t, err)
		require.Equal(t, 2, r.Alignment.Words.Correct)
		require.Equal(t, 2, r.Alignment.Tokens.Correct)
	}
}

// split cuts a text into sentences, tokens and labelled words as the bytes of plan say.
func split(text []rune, plan []byte, labels []string) []*corpus.Sentence {
	var sentences []*corpus.Sentence
	var words, tags []string
	var tokens []corpus.Token
	for i := 0; len(text) > 0; i++ {
		step := int(plan[i%len(plan)])
		size := min(len(text), 1+step%3)
		form, start := string(text[:size]), len(words)
		switch step / 3 % 4 {
		case 0: // words that spell the token
			words = append(words, string(text[:size/2]), string(text[size/2:size]))
		case 1: // words that do not
			words = append(words, "de", form)
		default:
			words = append(words, form)
		}
		for len(tags) < len(words) {
			tags = append(tags, labels[(step/12+len(tags))%len(labels)])
		}
		tokens, text = append(tokens, corpus.Token{Form: form, Start: start, End: len(words)}), text[size:]
		if step >= 192 || len(text) == 0 {
			sentences = append(sentences, corpus.NewSentence(words, tokens, corpus.Layer{Name: "ner", Labels: tags}))
			words, tags, tokens = nil, nil, nil
		}
	}
	return sentences
}

func FuzzAlign(f *testing.F) {
	f.Add("Tilda can't row. Osk du", []byte{0, 7, 200, 31}, []byte{5, 3, 9}, "O B-X I-X", true)
	f.Add("a \u0301\u0323b  c", []byte{6}, []byte{255, 1}, "NN VB", false)
	f.Add("\u0301\u0323", []byte("1"), []byte("0"), "0", false)          // one side splits two marks that NFD swaps
	f.Add("Tilda c", []byte{0, 7, 36, 36}, []byte{5}, "O B-X I-X", true) // a blank token after a multiword one
	f.Fuzz(func(t *testing.T, text string, goldPlan, systemPlan []byte, labelSet string, strict bool) {
		labels := strings.Fields(labelSet)
		if len(goldPlan) == 0 || len(systemPlan) == 0 || len(labels) == 0 || len(text) > 200 {
			return
		}
		gold, system := split([]rune(text), goldPlan, labels), split([]rune(text), systemPlan, labels)
		r, err := Align(gold, system, []string{"ner"}, Options{Strict: strict})
		require.NoError(t, err, "the texts are the same")
		for _, c := range []Counts{r.Counts, r.Alignment.Tokens, r.Alignment.Words, r.Alignment.Sentences} {
			require.LessOrEqual(t, c.Correct, min(c.Gold, c.Found))
		}
		var sum tally
		for _, unit := range r.sample.units {
			sum = sum.plus(unit)
		}
		require.Equal(t, tally{r.Correct, r.Gold + r.Found}, sum)

		self, err := Align(gold, gold, []string{"ner"}, Options{Strict: strict})
		require.NoError(t, err)
		require.Equal(t, self.Gold, self.Correct)
		require.Equal(t, self.Tokens, self.Alignment.Words.Correct)
	})
}
