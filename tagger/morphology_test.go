package tagger

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/features"
)

// inflected draws sentences of an invented language. Its nouns end in -u in the
// plural, and only the article before one tells its case.
func inflected(n int) (sentences []*corpus.Sentence) {
	random, stems := rand.New(rand.NewPCG(1, 0)), strings.Fields("bal dor fen gim hol kar lum nep pir sol tam vek")
	for range n {
		var words []string
		layers := []corpus.Layer{{Name: "upos"}, {Name: "feats"}, {Name: "lemma"}}
		add := func(word string, labels ...string) {
			words = append(words, word)
			for i, label := range labels {
				layers[i].Labels = append(layers[i].Labels, label)
			}
		}
		for range 2 {
			stem, c, number := stems[random.IntN(len(stems))], random.IntN(2), random.IntN(2)
			feats := "Case=" + []string{"Nom", "Dat"}[c] + "|Number=" + []string{"Sing", "Plur"}[number]
			add([]string{"se", "sem"}[c], "DET", feats, "se")
			add(stem+[]string{"", "u"}[number], "NOUN", feats, stem)
		}
		add("ging", "VERB", "_", "gehen")
		sentences = append(sentences, corpus.NewSentence(words, nil, layers...))
	}
	return sentences
}

const (
	inflectedText = "sem zoru se bal ging"
	inflectedTags = "[sem/DET/Case=Dat|Number=Plur/se zoru/NOUN/Case=Dat|Number=Plur/zor se/DET/Case=Nom|Number=Sing/se bal/NOUN/Case=Nom|Number=Sing/bal ging/VERB/_/gehen]"
)

var treebankLayers = []string{"upos", "feats", "lemma"}

func tokensOf(tagger *Tagger, text string) string { return fmt.Sprint(tagger.Tag(text)[0].Tokens) }

func TestFeatsAgreeAndNewWordsGetLemmas(t *testing.T) {
	tagger := trained(t, inflected(200), TrainOptions{Labels: []string{"lemma", "upos", "feats"}, Language: "qaa"})
	assert.Equal(t, inflectedTags, tokensOf(reloaded(t, tagger), inflectedText))
	assert.Equal(t, inflectedTags, tokensOf(with(t, tagger, Options{Posterior: true}), inflectedText))
	assert.Equal(t, "[zoru/zor]", fmt.Sprint(with(t, tagger, Options{Layers: []string{"lemma"}}).Tag(inflectedText)[0].Tokens[1:2]))
	assert.Equal(t, "zor", tagger.Tag("sem zo\u00adru ging")[0].Tokens[1].Label("lemma"))
	assert.Equal(t, "qaa", tagger.Models()[2].Description().Language)
	assert.Len(t, tagger.Models()[1].Labels("feats"), 5)

	first, err := tagger.MarshalBinary()
	require.NoError(t, err)
	second, err := trained(t, inflected(200), TrainOptions{Labels: treebankLayers, Language: "qaa", Threads: 1}).MarshalBinary()
	require.NoError(t, err)
	assert.Equal(t, first, second)
}

func TestAStoredModelOfLemmasOpens(t *testing.T) {
	tagger, err := Load("testdata/lemmas2.model")
	require.NoError(t, err)
	assert.Equal(t, inflectedTags, tokensOf(tagger, inflectedText))
}

func TestADamagedModelOfLemmasNeverPanics(t *testing.T) {
	if testing.Short() {
		t.Skip("loading 500 models takes minutes under emulation")
	}
	file, err := os.ReadFile("testdata/lemmas2.model")
	require.NoError(t, err)
	random := rand.New(rand.NewPCG(1, 0))
	for range 500 {
		damaged := []byte(string(file))
		damaged[16+random.IntN(len(file)-16)] = byte(random.IntN(256))
		assert.NotPanics(t, func() {
			if tagger, err := Embedded(string(damaged)); err == nil { // which skips the checksums
				tagger.Tag(inflectedText)
			}
		})
	}
}

func TestLemmasAloneBringTheirTags(t *testing.T) {
	tags := trained(t, inflected(200), TrainOptions{Labels: treebankLayers[:1]})
	var untagged []*corpus.Sentence
	for _, s := range inflected(200) {
		lemmas, err := s.Column("lemma")
		require.NoError(t, err)
		untagged = append(untagged, s.WithLayers(corpus.Layer{Name: "lemma", Labels: lemmas}))
	}
	lemma := treebankLayers[2:]
	for _, tagger := range []*Tagger{
		trained(t, inflected(200), TrainOptions{Labels: lemma}),
		trained(t, untagged, TrainOptions{Labels: lemma, Pretrained: tags}),
	} {
		assert.Equal(t, "[sem/se zoru/zor ging/gehen]", tokensOf(reloaded(t, tagger), "sem zoru ging"))
	}
	_, err := Train(t.Context(), untagged, TrainOptions{Labels: lemma})
	assert.ErrorContains(t, err, "lemma is chosen with it")
	_, err = Train(t.Context(), readSample(t, "treebank.conllu"), TrainOptions{Labels: lemma})
	assert.ErrorContains(t, err, "no word has a lemma")
}

func TestMorphologyOnRequest(t *testing.T) {
	tags := trained(t, inflected(200), TrainOptions{Labels: treebankLayers[:1]})
	more := trained(t, inflected(200), TrainOptions{Labels: treebankLayers[1:], Pretrained: tags, OnRequest: true})
	tagger, err := Combine(tags, with(t, more, Options{Layers: treebankLayers[1:]}))
	require.NoError(t, err)
	tagger = reloaded(t, tagger)
	assert.Equal(t, treebankLayers[:1], tagger.Layers())
	assert.Equal(t, inflectedTags, tokensOf(tagger.WithMorphology(), inflectedText))
	assert.Equal(t, tags.Layers(), tags.WithMorphology().Layers())
}

