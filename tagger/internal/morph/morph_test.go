package morph

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/container"
)

func TestEditsCarryOverToOtherWords(t *testing.T) {
	for _, c := range []string{
		"walked walk Talked talk", "Häuser Haus BÜCHER -", "Häuser Haus Wälder Wald", "aufgemacht aufmachen eingekauft einkaufen",
		"geregelt regeln gesegelt segeln", "piensa pensar cierra cerrar", "nejmladší mladý nejtvrdší tvrdý", "Paris Paris LONDON London",
		"USA USA eBay eBay", "書い 書く 聞い 聞く", "went go came -",
	} {
		w := strings.Fields(c)
		assert.Equal(t, strings.Trim(w[3], "-"), editFor(w[0], w[1]).apply(w[2]), c)
	}
}

func TestAnEditGivesItsOwnLemma(t *testing.T) {
	random, letters := rand.New(rand.NewPCG(1, 0)), []string{"a", "b", "A", "ä", "İ", "ß", "\xff", "語"}
	word := func() (s string) {
		for range 1 + random.IntN(6) {
			s += letters[random.IntN(len(letters))]
		}
		return s
	}
	for range 3000 {
		form, lemma := word(), word()
		require.Equal(t, lemma, editFor(form, lemma).apply(form), "%q", form)
	}
}

func lemmaExamples(lines ...string) (examples []LemmaExample) {
	for _, line := range lines {
		f := strings.Fields(line)
		x := LemmaExample{Word{Previous: f[0], Form: f[1], UPOS: f[2]}, f[3], 1}
		examples = append(examples, x, x, x, x, x, x)
	}
	return examples
}

func TestLemmasFollowTagsAndContext(t *testing.T) {
	learnt, err := TrainLemmatizer(t.Context(), lemmaExamples(
		"we walked VERB walk", "we talked VERB talk", "we jumped VERB jump", "we helped VERB help", "we asked VERB ask", "we kicked VERB kick",
		"we went VERB go", "we saw VERB see", "a saw NOUN saw", "hens lay VERB lay", "he lay VERB lie",
	), nil, nil, Options{})
	require.NoError(t, err)
	format := container.Format{Kind: "TEST", Version: 2}
	w := format.NewWriter()
	learnt.Encode(w)
	r, err := format.NewReader(w.Finish())
	require.NoError(t, err)
	ranker := DecodeLemmatizer(r, nil).NewRanker()
	require.NoError(t, r.Close())
	for _, x := range lemmaExamples("we parked VERB park", "we Went VERB go", "we saw VERB see", "a saw NOUN saw", "hens lay VERB lay", "he lay VERB lie", "a ? SYM ?") {
		lemma, _ := ranker.Lemma(&x.Word)
		assert.Equal(t, x.Lemma, lemma, x)
		assert.Equal(t, x.Lemma, best(ranker.Candidates(&x.Word)).Lemma, x)
	}
}

// assertGradient holds the steps that learn takes against central differences of its loss.
func assertGradient(t *testing.T, weights []float32, learn func(step func(i int, gradient float32)) float64) {
	const h = 0.01
	gradients := make([]float32, len(weights))
	learn(func(i int, gradient float32) { gradients[i] += gradient })
	require.Greater(t, slices.Max(gradients), float32(0.1))
	lossAt := func(i int, weight float32) float64 {
		old := weights[i]
		weights[i] = weight
		defer func() { weights[i] = old }()
		return learn(func(int, float32) {})
	}
	for i, w := range weights {
		assert.InDelta(t, (lossAt(i, w+h)-lossAt(i, w-h))/(2*h), gradients[i], 0.01, "weight %d", i)
	}
}

func randomWeights(random *rand.Rand, n int, scale float32) (weights []float32) {
	for range n {
		weights = append(weights, scale*(random.Float32()-0.5))
	}
	return weights
}

func TestRankingGradient(t *testing.T) {
	r := ranking{candidates: [][]int32{{0, 1}, {1, 2, 3}, {4}}, gold: 1, weight: 2}
	weights := randomWeights(rand.New(rand.NewPCG(1, 0)), 5, 2)
	assertGradient(t, weights, func(step func(int, float32)) float64 { return r.learn(weights, step) })
}

