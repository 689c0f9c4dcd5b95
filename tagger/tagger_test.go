package tagger

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// sentencesOf reads lines of tokens such as "Osk/B-PER rows/O".
func sentencesOf(lines ...string) (sentences []*corpus.Sentence) {
	for _, line := range lines {
		s := new(corpus.Sentence)
		for token := range strings.FieldsSeq(line) {
			for c, cell := range strings.Split(token, "/") {
				if c == len(s.Columns) {
					s.Columns = append(s.Columns, nil)
				}
				s.Columns[c] = append(s.Columns[c], cell)
			}
		}
		sentences = append(sentences, s)
	}
	return sentences
}

func readSample(t testing.TB, name string) []*corpus.Sentence {
	sentences, err := corpus.ReadFile(filepath.Join("..", "docs", "examples", name), corpus.Options{Tokenize: tokenize.Sentences})
	require.NoError(t, err)
	return sentences
}

func templatesOf(t testing.TB, source string) *features.Templates {
	templates, err := features.Parse("test", source)
	require.NoError(t, err)
	return templates
}

func trained(t testing.TB, sentences []*corpus.Sentence, o TrainOptions) *Tagger {
	tagger, err := Train(t.Context(), sentences, o)
	require.NoError(t, err)
	return tagger
}

func labelled(t testing.TB, tagger *Tagger, line string) string {
	layers, err := tagger.Label(sentencesOf(line)[0])
	require.NoError(t, err)
	return strings.Join(layers[0].Labels, " ")
}

// version1 has every part that the first format can hold.
func version1(t testing.TB) *Tagger {
	tagger, err := Load("testdata/version1.model")
	require.NoError(t, err)
	return tagger
}

const story = "\ufeff“Zoë” didn’t sail 🚣 to\u00a0Port Dravia. Osk \xff did.\r\n\r\nPetra Thorne flew to Quenby.\n"

func TestOffsetsAreExactAndStreamAgrees(t *testing.T) {
	tagger, text := version1(t), strings.Repeat(story+"\n", 900)
	want := tagger.Tag(text)
	for _, s := range want {
		require.Equal(t, text[s.Start:s.End], s.Text)
		for _, token := range s.Tokens {
			require.Equal(t, text[token.Start:token.End], token.Text)
		}
		for _, e := range s.Entities {
			require.Equal(t, text[e.Start:e.End], e.Text)
			require.Equal(t, e.End, s.Tokens[e.EndToken-1].End)
		}
	}
	var got []Sentence
	for s, err := range tagger.Stream(iotest.HalfReader(strings.NewReader(text))) {
		require.NoError(t, err)
		got = append(got, s)
	}
	require.True(t, assert.ObjectsAreEqual(want, got))
}

func TestWarmTaggerDoesNotAllocate(t *testing.T) {
	tagger := version1(t)
	var b Buffer
	tag := func() { tagger.TagInto(&b, "Petra Thorne flew to Port Dravia. Osk didn't.") }
	tag() // a word enters the cache when it comes again
	require.Zero(t, testing.AllocsPerRun(10, tag))
	require.NotEmpty(t, b.entities)
}

func TestManyGoroutinesShareOneTagger(t *testing.T) {
	tagger := version1(t)
	want := version1(t).Tag(story)
	var all sync.WaitGroup
	for range 32 {
		all.Go(func() {
			for range 10 {
				assert.Equal(t, want, tagger.Tag(story))
				_, err := tagger.Analyse(want[0].Corpus(), "ner")
				assert.NoError(t, err)
			}
		})
	}
	all.Wait()
}

func TestOwnTokens(t *testing.T) {
	tagger := version1(t)
	s, err := tagger.TagWords("Osk", "flew", "to", "Port", "Dravia")
	require.NoError(t, err)
	require.Equal(t, "Port Dravia", s.Text[s.Entities[1].Start:s.Entities[1].End])
	require.Equal(t, "I-LOC", s.Tokens[4].Label("ner"))
	s, err = tagger.TagWords()
	require.NoError(t, err)
	require.Empty(t, s.Tokens)
}

func TestLaterModelsReadEarlierLayers(t *testing.T) {
	data := sentencesOf("dogs/N/B-NP run/V/O", "run/V/O cats/N/B-NP")
	for _, s := range data {
		s.Layout = &corpus.Layout{Names: []string{"word", "pos", "chunk"}, Label: 2}
	}
	pos := trained(t, data, TrainOptions{Labels: []string{"pos"}})
	chunk := trained(t, data, TrainOptions{Templates: templatesOf(t, `column("pos")`)})
	require.ErrorContains(t, chunk.CheckText(), "reads column pos")
	require.Equal(t, "cats/", chunk.Tag("cats")[0].Tokens[0].String())

	both, err := Combine(pos, chunk)
	require.NoError(t, err)
	both, err = both.With(Options{Layers: []string{"chunk"}})
	require.NoError(t, err)
	require.Equal(t, "[run/O dogs/B-NP]", fmt.Sprint(both.Tag("run dogs")[0].Tokens))
	_, err = Combine(pos, pos)
	require.ErrorContains(t, err, `two models have the layer "pos"`)
}

func TestBiasMultipliesTheOdds(t *testing.T) {
	plain := trained(t, sentencesOf("a/X", "a/Y", "a/Y"), TrainOptions{})
	odds := func(tagger *Tagger) float64 {
		a, err := tagger.Analyse(sentencesOf("a")[0], "")
		require.NoError(t, err)
		return a.Marginals(0)[0] / a.Marginals(0)[1]
	}
	biased, err := plain.With(Options{Bias: map[string]float64{"X": 2}})
	require.NoError(t, err)
	require.InEpsilon(t, math.Exp(2), odds(biased)/odds(plain), 1e-5)
	require.Equal(t, "Y X", labelled(t, plain, "a")+" "+labelled(t, biased, "a"))
	_, err = plain.With(Options{Bias: map[string]float64{"Z": 1}})
	require.ErrorContains(t, err, `no label or type "Z"`)
}

func TestWithWidensTheLayersAgain(t *testing.T) {
	whole := version1(t)
	narrow := with(t, whole, Options{Layers: []string{"ner"}})
	combined, err := Combine(narrow)
	require.NoError(t, err)
	for _, from := range []*Tagger{narrow, combined} {
		wide := with(t, from, Options{Layers: whole.Layers()})
		assert.Equal(t, tokensOf(whole, story), tokensOf(wide, story))
		assert.Equal(t, []string{"ner"}, reloaded(t, from).Layers())
	}
}