func TestAnalysingCandidates(t *testing.T) {
	tagger, s := trained(t, inflected(200), TrainOptions{Labels: treebankLayers}), sentencesOf("bal sem zoru ging")[0]
	layers, err := tagger.Label(s)
	require.NoError(t, err)
	for _, layer := range layers[1:] {
		a, err := tagger.Analyse(s, layer.Name)
		require.NoError(t, err)
		best, err := a.Best()
		require.NoError(t, err)
		assert.Equal(t, layer.Labels, best.Labels)
		total := 0.0
		for path := range a.Paths() {
			total += path.Probability
		}
		assert.InDelta(t, 1, total, 1e-4)

		explanations, err := a.Explain()
		require.NoError(t, err)
		word := slices.IndexFunc(explanations, func(e Explanation) bool { return e.RunnerUp != "" })
		require.GreaterOrEqual(t, word, 0, layer.Name)
		assert.Equal(t, layer.Labels[word], explanations[word].Label)
		assert.ErrorContains(t, a.Allow(word, "none"), "candidates")
		require.NoError(t, a.Allow(word, explanations[word].RunnerUp))
		best, err = a.Best()
		require.NoError(t, err)
		assert.Equal(t, explanations[word].RunnerUp, best.Labels[word])
	}
}

func TestWhatMorphologyCannotDo(t *testing.T) {
	sentences := inflected(60)
	tagger := trained(t, sentences, TrainOptions{Labels: treebankLayers})
	_, err := Train(t.Context(), sentences, TrainOptions{Adapt: tagger, Labels: treebankLayers[2:]})
	assert.ErrorContains(t, err, "lemma cannot be adapted")
	_, err = tagger.Doubts(t.Context(), sentences, "feats")
	assert.ErrorContains(t, err, "feats and lemma cannot be checked")
	trainer, err := NewTrainer(t.Context(), sentences, TrainOptions{Labels: treebankLayers[2:], Pretrained: tagger})
	require.NoError(t, err)
	_, err = trainer.Search(t.Context(), nil, nil, 3)
	assert.ErrorContains(t, err, "no penalties")
}

func TestInterruptedMorphologyKeepsTheTags(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	tagger, err := Train(ctx, inflected(60), TrainOptions{Labels: treebankLayers, Progress: func(p Progress) {
		if p.Task == LearningLemmas {
			cancel()
		}
	}})
	assert.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, treebankLayers[:2], tagger.Layers())
}

func TestFeatsLearnFromTheValuesOfAttributes(t *testing.T) {
	table, err := features.NewWordTable(features.WordEntries{
		Words: []string{"a", "b", "c", "d"}, Vectors: []float32{1, 1, -1, 1, 2, 1, -2, 1},
	})
	require.NoError(t, err)
	var sentences []*corpus.Sentence
	for word, feats := range map[string]string{"a": "Number=Sing", "b": "Number=Plur"} {
		s := corpus.NewSentence([]string{word}, nil, corpus.Layer{Name: "upos", Labels: []string{"NOUN"}}, corpus.Layer{Name: "feats", Labels: []string{feats}})
		sentences = append(sentences, slices.Repeat([]*corpus.Sentence{s}, 100)...)
	}
	tags := trained(t, sentences, TrainOptions{Labels: []string{"upos"}})
	feats := trained(t, sentences, TrainOptions{Labels: []string{"feats"}, Pretrained: tags, Words: table, Templates: templatesOf(t, "column(\"upos\")\nvector(word)")})
	assert.Equal(t, "Number=Sing Number=Plur", labelled(t, feats, "c d"))
}

func TestALexiconGivesTheLemmasThatTheSentencesLack(t *testing.T) {
	o := TrainOptions{Labels: treebankLayers, Lexicon: []LexiconEntry{
		{Form: "zoru", UPOS: "NOUN", Lemma: "za\u0308r"}, {Form: "zoru", UPOS: "NOUN", Lemma: "second"},
		{Form: "ging", UPOS: "VERB", Lemma: "overruled"}, {Form: "wibu", UPOS: "VERB", Lemma: "elsewhere"},
	}}
	tagger := with(t, reloaded(t, trained(t, inflected(200), o)), Options{Layers: []string{"lemma"}})
	assert.Equal(t, "[sem/se zoru/zär se/se wibu/wib ging/gehen]", tokensOf(tagger, "sem zoru se wibu ging"))

	o.Lexicon[1].UPOS = ""
	_, err := Train(t.Context(), inflected(20), o)
	assert.ErrorContains(t, err, "entry 1 of the lexicon")
}

func TestFeatsAreLearntBesideUnknownOnesAndWithoutLemmas(t *testing.T) {
	var sentences []*corpus.Sentence
	for range 50 {
		sentences = append(sentences, corpus.NewSentence(strings.Fields("ol bal ging"), nil,
			corpus.Layer{Name: "upos", Labels: strings.Fields("DET NOUN VERB")},
			corpus.Layer{Name: "feats", Labels: strings.Fields("Case=Gen Case=Gen ?")},
			corpus.Layer{Name: "lemma", Labels: strings.Fields("_ _ _")}))
	}
	tagger := trained(t, append(sentences, inflected(200)...), TrainOptions{Labels: treebankLayers})
	assert.Equal(t, "[bal/NOUN/Case=Gen/bal ging/VERB/_/gehen]", fmt.Sprint(tagger.Tag("ol bal ging")[0].Tokens[1:]))
}