var sentence = FeatsExample{
	UPOS:  strings.Fields("DET NOUN ADV DET NOUN NOUN DET"),
	Feats: strings.Fields("Case=Nom|Number=Sing Case=Nom|Number=Sing _ Case=Dat|Number=Plur Case=Dat|Number=Plur Number=Sing Case=Dat|Number=Sing"),
	Attributes: [][]crf.Attribute{
		{{ID: 0, Value: 1}}, {{ID: 1, Value: -0.5}, {ID: 2, Value: 1}}, {{ID: 2, Value: 2}}, {{ID: 0, Value: 1}, {ID: 1, Value: 1}},
		{}, {{ID: 2, Value: 1}}, {{ID: 1, Value: 0.3}},
	},
	Weight: 1.5,
}

func TestTagsetGradient(t *testing.T) {
	s := tagsetOf([]FeatsExample{sentence})
	weights := randomWeights(rand.New(rand.NewPCG(1, 0)), s.size()+3*len(s.Features), 0.5)
	assertGradient(t, weights, func(step func(int, float32)) float64 { return s.newTrainer(weights, step).learn(&sentence) })
}

func TestViterbiAgreesWithTheLattice(t *testing.T) {
	random, tags := rand.New(rand.NewPCG(1, 0)), []string{"DET", "NOUN", "ADV", "unknown"}
	for range 200 {
		s := tagsetOf([]FeatsExample{sentence})
		s.weights = randomWeights(random, s.size(), 3)
		var upos []string
		for range 1 + random.IntN(8) {
			upos = append(upos, tags[random.IntN(len(tags))])
		}
		chain, path := s.NewChain(), make([]int, len(upos))
		chain.Fill(upos, randomWeights(random, len(upos)*len(s.Features), 5), len(s.Features))
		chain.Best(path)
		want, err := chain.Lattice().Best(nil)
		require.NoError(t, err)
		require.Equal(t, want, path)
	}
}

func TestAShortlistKeepsTheBest(t *testing.T) {
	var w shortlist
	for _, i := range rand.New(rand.NewPCG(1, 0)).Perm(20) {
		w.insert(int32(i), float32(i))
	}
	assert.Equal(t, []int32{19, 18, 17, 16, 15, 14, 13, 12}, w.bundles[:w.n])
}

func TestOnlyCommonAttributesAreKept(t *testing.T) {
	examples := []FeatsExample{{Attributes: numbered([][]int32{{0, 1, 3}, {1, 2, 3}, {2, 3}, {3}})}}
	assert.Equal(t, []int{3}, pruneAttributes(examples, 4, 2))
	assert.Equal(t, numbered([][]int32{{0}, {0}, {0}, {0}}), examples[0].Attributes)
}

func numbered(ids [][]int32) (attributes [][]crf.Attribute) {
	for t, list := range ids {
		attributes = append(attributes, []crf.Attribute{})
		for _, id := range list {
			attributes[t] = append(attributes[t], crf.Attribute{ID: id, Value: 1})
		}
	}
	return attributes
}

// Enough words settle an ending, and the lexicon's other forms are known by heart.
func TestEveryListedFormGetsItsLemmaWithoutRanking(t *testing.T) {
	random, letters := rand.New(rand.NewPCG(1, 0)), []rune("bdklmnprsté")
	var lexicon []LexiconEntry
	for i := range 2000 {
		stem := string(letters[random.IntN(len(letters))]) + strconv.Itoa(i) + string(letters[random.IntN(len(letters))])
		lexicon = append(lexicon,
			LexiconEntry{stem + "aba", "VERB", stem + "ar"},
			LexiconEntry{stem + "ía", "VERB", stem + []string{"er", "ir"}[random.IntN(2)]})
	}
	learnt, err := TrainLemmatizer(t.Context(), lemmaExamples("yo fui VERB ser"), lexicon, nil, Options{})
	require.NoError(t, err)
	ranker := learnt.NewRanker()
	for _, e := range append(lexicon, LexiconEntry{"nadaba", "VERB", "nadar"}) {
		word := Word{Form: e.Form, UPOS: e.UPOS}
		candidates := ranker.Candidates(&word)
		require.Len(t, candidates, 1, e)
		require.Equal(t, e.Lemma, candidates[0].Lemma)
		require.Equal(t, strings.HasSuffix(e.Form, "ía"), ranker.listForKnown(&word), "only what the ending leaves open is stored")
	}
	assert.Len(t, ranker.Candidates(&Word{Form: "partía", UPOS: "VERB"}), 2)
}
